from contextlib import closing

import pytest

from tools.store.engine import Engine


@pytest.mark.parametrize(
    ("runaway", "remedy"),
    [
        ("SELECT sum(number) FROM system.numbers", "took longer than the time limit"),
        ("SELECT groupArray(range(1000)) FROM numbers(1000000)", "needed more memory"),
    ],
)
def test_a_runaway_question_meets_the_engines_limit_and_gets_a_polite_reply(plant, monkeypatch, runaway, remedy):
    data = plant.service.dataset(plant.dataset)
    timeout = 1 if "time" in remedy else 60
    with closing(Engine(data._engine._location, query_memory_mb=32, query_timeout=timeout)) as tight:
        with monkeypatch.context() as patch:
            patch.setattr(type(data), "totals", lambda *_: tight.read(runaway))
            answer = plant.ask("how many T3s?")
        assert (answer.status, remedy in answer.headline, "Narrow it" in answer.headline) == ("failed", True, True)
    assert plant.count("how many T3s?") == 6
