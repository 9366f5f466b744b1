"""States, their declared transitions, and the context that flows through them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel

END = "end"


class StateFailure(BaseModel):
    state: str
    message: str


class Context(BaseModel):
    """All that a run knows. It is serialisable, so a run can wait and resume in another process."""

    errors: list[StateFailure] = []
    reply: str | None = None  # what a person said to a waiting run

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


C = TypeVar("C", bound=Context)
D = TypeVar("D")  # what a run is given and never stores: stores, clients, the clock


@dataclass(frozen=True)
class Transition(Generic[C]):
    target: str
    description: str
    condition: Callable[[C], object] = lambda context: True


class State(ABC, Generic[C, D]):
    name: ClassVar[str]
    transitions: Sequence[Transition[C]]
    on_error: ClassVar[str | None] = None  # where a failure leads; by default it ends the run
    on_limit: ClassVar[str | None] = None  # where one visit too many leads; by default it stops the run
    optional: ClassVar[bool] = False  # a failure is noted and skipped
    waits: ClassVar[bool] = False  # runs only once a person has replied
    visits: ClassVar[int | None] = None  # instead of the workflow's limit

    def validate(self, context: C) -> None:
        """Raises when the context lacks what this state needs."""

    @abstractmethod
    def execute(self, context: C, deps: D) -> C:
        """Returns a new context, and leaves the given one as it was."""

    def choose(self, context: C) -> str | None:
        return next((transition.target for transition in self.transitions if transition.condition(context)), None)

    @property
    def targets(self) -> set[str]:
        return {target for target, _ in self.edges}

    @property
    def edges(self) -> list[tuple[str, str]]:
        """Every way out, with its description."""
        mishaps = ((self.on_error, "it failed"), (self.on_limit, "it has no visits left"))
        declared = [(transition.target, transition.description) for transition in self.transitions]
        return declared + [(target, description) for target, description in mishaps if target]


class WorkflowDefinitionError(Exception):
    pass


class WorkflowExecutionError(Exception):
    def __init__(self, message: str, state: str, context: Context) -> None:
        super().__init__(message)
        self.state = state
        self.context = context
