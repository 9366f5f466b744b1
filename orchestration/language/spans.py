"""Spans of a question, and rules that rewrite sequences of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from orchestration.language.roles import Role, as_role

Context = TypeVar("Context")


@dataclass(frozen=True)
class Span:
    role: Role
    value: Any
    start: int
    end: int
    words: str  # as understood: in lower case, with shorthand and typos spelled out
    plural: bool = False
    uses: frozenset[str] = frozenset()  # of its first phrase, from the vocabulary

    def but(self, *, role: Role | None = None, **changes: Any) -> Self:
        return replace(self, role=role or self.role, **changes)


Spans = list[Span]


def having(spans: Sequence[Span], *roles: Role) -> Spans:
    return [span for span in spans if span.role in roles]


def without(spans: Sequence[Span], *roles: Role) -> Spans:
    return [span for span in spans if span.role not in roles]


def in_place_of(old: Span, new: Spans, spans: Sequence[Span]) -> Spans:
    return [part for span in spans for part in (new if span is old else [span])]


def role_at(spans: Sequence[Span], index: int) -> Role:
    return spans[index].role if 0 <= index < len(spans) else ""


class Stretch(Spans):
    def has(self, *roles: Role) -> bool:
        return any(span.role in roles for span in self)

    def values(self, role: Role) -> set[Any]:
        return {span.value for span in self if span.role == role}


class Match(Stretch):
    def one(self, *roles: Role) -> Span:
        return having(self, *roles)[0]

    def value(self, role: Role, default: Any = None) -> Any:
        return next((span.value for span in self if span.role == role), default)

    def become(self, role: Role, value: Any = None, *, plural: bool = False) -> Spans:
        words = " ".join(span.words for span in self)
        return [Span(role, value, self[0].start, self[-1].end, words, plural, self[0].uses)]


_symbols: dict[str, str] = {}


def _symbol(role: Role) -> str:
    return _symbols.setdefault(role, chr(0xE000 + len(_symbols)))


def _spelled(spans: Sequence[Span]) -> str:
    return "".join(_symbols.get(span.role, "?") for span in spans)


class Pattern:
    """A regular expression whose letters are roles: `last number? unit` matches "past 3 days"."""

    def __init__(self, pattern: str) -> None:
        self.regex = re.compile(re.sub(r"[a-z_]+", lambda role: _symbol(as_role(role[0])), pattern).replace(" ", ""))

    def search(self, spans: Sequence[Span], position: int = 0) -> tuple[int, int] | None:
        found = self.regex.search(_spelled(spans), position)
        return found.span() if found else None

    def slots(self, spans: Sequence[Span]) -> dict[str, Match] | None:
        """If it matches them all: the spans of each named group, such as `(?P<PLACE> .+)`."""
        found = self.regex.fullmatch(_spelled(spans))
        return {name: Match(spans[slice(*found.span(name))]) for name in found.groupdict()} if found else None


Action = Callable[[Match, Context], Spans | None]


class Rules(Generic[Context]):
    """Applied in the order of their definition, each from left to right. An action returns None to pass."""

    def __init__(self) -> None:
        self._rules: list[tuple[Pattern, Action[Context]]] = []

    def on(self, *patterns: str) -> Callable[[Action[Context]], Action[Context]]:
        def register(action: Action[Context]) -> Action[Context]:
            self._rules += [(Pattern(pattern), action) for pattern in patterns]
            return action

        return register

    def rename(self, role: Role, *patterns: str, value: Any = None) -> None:
        self.on(*patterns)(lambda match, _: match.become(role, value))

    def delete(self, *patterns: str) -> None:
        self.on(*patterns)(lambda match, _: [])

    def apply(self, spans: Spans, context: Context) -> Spans:
        roles = _spelled(spans)
        for pattern, action in self._rules:
            position = 0
            while position < len(spans) and (found := pattern.regex.search(roles, position)):
                start, end = found.span()
                replacement = action(Match(spans[start:end]), context)
                if replacement is None:
                    position = start + 1
                else:
                    spans = [*spans[:start], *replacement, *spans[end:]]
                    roles, position = _spelled(spans), start + len(replacement)
        return spans
