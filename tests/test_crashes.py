"""The short form of benchmarks/crashes."""

import pytest

from benchmarks.crashes.kills import Trial


@pytest.mark.parametrize("work", [Trial.ingest, Trial.follow])
def test_each_line_is_stored_once_however_the_process_is_killed(tmp_path, work):
    trial = Trial(tmp_path, seed=1, longest_delay=0.03)  # or so small an ingest would often be over first
    work(trial, kills=2, lines=1500)
    assert (trial.kills, trial.stored()) == (2, trial.written)
