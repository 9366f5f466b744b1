"""What the machine records of a run."""

from typing import Any, Literal, Protocol

from pydantic import BaseModel

Status = Literal["running", "waiting", "done", "failed", "abandoned"]

_LONGEST_LIST, _LONGEST_TEXT = 12, 300


class Checkpoint(BaseModel):
    """Enough to carry on from."""

    state: str
    status: Status
    context: dict[str, Any]
    visits: dict[str, int] = {}
    active_seconds: float = 0


class Step(BaseModel):
    state: str
    target: str | None
    elapsed_ms: float
    changes: dict[str, Any]
    error: str | None = None


class Journal(Protocol):
    def record(self, run_id: int, checkpoint: Checkpoint, step: Step | None) -> None: ...

    def checkpoint(self, run_id: int) -> Checkpoint | None: ...


def changes_between(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: _abridged(after.get(key)) for key in after | before if after.get(key) != before.get(key)}


def _abridged(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _abridged(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_abridged(inner) for inner in value] if len(value) <= _LONGEST_LIST else f"({len(value)} items)"
    return value[:_LONGEST_TEXT] if isinstance(value, str) else value
