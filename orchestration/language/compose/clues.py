"""What the form of an answer is read from, and the forms themselves: lines, a number, a list, a ranking, a table."""

from dataclasses import dataclass

from config.knowledge import MODEM, MODEM_IP, Knowledge
from orchestration.language.compose.nouns import Nouns
from orchestration.language.compose.sentence import Sentence, is_verb
from orchestration.language.roles import Role
from orchestration.language.spans import having
from tools.query.catalogue import Catalogue
from tools.query.keys import KIND, OF_EVERY_LINE, TIME, is_entity, is_reading
from tools.query.model import (
    EVENTS,
    INCIDENTS,
    LINES,
    Aggregate,
    Count,
    Diagnosis,
    Distinct,
    Form,
    Measure,
    Per,
    Query,
    Select,
    Share,
    form_of,
    values_of,
)

INTENTS: tuple[Role, ...] = (
    *("count", "which", "which_one", "who", "where", "when", "rank", "split", "periodic", "per", "show", "sorted"),
    *("diagnose", "export", "aggregate", "share", "context", "lasting", "mttr", "extreme", "levels"),
)
OVER_TIME = f"{TIME}any"  # by hour or by day, whichever suits the window


def list_of(column: str, *beside: str) -> Select:
    return Select(group_by=(column,), columns=beside)


def number_of(column: str) -> Select:
    return Select(measure=Distinct(column))


def counted_column(query: Query | None) -> str | None:
    """The things that it counts or lists. Conditions such as "both" and "never" are judged for each of them."""
    if not isinstance(query, Select):
        return None
    measure = query.measure.of if isinstance(query.measure, Per | Share) else query.measure
    column = measure.column if isinstance(measure, Distinct) else query.subject if query.form is Form.LIST else None
    return None if column in OF_EVERY_LINE else column


def lists_things(query: Query | None) -> bool:
    """Such as modems or loggers, or how many there are of them."""
    return form_of(query) in (Form.LIST, Form.NUMBER) and counted_column(query) is not None


def entity_subject(query: Query | None) -> str | None:
    return query.subject if query and is_entity(query.subject) else None


@dataclass(frozen=True)
class Clues:
    sentence: Sentence
    nouns: Nouns
    base: Query | None  # the question that this one edits
    scope_types: list[str]
    catalogue: Catalogue

    @property
    def knowledge(self) -> Knowledge:
        return self.catalogue.knowledge

    @property
    def tally(self) -> Count:
        if INCIDENTS in self.sentence.values("logs"):
            return Count(INCIDENTS)
        return Count(
            LINES if any(self.sentence.role(i - 1) != "except" for i in self.sentence.places("lines")) else EVENTS
        )

    @property
    def earlier_entity(self) -> str | None:
        return entity_subject(self.base)

    @property
    def earlier_things(self) -> str:
        """What "which ones?" and "how many had ...?" are about."""
        counted = counted_column(self.base)
        return (counted if form_of(self.base) is Form.TABLE else None) or self.earlier_entity or counted or MODEM

    @property
    def found_a_source(self) -> bool:
        """After "which pod logs that?", "how many today?" and "per day" count the lines and not the pods."""
        base = self.base
        is_of_a_text = bool(base and base.lines) and not values_of(KIND, base.lines if base else ())
        return bool(base and form_of(base) is Form.LIST and base.subject != MODEM and is_of_a_text)

    def earlier_measure(self, *subjects: str) -> Measure | None:
        """After "how many modems ...", "by RPD" still counts modems."""
        if not self.base:
            return None
        measure = Distinct(self.base.group_by[0]) if form_of(self.base) is Form.LIST else self.base.measure or Count()
        if form_of(self.base) is Diagnosis.INCIDENTS:
            return None if self.sentence.has("event") else Count(INCIDENTS)
        if isinstance(measure, Distinct) and not is_entity(measure.column) and self.sentence.has("event"):
            return None
        if isinstance(measure, Aggregate) and is_reading(measure.column) and self.sentence.has("event"):
            return None
        is_of_one = len(values_of(MODEM, self.base.where)) == 1 or self.sentence.says("it", "its", "his", "her")
        if measure == Distinct(MODEM) and is_of_one and {*self.scope_types} <= {MODEM, MODEM_IP}:
            return None  # one modem is not worth counting
        if self.found_a_source and any(subject.startswith(TIME) for subject in subjects):
            return None
        if isinstance(measure, Per) and measure.per in subjects:
            measure = measure.of
        return None if isinstance(measure, Distinct) and measure.column in subjects else measure

    def is_predicate(self, asking: int, event: int) -> bool:
        """ "how many had T3s" and "how many rebooted" are about modems, where "how many T3s" is about events."""
        between = self.sentence.spans[asking + 1 : event]
        if event < asking or self.sentence.role(event) != "event":
            return False
        if having(between, "it", "row", "identifier", "speaker"):
            return False
        continues_things = lists_things(self.base) and having(between, "those", "is")
        has_verb = having(between, "has", "with", "not", "also", "affected", "bounds")
        return bool(is_verb(self.sentence.spans[event]) or continues_things or has_verb)
