import itertools

import pytest

from config.data_folder import DataFolder
from config.errors import UserError
from orchestration.machine.runner import MAX_STEPS, Limits, Runner
from orchestration.machine.states import (
    END,
    Context,
    State,
    Transition,
    WorkflowDefinitionError,
    WorkflowExecutionError,
)
from orchestration.machine.workflow import Workflow
from orchestration.runs.journal import RunJournal


class Trail(Context):
    visited: tuple[str, ...] = ()


def state(name, *targets, fails=False, chooses=None, **traits):
    def execute(self, context, deps):
        if fails:
            raise UserError(f"{name} broke")
        return context.model_copy(update={"visited": (*context.visited, name + (context.reply or ""))})

    members = {"name": name, "execute": execute, "transitions": [Transition(t, f"to {t}") for t in targets], **traits}
    return type(name, (State,), members | ({"choose": lambda self, context: chooses} if chooses else {}))()


@pytest.fixture
def journal(tmp_path):
    return RunJournal(DataFolder(tmp_path))


def run(journal, *states, limits=None, **options):
    runner = Runner(Workflow("test", Trail, states), journal, limits or Limits(), **options)
    return runner.start(journal.begin("test", "input", None, None), Trail(), None)


def test_each_transition_is_journalled_with_what_it_changed(journal):
    assert run(journal, state("a", "b"), state("b", END)).status == "done"
    steps = [(step.state, step.target, step.changes) for step in journal.trace(1).steps]
    assert steps == [("a", "b", {"visited": ["a"]}), ("b", END, {"visited": ["a", "b"]})]


@pytest.mark.parametrize(
    ("states", "fault"),
    [
        ([state("a", "nowhere", END)], "a leads to the unknown state nowhere"),
        ([state("a", END), state("b", END)], "b can't be reached"),
        ([state("a", "b", END), state("b", "c"), state("c", "b")], "b can't reach the end"),
        ([state("a", "a", END)], "a leads to itself"),
        ([state("a", END), state("a", END)], "share a name"),
    ],
)
def test_a_faulty_map_is_refused_when_it_is_made(states, fault):
    with pytest.raises(WorkflowDefinitionError, match=fault):
        Workflow("test", Trail, states)


@pytest.mark.parametrize(("choice", "fault"), [("a", "itself"), ("z", "unknown state z"), ("c", "without declaring")])
def test_a_bad_transition_raises_with_its_context(journal, choice, fault):
    with pytest.raises(WorkflowExecutionError, match=fault) as error:
        run(journal, state("a", "b", chooses=choice), state("b", "c"), state("c", END))
    assert (error.value.state, error.value.context.visited) == ("a", ("a",))
    assert journal.trace(1).status == "failed"


@pytest.mark.parametrize(
    ("limits", "steps", "fault"),
    [
        (Limits(), 6, "a reached its limit of 3 visits"),
        (Limits(visits=9, visit_overrides={"b": 2}), 5, "b reached its limit of 2 visits"),
        (Limits(visits=1000), MAX_STEPS, "limit of 50 steps"),
        (Limits(timeout=2.5), 3, "more than 2.5 s"),
    ],
)
def test_a_loop_stops_at_each_limit(journal, limits, steps, fault):
    with pytest.raises(WorkflowExecutionError, match=fault) as error:
        run(journal, state("a", "b", END), state("b", "a"), limits=limits, clock=itertools.count().__next__)
    assert len(error.value.context.visited) == steps


def test_a_state_may_name_where_one_visit_too_many_leads(journal):
    outcome = run(journal, state("a", "b", visits=2, on_limit="c"), state("b", "a"), state("c", END))
    assert (outcome.status, outcome.context.visited) == ("done", ("a", "b", "a", "b", "c"))


@pytest.mark.parametrize(
    ("traits", "status", "visited"),
    [({}, "failed", ()), ({"on_error": "c"}, "done", ("c",)), ({"optional": True}, "done", ("b", "c"))],
)
def test_an_error_is_routed_as_its_state_declares(journal, traits, status, visited):
    outcome = run(journal, state("a", "b", fails=True, **traits), state("b", "c"), state("c", END))
    assert (outcome.status, outcome.context.visited) == (status, visited)
    assert [error.message for error in outcome.context.errors] == ["a broke"]


def test_a_run_waits_and_another_runner_resumes_it_with_the_wait_not_counted(journal, tmp_path):
    states = [state("a", "wait"), state("wait", "b", waits=True), state("b", END)]
    assert run(journal, *states).status == "waiting"
    days_later = itertools.count(10**6).__next__
    runner = Runner(Workflow("test", Trail, states), RunJournal(DataFolder(tmp_path)), Limits(), days_later)
    assert runner.resume(1, None, "!").context.visited == ("a", "wait!", "b")
    with pytest.raises(UserError, match="has ended"):
        runner.resume(1, None, "!")


def test_the_diagram_derives_from_the_declarations():
    workflow = Workflow("test", Trail, [state("a", END, on_error="b"), state("b", END)])
    assert workflow.as_mermaid().splitlines()[1:] == [
        "    [*] --> a",
        "    a --> [*]: to end",
        "    a --> b: it failed",
        "    b --> [*]: to end",
    ]
