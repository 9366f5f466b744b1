"""What form the answer takes: lines, a count, a list, a ranking or a breakdown, and of what."""

from dataclasses import dataclass
from typing import Literal

from config.knowledge import Knowledge
from orchestration.language.compose.nouns import Nouns
from orchestration.language.compose.sentence import Sentence, is_verb
from orchestration.language.spans import having
from tools.query.model import ATTRIBUTES, EVENTS, LINES, Query, View

INTENTS = (
    *("count", "which", "which_one", "who", "where", "when", "rank", "split", "periodic", "per", "show", "sorted"),
    *("diagnose", "export"),
)
OVER_TIME = "over_time"  # by hour or by day, whichever suits the window


@dataclass(frozen=True)
class Shape:
    view: View
    subject: str | None = None
    measure: str = EVENTS
    limit: int | None = None
    order: Literal["descending", "ascending"] = "descending"
    per_modem: bool = False

    @classmethod
    def of(cls, query: Query) -> "Shape":
        return cls(query.view, query.subject, query.measure, query.limit, query.order, query.per_modem)

    @property
    def names_entities(self) -> bool:
        return self.view in (View.COUNT, View.LIST) and self.subject is not None and self.subject not in ATTRIBUTES


@dataclass(frozen=True)
class Clues:
    """All that a shape is read from."""

    sentence: Sentence
    nouns: Nouns
    base: Query | None  # the question that this one edits
    scope_types: list[str]
    knowledge: Knowledge

    @property
    def unit(self) -> str:
        return LINES if self.sentence.has("lines") else EVENTS

    @property
    def earlier_entity(self) -> str | None:
        return self.base.entity_subject if self.base else None

    def earlier_measure(self, subject: str) -> str | None:
        """After "how many modems ...", "by RPD" still counts modems."""
        if not self.base:
            return None
        tallied = self.base.subject if self.base.view in (View.COUNT, View.LIST) else self.base.measure
        return tallied if tallied != subject else None

    def is_predicate(self, asking: int, event: int) -> bool:
        """ "how many had T3s" and "how many rebooted" are about modems, where "how many T3s" is about events."""
        between = self.sentence.spans[asking + 1 : event]
        if (
            event < asking
            or self.sentence.role(event) != "event"
            or having(between, "it", "row", "identifier", "speaker")
        ):
            return False
        continues_entities = self.base and Shape.of(self.base).names_entities and having(between, "those", "is")
        has_verb = having(between, "has", "with", "not", "also", "affected", "bounds")
        return bool(is_verb(self.sentence.spans[event]) or continues_entities or has_verb)
