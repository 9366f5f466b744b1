"""The short form of `benchmarks/soak`."""

from benchmarks.soak.run import soak
from benchmarks.soak.verdict import is_flat


def test_a_warm_up_and_a_spike_are_flat_and_a_leak_is_not():
    assert is_flat([100, 300, 400, 400, 405, 400, 700, 402, 401])
    assert not is_flat([400 + 10 * minute for minute in range(9)])


def test_a_short_soak_stores_every_line_and_answers_every_question(tmp_path):
    outcome = soak(seconds=3, modems=200, scratch=tmp_path)
    assert (outcome.lines_stored, outcome.questions, outcome.lost_nothing) == (300, 2, True)
