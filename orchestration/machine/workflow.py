"""A registry of states, checked when it is made, and the map that derives from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic

from orchestration.machine.states import END, C, D, State, WorkflowDefinitionError


class Workflow(Generic[C, D]):
    """The first state is the start."""

    def __init__(self, name: str, context_type: type[C], states: Sequence[State[C, D]]) -> None:
        self.name = name
        self.context_type = context_type
        self.states = {state.name: state for state in states}
        self.start = states[0].name
        faults = ["two states share a name"] if len(self.states) < len(states) else list(self._faults())
        if faults:
            raise WorkflowDefinitionError(f"The {name} workflow is not valid: {'; '.join(faults)}")

    def _faults(self) -> Iterator[str]:
        reachable = _closure(self.start, lambda name: self.states[name].targets if name in self.states else ())
        can_end = _closure(END, lambda name: (other for other, state in self.states.items() if name in state.targets))
        for name, state in self.states.items():
            for target in sorted(state.targets - {END, *self.states}):
                yield f"{name} leads to the unknown state {target}"
            if name in state.targets:
                yield f"{name} leads to itself"
            if name not in reachable:
                yield f"{name} can't be reached"
            if name not in can_end:
                yield f"{name} can't reach the end"

    def as_text(self) -> str:
        width = max(map(len, self.states))
        lines = [f"{self.name} workflow"]
        for name, state in self.states.items():
            lines += ["", f"{name}: {state.__doc__}"]
            lines += [f"  -> {target:{width}}  {description}" for target, description in state.edges]
        return "\n".join(lines)

    def as_mermaid(self) -> str:
        edges = [
            f"    {name} --> {'[*]' if target == END else target}: {description}"
            for name, state in self.states.items()
            for target, description in state.edges
        ]
        return "\n".join(["stateDiagram-v2", f"    [*] --> {self.start}", *edges])


def _closure(start: str, neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    seen, frontier = {start}, [start]
    while frontier:
        new = set(neighbours(frontier.pop())) - seen
        seen |= new
        frontier += new
    return seen
