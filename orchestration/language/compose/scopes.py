"""Which entities a question is about: those it names, and those it points back to."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from config.knowledge import MODEM, MODEM_IP
from orchestration.language.compose.clues import entity_subject
from orchestration.language.compose.combining import one_of
from orchestration.language.compose.continuity import names_its_own
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.grammar.references import LAST_ROW, THE_INCIDENT, NthIncident
from orchestration.language.memory import IncidentRef, Memory
from orchestration.language.problems import Choice, NotAQueryError, Problem, quote, quoted, reworded, unclear
from orchestration.language.spans import Span
from orchestration.language.tagger import Identifier
from tools.identifiers import as_mac
from tools.query.keys import CHANNEL, FIELD, LABEL, READING, bucket_length, is_entity, is_of_line
from tools.query.model import (
    INCIDENTS,
    Diagnosis,
    Form,
    Is,
    MemberOf,
    Predicate,
    Query,
    column_of,
    form_of,
    is_scope,
    is_topology,
    leaves,
)
from tools.store.dataset import Dataset


class ScopeReader:
    def __init__(self, sentence: Sentence, memory: Memory | None, data: Dataset) -> None:
        self._sentence = sentence
        self._memory = memory
        self._data = data
        self._types = data.knowledge.entities
        self.picked_row: tuple[str, str] | None = None  # a kind, a severity or a time, from a breakdown
        self.either: Predicate | None = None  # places of different types, any of which will do
        self.picked_incident: IncidentRef | None = None

    def named(self) -> list[Is]:
        items = self._sentence.items("identifier")
        found = [(self._type_of(item.span), item) for item in items]
        scopes = _grouped([(name, one, not item.is_wanted) for name, item in found for one in self._names(item, name)])
        is_mixed_list = any(
            name != before and item.is_wanted and item.is_listed and {"and", "or"} & set(item.between)
            for (before, _), (name, item) in pairwise(found)
        )
        return self._as_modems(scopes) if is_mixed_list else scopes

    def resolve(self, item: Item) -> Predicate:
        """The condition that a name or a trait stands for, whatever its stance."""
        if item.span.role == "trait":
            return cast(Predicate, item.span.value)
        entity_type = self._type_of(item.span)
        return Is(entity_type, self._names(item, entity_type))

    def _names(self, item: Item, entity_type: str) -> tuple[str, ...]:
        identifier: Identifier = item.span.value
        names = (identifier.seen_as[entity_type], *identifier.others)
        if identifier.via:
            self._sentence.remarks.append(f"{quoted(identifier.text)} is modem `{names[0]}`.")
        return names

    def pointed_at(self) -> list[Is]:
        """ "it", "that node", "#2"."""
        has_its_own = bool(self._sentence.wanted("identifier")) or names_its_own(self._sentence)
        has_its_own |= any(isinstance(item.span.value, MemberOf) for item in self._sentence.items("trait"))
        has_its_own |= not self._memory and "incident" in self._sentence.values("diagnose")
        has_its_own |= not self._memory and INCIDENTS in self._sentence.values("logs")
        entries = []
        for item in self._sentence.items("it", "row"):
            if item.span.role == "it" and has_its_own and item.is_wanted and not self._is_of_another(item.span):
                continue
            if incident := self._incident(item) if item.span.role == "row" else self._incident_as_it(item):
                self.picked_incident = incident
                continue
            entry = self._row(item) if item.span.role == "row" else self._it(item.span)
            if entry and entry[0] in self._types:
                entries.append((*entry, not item.is_wanted))
            elif entry:
                self.picked_row = entry
        table = self._memory and self._memory.table
        if table and len(table.names) == 1 and bucket_length(table.subject) and self._sentence.has("then"):
            self.picked_row = table.subject, table.names[0]  # "in that hour"
        return _grouped(entries)

    def _is_of_another(self, pointer: Span) -> bool:
        """ "That modem" is not a node that the message names, and "that firmware" is no name at all."""
        named = [kind for item in self._sentence.wanted("identifier") for kind in item.span.value.seen_as]
        if not (self._memory and named and pointer.value):
            return False
        is_a_modem_of_a_place = pointer.value == MODEM and all(self._types[kind].is_place for kind in named)
        return is_a_modem_of_a_place or pointer.value.startswith(LABEL) or pointer.value.endswith("channel")

    def those(self) -> Is | None:
        """The entities of the last answer; None when it counted or showed events."""
        memory, items = self._memory, self._sentence.items("those")
        if not memory or not memory.table or not (items or self._means_the_listed(memory)):
            return None
        is_of_lines = items and items[0].span.words in ("those", "these") and memory.query.lines
        if is_of_lines and self._sentence.role(items[0].index + 1) in ("lines", "logs"):
            return None
        wanted_type, table = items[0].span.value if items else None, memory.table
        is_current = table.subject == memory.query.subject
        is_a_choice_of_values = table.subject.startswith((FIELD, LABEL)) and form_of(memory.query) is Form.RANKING
        if table.subject not in self._types and not is_a_choice_of_values:
            return None
        if not (wanted_type == table.subject or (is_current and not wanted_type)):
            return None
        if not table.is_whole:
            raise unclear(
                "The last answer was too long to refer back to. Can you ask the whole question in one message?"
            )
        is_left_out = bool(items) and not items[0].is_wanted
        return Is(table.subject, tuple(table.names), excluded=is_left_out, from_last_answer=True)

    def _means_the_listed(self, memory: Memory) -> bool:
        """No condition picks the modems of a ranking, a repair list or a trend, so "addresses?" goes by their names."""
        sentence = self._sentence
        is_listed = form_of(memory.query) in (Diagnosis.REPAIRS, Diagnosis.TREND)
        leaves_them = sentence.has("identifier", "row", "it", "everywhere", "diagnose", "rank", "event", "switch")
        only_looks_up = sentence.has("levels") or any(noun.startswith(LABEL) for noun in sentence.values("noun"))
        only_looks_up &= not sentence.has("by", "per", "split", "count", "time", "trait", "with", "add", "also")
        is_ranked = form_of(memory.query) is Form.RANKING and memory.query.subject == MODEM
        asks_of_them = is_listed and (sentence.has("noun", "levels") or bool(sentence.states))
        return (asks_of_them or (is_ranked and only_looks_up)) and not leaves_them

    def found(self) -> list[Is]:
        """What "why?" is about, after an answer that found a single entity."""
        memory = self._memory
        table = memory and memory.table
        if not memory or not table or table.subject != entity_subject(memory.query) or is_topology(memory.query):
            return []
        return [Is(column=table.subject, values=tuple(table.names))] if len(table.names) == 1 else []

    def latest_modem(self) -> list[Is]:
        """If that is what was named last, even to leave it out."""
        return [Is(kind, (name,)) for kind, name in (self._memory.focus if self._memory else [])[:1] if kind == MODEM]

    def the_one_before(self, named: Sequence[Is]) -> list[Is]:
        """The modem that "who else is on that node?" leaves out."""
        focus = self._memory.focus if self._memory else []
        modems = [Is(kind, (name,), excluded=True) for kind, name in focus if kind in (MODEM, MODEM_IP)]
        is_of_modems = self._sentence.has("who") or MODEM in self._sentence.values("noun")
        return modems[:1] if is_of_modems and any(self._types[scope.column].is_place for scope in named) else []

    def containing(self, scopes: Sequence[Is], place_type: str) -> list[Is]:
        """ "on the same node as X"."""
        inner = next((scope for scope in scopes if not scope.excluded), None)
        places = self._data.topology.related(inner.column, inner.values, place_type) if inner else set()
        if not inner or not places:
            raise unclear(f"The logs don't say which {self._types[place_type].label} that is on. Can you name it?")
        others = [inner.but(excluded=True)] if self._sentence.has("other") and inner.column != place_type else []
        return [Is(column=place_type, values=tuple(sorted(places))), *others]

    def _type_of(self, span: Span) -> str:
        identifier: Identifier = span.value
        if not identifier.seen_as:
            raise self._not_seen(span)
        if identifier.called in identifier.seen_as and identifier.called:
            return identifier.called
        if len(identifier.seen_as) > 1:
            labels = [f"{self._types[name].label} {identifier.text}" for name in identifier.seen_as]
            choices = (
                Choice(label=label, question=reworded(self._sentence.text, span.start, span.end, label))
                for label in labels
            )
            raise unclear(f"The logs have more than one thing called `{identifier.text}`. Which do you mean?", *choices)
        return next(iter(identifier.seen_as))

    def _not_seen(self, span: Span) -> NotAQueryError:
        identifier: Identifier = span.value
        text, question = as_mac(identifier.text.lower()) or identifier.text[:80], self._sentence.text
        near = self._data.near_names(text, list(self._types), most_edits=1 if len(text) < 6 else 2)
        choices = [
            Choice(
                label=f"{self._types[entity_type].label} `{name}`",
                question=reworded(question, span.start, span.end, name),
            )
            for entity_type, name in near
        ]
        if not near and re.search(r"\d", text) and self._data.has_text(text):
            choices.append(
                Choice(label=f"lines that contain the text `{text}`", question=f'show lines containing "{text}"')
            )
        what = f"{self._types[identifier.called].label} " if identifier.called else ""
        what = f"any {what}that starts or ends with " if identifier.is_partial else what
        message = f"I haven't seen {what}`{text}` in the logs." + (" Did you mean one of these?" if choices else "")
        return NotAQueryError(Problem(status="not_found", message=message, choices=choices))

    def _as_modems(self, scopes: list[Is]) -> list[Is]:
        wanted = [scope for scope in scopes if not scope.excluded]
        modems = [self._data.topology.related(scope.column, scope.values, MODEM) for scope in wanted]
        if not all(modems) or any((self._types[scope.column].level or 0) > 0 for scope in wanted):
            self.either = one_of(*wanted)
            return [scope for scope in scopes if scope.excluded]
        return [
            Is(column=MODEM, values=tuple(sorted(set().union(*modems)))),
            *(s for s in scopes if s.excluded),
        ]

    def _incident(self, item: Item) -> IncidentRef | None:
        """None when the last table was of something else."""
        memory, number = self._memory, cast(int, item.span.value)
        incidents = memory.incidents if memory else []
        if not (isinstance(number, NthIncident) or (memory and incidents and not memory.table)):
            return None
        if number == THE_INCIDENT and memory and item.is_wanted and (memory.incident or len(incidents) == 1):
            return memory.incident or incidents[0]
        is_one_of_them = 0 < number <= len(incidents) or number == LAST_ROW
        if not is_one_of_them or not item.is_wanted or len(self._sentence.items("row")) > 1:
            raise unclear("Which incident? Ask what happened, and then name one by its number, as in “#1”.")
        return incidents[number - (number > 0)]

    def _incident_as_it(self, item: Item) -> IncidentRef | None:
        """Modems are "on" a node, but "in" an incident."""
        is_an_incident = self._sentence.role(item.index - 1) in ("in", "from") or item.span.words == "that one"
        is_an_incident |= self._sentence.has("lasting", "began", "ended") and not self._sentence.states
        is_an_incident |= "size" in self._sentence.values("count") and self._sentence.says("is", "was")
        is_an_incident &= not self._sentence.has("latest", "earliest", "extreme")  # "its latest outage" is a node's
        is_an_incident &= not item.span.value and not (self._memory and self._memory.is_about_one_modem)
        return self._memory.incident if self._memory and is_an_incident else None

    def _row(self, item: Item) -> tuple[str, str]:
        table, number = self._memory and self._memory.table, item.span.value
        if not table or not (0 < number <= len(table.names) or (number == LAST_ROW and table.names)):
            raise unclear(
                f"The last answer has no row that {quote(self._sentence.text, item.span)} could be. Can you name it?"
            )
        return table.subject, table.names[number - (number > 0)]

    def _it(self, span: Span) -> tuple[str, str] | None:
        """None when it stands for the last answer, rather than for an entity."""
        focus = self._memory.focus if self._memory else []
        asked_for = self._sentence.values("container") or self._sentence.values("noun")
        is_of_a_modem = any(noun.startswith((LABEL, READING)) for noun in self._sentence.values("noun"))
        is_of_a_modem |= bool(self._sentence.states)
        if self._sentence.states and self._sentence.has("count", "who"):
            is_of_a_modem = False  # "how many are down on it?"
            focus = sorted(focus, key=lambda entry: not self._types[entry[0]].is_place)
        was_of_a_device = self._memory and any(not self._types[s.column].is_place for s in self._memory.query.scopes)
        is_the_doer = span.words == "its" or (self._sentence.has("event") and not self._sentence.has("noun", "who"))
        if (is_of_a_modem or is_the_doer) and was_of_a_device and not span.value:
            focus = sorted(focus, key=lambda e: (e[0] != MODEM, self._types[e[0]].is_place))  # after "which node?"
        if "person" in span.uses and (device := [entry for entry in focus if not self._types[entry[0]].is_place]):
            return device[0]
        table = self._memory and self._memory.table
        if is_of_a_modem and not span.value and table and table.subject == MODEM:
            if len(table.names) == 1:
                return MODEM, table.names[0]  # the only one that was listed
            if focus and focus[0][0] == MODEM:
                return focus[0]
        is_a_value = table and table.subject.startswith((LABEL, FIELD)) and len(table.names) == 1 and not span.value
        if table and is_a_value and (self._sentence.has("wired") or (span.words == "its" and not focus)):
            return table.subject, table.names[0]  # after "which firmware ...?", "how many run it?"
        if span.words == "it" and self._memory and self._is_about_one_request(self._memory.query):
            return None
        if span.words == "there":
            is_existential = self._sentence.role(self._sentence.spans.index(span) + 1) in ("is", "has")
            if not (self._memory or is_existential or self._sentence.labels or self._sentence.has("diagnose")):
                raise unclear("Where is “there”? Name the node or the modem.")
            at_a_home = focus[0] if focus and is_of_a_modem and not is_existential else None
            return next((entry for entry in focus if self._types[entry[0]].is_place), at_a_home)
        if span.value and not is_entity(span.value):
            return self._that_value(span)
        if span.value:
            for entity_type, name in sorted(focus, key=lambda entry: entry[0] != span.value):
                # "that node" may be the one that the last modem is on.
                if len(found := self._data.topology.related(entity_type, [name], span.value)) == 1:
                    return span.value, found.pop()
        elif self._is_about_the_answer(span):
            return None
        elif candidates := [entry for entry in focus if entry[0] not in asked_for]:
            return candidates[0]
        elif self._memory and (not entity_subject(self._memory.query) or self._memory.query.subject in asked_for):
            return None
        raise unclear(f"I can't tell which one {quote(self._sentence.text, span)} is. Can you name it?")

    def _that_value(self, pointer: Span) -> tuple[str, str] | None:
        """ "That request", "that firmware". None when the question is already held to it."""
        memory, column = self._memory, pointer.value
        table, incident = (memory.table, memory.incident) if memory else (None, None)
        if table and table.subject == column and len(table.names) == 1:
            return column, table.names[0]
        if memory and column in memory.labels:
            return column, memory.labels[column]
        if incident and incident.entity_type == column:
            return column, incident.entity
        if incident and column.endswith("channel"):
            if len(incident.channels) != 1:
                raise unclear("That incident was not on one channel. Which do you mean?")
            return CHANNEL, str(incident.channels[0])
        named = (column_of(item.span.value) for item in self._sentence.items("trait", "event") if item.span.value)
        if column in named or (memory and (is_of_line(column) or column in map(column_of, memory.query.where))):
            return None
        raise unclear(f"I can't tell which one {quote(self._sentence.text, pointer)} is. Can you name it?")

    def _is_about_one_request(self, query: Query) -> bool:
        """It stays "it" through "which pod logged it?", until a modem has been found."""
        ids = (p for p in query.lines if isinstance(p, Is) and p.column.startswith(FIELD) and len(p.values) == 1)
        is_of_a_place = query.subject in self._types and self._types[query.subject].is_place
        return is_of_a_place and any(self._data.catalogue[p.column].has_an_id for p in ids) and not query.scopes

    def _is_about_the_answer(self, span: Span) -> bool:
        """ "what was it yesterday?" and "show it by day" don't point at an entity."""
        sentence = self._sentence
        index = sentence.spans.index(span)
        if span.words != "it" or sentence.role(index - 1) in (
            "on",
            "for",
            "behind",
            "from",
            "has",
            "of",
            "to",
            "except",
            "not",
        ):
            return False
        return sentence.role(index - 1) in ("show", "count", "rank", "") or not sentence.has(
            "noun", "event", "where", "logs", "who"
        )


def _grouped(entries: Sequence[tuple[str, str, bool]]) -> list[Is]:
    groups: dict[tuple[str, bool], dict[str, None]] = defaultdict(dict)
    for entity_type, name, excluded in entries:
        groups[entity_type, excluded][name] = None
    return [Is(column=name, values=tuple(values), excluded=excluded) for (name, excluded), values in groups.items()]


def with_scopes(query: Query, named: Sequence[Is], either: Predicate | None, sentence: Sentence) -> Query:
    """A new place replaces the old one, whatever their types, unless the words narrow ("only") or widen ("also")."""
    widens = sentence.has("add", "also") and not sentence.has("event", "same", "switch", "only")
    narrows = sentence.has("only", "narrow", "those", "row", "it") and not sentence.has("container")
    new_types = {scope.column for scope in named if not scope.excluded}
    if sentence.has("it") and not sentence.has("only"):  # "that node" or "that modem" takes over from what led to it
        narrows = False
    scopes = list(query.scopes)
    if (new_types or either) and not widens:
        places = (p for p in query.among if all(is_scope(leaf) or isinstance(leaf, MemberOf) for leaf in leaves(p)))
        query = query if narrows else query.without(*(p for p in places if not is_scope(p)))
        scopes = [s for s in scopes if s.excluded or (narrows and s.column not in new_types)]
    for scope in named:
        scopes = _with_scope(scopes, scope, sentence, widens)
    return query.with_scopes(scopes).narrowed(*filter(None, [either]))


def _with_scope(scopes: list[Is], new: Is, sentence: Sentence, widens: bool) -> list[Is]:
    alike = {scope.excluded: scope for scope in scopes if scope.column == new.column}
    same, opposite = alike.get(new.excluded), alike.get(not new.excluded)
    if opposite and not opposite.from_last_answer and set(new.values) <= set(opposite.values):
        rest = tuple(name for name in opposite.values if name not in new.values)
        scopes = [scope for scope in scopes if scope is not opposite] + [opposite.but(values=rest)] * bool(rest)
        if widens or rest or any(item.stance == "drop" for item in sentence.items("identifier")):
            return scopes  # "put X back" and "drop X" only undo
    elif opposite and new.excluded and not opposite.from_last_answer and not sentence.wanted("identifier"):
        raise unclear(
            f"`{new.values[0]}` isn't in the last question. Do you want it instead? Then say “on {new.values[0]}”."
        )
    if widens and not new.excluded and not same and any(not scope.excluded for scope in scopes):
        raise unclear("Those are different types of thing, and I can't add them together. Can you ask about it alone?")
    values = tuple(dict.fromkeys((same.values if same else ()) + new.values))
    return [*(scope for scope in scopes if scope is not same), new.but(values=values)]
