"""Runs a workflow, a state at a time, within its limits."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, NoReturn

from config.errors import UserError
from orchestration.machine.journal import Checkpoint, Journal, Status, Step, changes_between
from orchestration.machine.states import END, C, D, State, StateFailure, WorkflowExecutionError
from orchestration.machine.workflow import Workflow

MAX_STEPS = 50

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Limits:
    timeout: float = 120  # seconds of work; waiting for a person doesn't count
    visits: int = 3
    visit_overrides: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome(Generic[C]):
    status: Status
    context: C


class Runner(Generic[C, D]):
    def __init__(
        self, workflow: Workflow[C, D], journal: Journal, limits: Limits, clock: Callable[[], float] = time.monotonic
    ) -> None:
        if unknown := sorted(limits.visit_overrides.keys() - workflow.states.keys()):
            raise UserError(f"A visit limit is set for {unknown[0]}, which is not a state. See `modembot workflow`.")
        self._workflow = workflow
        self._journal = journal
        self._limits = limits
        self._clock = clock

    def visits_allowed(self, state: State[C, D]) -> int:
        return self._limits.visit_overrides.get(state.name) or state.visits or self._limits.visits

    def start(self, run_id: int, context: C, deps: D) -> Outcome[C]:
        checkpoint = Checkpoint(state=self._workflow.start, status="running", context=_dump(context))
        return self._run(run_id, checkpoint, context, deps)

    def saved(self, run_id: int) -> C | None:
        """The context of a run that can be resumed."""
        checkpoint = self._journal.checkpoint(run_id)
        return self._workflow.context_type.model_validate(checkpoint.context) if checkpoint else None

    def resume(self, run_id: int, deps: D, reply: str | None = None) -> Outcome[C]:
        checkpoint = self._journal.checkpoint(run_id)
        if not checkpoint:
            raise UserError(f"Run {run_id} has ended, so it can't be resumed.")
        context = self._workflow.context_type.model_validate(checkpoint.context)
        if reply is not None and checkpoint.status == "waiting":
            context.reply = reply
            checkpoint.visits = {}  # a person's reply is progress, not a loop
        checkpoint.status = "running"
        return self._run(run_id, checkpoint, context, deps)

    def _run(self, run_id: int, checkpoint: Checkpoint, context: C, deps: D) -> Outcome[C]:
        while checkpoint.status == "running":
            state = self._workflow.states.get(checkpoint.state)
            if not state:
                self._abort(run_id, checkpoint, context, f"there is no state called {checkpoint.state}")
            if state.waits and context.reply is None:
                checkpoint.status = "waiting"
                self._journal.record(run_id, checkpoint, None)
                break
            if state.on_limit and checkpoint.visits.get(state.name, 0) >= self.visits_allowed(state):
                checkpoint.state = state.on_limit
                self._journal.record(
                    run_id, checkpoint, Step(state=state.name, target=state.on_limit, elapsed_ms=0, changes={})
                )
                continue
            checkpoint.visits[state.name] = checkpoint.visits.get(state.name, 0) + 1
            if exceeded := self._exceeded(state, checkpoint):
                self._abort(run_id, checkpoint, context, exceeded)
            context = self._step(run_id, checkpoint, state, context, deps)
        return Outcome(checkpoint.status, context)

    def _exceeded(self, state: State[C, D], checkpoint: Checkpoint) -> str | None:
        if sum(checkpoint.visits.values()) > MAX_STEPS:
            return f"the run reached its limit of {MAX_STEPS} steps"
        if checkpoint.visits[state.name] > self.visits_allowed(state):
            return f"{state.name} reached its limit of {self.visits_allowed(state)} visits"
        if checkpoint.active_seconds > self._limits.timeout:
            return f"the run took more than {self._limits.timeout:g} s"
        return None

    def _step(self, run_id: int, checkpoint: Checkpoint, state: State[C, D], context: C, deps: D) -> C:
        started = self._clock()
        context, failure = _execute(state, context, deps)
        is_routed = not failure or state.optional
        target = state.choose(context) if is_routed else state.on_error
        if is_routed and (fault := _transition_fault(state, target, self._workflow)):
            self._abort(run_id, checkpoint, context, fault)
        elapsed = self._clock() - started
        before, checkpoint.context = checkpoint.context, _dump(context)
        checkpoint.state = target or state.name
        checkpoint.status = "failed" if not target else "done" if target == END else "running"
        checkpoint.active_seconds += elapsed
        changes = changes_between(before, checkpoint.context)
        step = Step(state=state.name, target=target, elapsed_ms=elapsed * 1000, changes=changes, error=failure)
        self._journal.record(run_id, checkpoint, step)
        return context

    def _abort(self, run_id: int, checkpoint: Checkpoint, context: C, reason: str) -> NoReturn:
        checkpoint.status = "failed"
        step = Step(state=checkpoint.state, target=None, elapsed_ms=0, changes={}, error=reason)
        self._journal.record(run_id, checkpoint, step)
        raise WorkflowExecutionError(reason, checkpoint.state, context)


def _execute(state: State[C, D], context: C, deps: D) -> tuple[C, str | None]:
    try:
        state.validate(context)
        result = state.execute(context, deps)
    except Exception as error:
        if not isinstance(error, UserError):
            log.exception("The state %s failed", state.name)
        message = (
            str(error) if isinstance(error, UserError) else f"An internal error ({type(error).__name__}) stopped it."
        )
        failure = StateFailure(state=state.name, message=message)
        return context.model_copy(update={"errors": [*context.errors, failure], "reply": None}), message
    return result.model_copy(update={"reply": None}) if state.waits else result, None


def _transition_fault(state: State[C, D], target: str | None, workflow: Workflow[C, D]) -> str | None:
    if target is None:
        return f"none of the transitions of {state.name} applies"
    if target == state.name:
        return f"{state.name} chose itself"
    if target != END and target not in workflow.states:
        return f"{state.name} chose the unknown state {target}"
    return None if target in state.targets else f"{state.name} chose {target} without declaring it"


def _dump(context: C) -> dict[str, Any]:
    return context.model_dump(mode="json", exclude_defaults=True)
