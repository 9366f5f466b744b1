import threading
from types import SimpleNamespace

import pytest

from bot.operations.supervisor import Supervisor
from config.errors import UserError


def part(run):
    return SimpleNamespace(run=run)


def failing(error):
    def run(stop):
        raise error

    return run


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (failing(UserError("The port is taken.")), "The port is taken."),
        (failing(KeyError("x")), "The feeds part failed (KeyError)."),
        (lambda stop: None, "The feeds part ended by itself."),
    ],
)
def test_when_one_part_dies_the_others_stop_and_the_reason_is_kept(run, reason):
    supervisor, stopped = Supervisor(), []
    assert supervisor.run({"Slack": part(lambda stop: stopped.append(stop.wait())), "feeds": part(run)}) == []
    (death,) = supervisor.deaths
    assert death.startswith(reason)
    assert stopped == [True]


def test_a_requested_stop_is_no_death():
    supervisor = Supervisor()
    supervisor.request_stop()
    assert (supervisor.run({"Slack": part(lambda stop: stop.wait())}), supervisor.deaths) == ([], [])


def test_a_part_that_will_not_stop_is_named_and_not_waited_for():
    supervisor, released = Supervisor(grace_seconds=0), threading.Event()
    supervisor.request_stop()
    assert supervisor.run({"stuck": part(lambda stop: released.wait())}) == ["stuck"]
    released.set()
