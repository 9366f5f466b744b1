"""A column and what is said of its value: "Logger=x", "uncorrectedFec above 0", "RequestId is empty"."""

import re

from rapidfuzz import fuzz, process

from config.knowledge import MODEM
from orchestration.language.column_names import names_of
from orchestration.language.grammar.amounts import COMPARISON_OF_ROLE, compared
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import Choice, Problem, quoted, reworded
from orchestration.language.roles import Role
from orchestration.language.spans import Match, Pattern, Span, Spans, having, role_at
from orchestration.language.tagger import Identifier
from tools.analysis.members import members
from tools.query.catalogue import Column
from tools.query.keys import CAUSE, ELEMENT, EVENT_ID, INCIDENT, LABEL, MAC_STATE, READING, STATE, is_of_line
from tools.query.model import Compare, Is, Matches, Not, Predicate, Present
from tools.query.values import Bounds
from tools.store.labels import find_label_values

_LINKS: tuple[Role, ...] = (
    "is",
    "has",
    "equals",
    "not",
    "except",
    "everything",
    "but",
    "of",
    "column_word",
    "level_word",
)
_NUMBER = re.compile(r"\s*([-+]?(?:0x[0-9a-f]+|\d+(?:,\d{3})*(?:\.\d+)?))(?![\w/]|\.\d|:\w)", re.IGNORECASE)
ONE_WORD = re.compile(r"[^\s,;|]*[^\s,;|?.!`]")
_THAN_A_NUMBER = Pattern("^ .? (compare|over) dash? number (?! unit)")
_COUNTED: tuple[Role, ...] = ("kind", "faults", "severity", "logs", "lines", "noun", "times")
_AFTER_ANOTHER_NUMBER: tuple[Role, ...] = ("unit", "meridiem", "times", "rank", "month", "to", "dash")
_HOURS_IN_A_DAY = 24


class _Comparison:
    """Reads what follows a column's name, from the spans and, for a value, from the text as it was typed."""

    def __init__(self, column: Column, rest: Spans, around: Surroundings) -> None:
        self._column, self._around = column, around
        self.rest = rest
        link = Match()
        while role_at(self.rest, 0) in _LINKS or (self.rest and self.rest[0].words in (":", "fell", "went", "dropped")):
            link.append(self.rest[0])
            self.rest = self.rest[1:]
        if [span.words for span in self.rest[:2]] == ["in", "("]:  # SQL's list of values
            link.append(self.rest[0].but(role="equals"))
            self.rest = self.rest[2:]
        self._is_negated = len(having(link, "not", "except") or having(link, "but")) % 2 == 1
        self._is_assigned = link.has("equals") or any(span.words == "!=" or _is_glued(span, around) for span in link)
        self._is_possessed = link.has("has")
        self._is_stated = self._is_assigned or link.has("is")

    def read(self) -> Predicate | Problem | None:
        tested = self._presence() or self._text() or self._bounds()
        if tested:
            return negated(tested) if self._is_negated else tested
        values: list[str] = []
        while (value := self._value(is_first=not values)) is not None:
            if isinstance(value, Problem):
                return value
            values += value
            joint = 2 if [span.role for span in self.rest[:2]] == ["comma", "or"] else 1
            if role_at(self.rest, 0) not in ("or", "comma", "and", "versus") or not self._is_a_value(joint):
                break
            if self.rest[0].role == "versus":  # each side is then a condition of its own
                self.rest = [
                    self.rest[0],
                    self.rest[1].but(role="column", value=self._column.key, end=0),
                    *self.rest[1:],
                ]
                break
            self.rest = self.rest[joint:]
        return Is(self._column.key, tuple(dict.fromkeys(values)), self._is_negated) if values else None

    def _presence(self) -> Predicate | None:
        is_found_there = not self._is_stated and role_at(self.rest, 1) in ("on", "in", "at")
        if role_at(self.rest, 0) != "presence" or (is_found_there and self.rest[0].words == "present"):
            return None
        is_present = self.rest[0].value == "present"
        self.rest = self.rest[3 if [span.role for span in self.rest[1:3]] == ["or", "presence"] else 1 :]
        return Present(self._column.key) if is_present else Not(Present(self._column.key))

    def _text(self) -> Predicate | None:
        if role_at(self.rest, 1) == "text" and self.rest[0].words == "like":
            pattern, self.rest = ".*".join(map(re.escape, self.rest[1].value.split("%"))), self.rest[2:]
            return Matches(f"^{pattern}$", self._column.key, is_regex=True)
        lead = self.rest[0] if role_at(self.rest, 0) in ("containing", "affix") else None
        rest = self.rest[1:] if lead else self.rest
        if role_at(rest, 0) == "regex":
            self.rest = rest[1:]
            return Matches(rest[0].value, self._column.key, is_regex=True)
        if not lead or not rest or lead.value == "request" or lead.words == "mentioned":
            return None
        self.rest = rest
        text = self._word()
        if lead.role == "affix":
            pattern = f"^{re.escape(text)}" if lead.value == "start" else f"{re.escape(text)}$"
            return Matches(pattern, self._column.key, is_regex=True)
        return Matches(text, self._column.key)

    def _bounds(self) -> Predicate | None:
        if self._column.type != "number" or not self.rest:
            return None
        saved = self.rest
        self.rest = self.rest[self.rest[0].role == "at" and self._column.is_amount and len(self.rest) > 1 :]
        lead, bounds = self.rest[0], None
        if lead.role == "nonzero":
            self.rest, bounds = self.rest[1:], beside_zero(lead)
        elif (lead.role == "between" or self._is_from_to()) and (low := self._number(1)) is not None:
            bounds = None if (high := self._number(1)) is None else Bounds(min(low, high), max(low, high))
        elif lead.words in ("tops", "topped") and (number := self._number(1)) is not None:
            bounds = compared("more_than", number)
        elif lead.role == "worse_than" and (spec := self._column.spec) and (number := self._number(1)) is not None:
            bounds = compared("fewer_than" if spec.worst == "low" else "more_than", number)
        elif lead.role in ("compare", "over", "under") and (number := self._number(1)) is not None:
            bounds = compared(lead.value or COMPARISON_OF_ROLE[lead.role], number)
            is_a_range = role_at(self.rest, 0) in ("and", "but") and role_at(self.rest, 1) in ("compare", "under")
            other = self.rest[1] if is_a_range else None
            if other and bounds.high is None and (high := self._number(2)) is not None:
                bounds = bounds.but(high=high)
        elif (number := self._number(0)) is not None and (side := self._side()):
            bounds = compared(side, number)
        if lead.role == "between" and role_at(self.rest, 0) in ("that", "day", "meridiem", "weekday"):
            bounds = None  # "between 5 and 7 this morning"
        if role_at(self.rest, 0) in _COUNTED and not self._column.is_amount:
            bounds = None  # "channels with more than 20 lock failures"
        self.rest = self.rest if bounds else saved
        return Compare(self._column.key, bounds) if bounds else None

    def _is_from_to(self) -> bool:
        """ "FEC from 100 to 200". "SNR from 2 to 4" is more likely a period."""
        is_a_range = [span.role for span in self.rest[:4]] == ["from", "number", "to", "number"]
        is_a_clock = role_at(self.rest, 4) in ("that", "day", "meridiem", "weekday", "part", "oclock")
        return is_a_range and not is_a_clock and self._column.is_amount and self.rest[3].value > _HOURS_IN_A_DAY

    def _side(self) -> str | None:
        """ "30 or worse" is at most 30 for an SNR, and at least 30 for a transmit power."""
        spec, words = self._column.spec, " ".join(span.words for span in self.rest[:2])
        if spec and (found := re.match(r"(?:or|and) (worse|better)\b", words)):
            self.rest = self.rest[1 if found[1] == "worse" else 2 :]
            return "at_most" if (found[1] == "worse") == (spec.worst == "low") else "at_least"
        if role_at(self.rest, 0) not in ("or_more", "or_fewer"):
            return None
        word, *self.rest = self.rest
        return COMPARISON_OF_ROLE[word.role]

    def _number(self, skipping: int) -> float | None:
        first = self.rest[skipping] if skipping < len(self.rest) else None
        if first and first.role in ("number", "one") and first.words.isalpha():
            self.rest = self.rest[skipping + 1 :]
            return float(1 if first.value is None else first.value)
        if not first or not (found := _NUMBER.match(self._around.question, first.start)):
            return None
        self._skip_to(found.end())
        if self.rest and self.rest[0].words == self._column.unit.lower():
            self.rest = self.rest[1:]
        return float(int(found[1], 16)) if "x" in found[1].lower() else float(found[1].replace(",", ""))

    def _is_a_value(self, skipping: int) -> bool:
        saved, self.rest = self.rest, self.rest[skipping:]
        is_one = isinstance(self._value(is_first=False), list)
        self.rest = saved
        return is_one

    def _value(self, *, is_first: bool) -> list[str] | Problem | None:
        """With no "=" or "is" before it, it must be one that the column has, or look like an id."""
        column, question = self._column, self._around.question
        if not self.rest:
            return None
        first = self.rest[0]
        if first.role == "value" and column.key in first.value.by_column:
            self.rest = self.rest[1:]
            return list(first.value.by_column[column.key])
        if first.role == "number" and (listed := [v for v in column.values if first.words in _items(v)]):
            self.rest = self.rest[1:]
            return listed
        if self._is_possessed and not self._is_negated:
            return None  # "which channel has 20 ..."
        if first.role == "value" and not self._is_assigned and first.words.count(" "):
            return None  # "SNR 630 Fulton Dr"
        if column.type == "number" and first.role == "number" and first.words.isalpha() and self._is_stated:
            self.rest = self.rest[1:]
            return [str(first.value)]
        if column.type == "number" and (found := _NUMBER.match(question, first.start)):
            follows = next((span.role for span in self.rest if span.start >= found.end()), "")
            is_a_pause = follows == "dash" and not re.match(r"\W*\d", question[found.end() :])
            if follows not in _AFTER_ANOTHER_NUMBER or is_a_pause or (self._is_assigned and is_first):
                self._skip_to(found.end())
                return [found[1].replace(",", "")]
        typed = question[first.start :].lower()
        stored = (v for v in column.values if typed.startswith(v.lower()) and not re.match(r"\.?\w", typed[len(v) :]))
        if (value := max(stored, key=len, default="")) and (self._is_stated or first.role != "for"):
            self._skip_to(first.start + len(value))
            return [value]
        if column.key.startswith((READING, INCIDENT)) and not self._is_stated:
            return None
        if (first.role, column.key) in (("state", STATE), ("cause", CAUSE)):
            self.rest = self.rest[1:]
            return [first.value]
        is_quoted = first.role in ("text", "quoted_identifier", "code")
        is_a_name = first.role in ("identifier", "value", "unknown") and (self._is_stated or first.role == "identifier")
        is_a_name &= not column.is_amount and (first.value != "symptom" or self._is_assigned)  # "which channel is bad"
        if first.role == "identifier" and first.value.seen_as and not (self._is_assigned or column.key == ELEMENT):
            return None
        if is_quoted or (is_first and (is_a_name or (self._is_assigned and first.role != "stop"))):
            return self._unlisted(self._word(), first)
        return None

    def _unlisted(self, text: str, first: Span) -> list[str] | Problem:
        column, around = self._column, self._around
        stored = [value for value in column.values if value.lower() == text.lower()]
        if column.key.startswith(LABEL) and not stored:
            stored = find_label_values(around.data, [text]).get(text, {}).get(column.key, [])
        elif column.has_more_values and not stored:
            stored = [text]
        if stored:
            return stored
        end = self.rest[0].start if self.rest else len(around.question)
        near = process.extract(text, column.values, scorer=fuzz.WRatio, processor=str.lower, limit=3, score_cutoff=70)
        choices = [
            Choice(label=f"`{value}`", question=reworded(around.question, first.start, end, f'"{value}"'))
            for value in [value for value, _, _ in near] or column.values[: 3 * (len(column.values) <= 3)]
        ]
        holder = "modem" if column.key.startswith(LABEL) else "line"
        message = f"No {holder} has {column.label} {quoted(text)}." + " Did you mean one of these?" * bool(choices)
        return Problem(status="not_found", message=message, choices=choices)

    def _word(self) -> str:
        first = self.rest[0]
        if first.role in ("text", "quoted_identifier", "code"):
            self._skip_to(first.end)
            return self._around.question[first.start + 1 : first.end - 1]
        found = ONE_WORD.match(self._around.question, first.start)
        self._skip_to(found.end() if found else first.end)
        return found[0] if found else first.words

    def _skip_to(self, position: int) -> None:
        self.rest = [span for span in self.rest if span.start >= position]


def _items(value: str) -> list[str]:
    """Of a list such as "[ 12, 15 ]"."""
    return re.findall(r"\w+", value) if value.startswith("[") else []


def beside_zero(word: Span) -> Bounds:
    return Bounds(high=0, strict=True) if word.value == "negative" else Bounds(low=0, strict=True)


def _is_glued(colon: Span, around: Surroundings) -> bool:
    """As in `Role:standby`, where "Reason: no connectivity" is more likely a ticket's."""
    return colon.words == ":" and bool(around.question[colon.end : colon.end + 1].strip())


def negated(predicate: Predicate) -> Predicate:
    if isinstance(predicate, Is):
        return predicate.but(excluded=not predicate.excluded)
    return predicate.part if isinstance(predicate, Not) else Not(predicate)


def as_condition(said: Span, found: Predicate | Problem, key: str, around: Surroundings) -> Spans:
    if isinstance(found, Problem):
        return [said.but(role="unseen", value=found)]
    is_one_account = isinstance(found, Is) and len(found.values) == 1 and not found.excluded
    if is_one_account and around.data.catalogue[key].stands_for_modem:
        modems = sorted(members(MODEM, [found], around.data))
        if len(modems) == 1:
            typed = around.question[said.start : said.end]
            return [said.but(role="identifier", value=Identifier(typed, {MODEM: modems[0]}, MODEM, via=key))]
    return [said.but(role="event" if is_of_line(key) else "trait", value=found)]


def _is_a_noun(before: Spans, after: Spans) -> bool:
    """As against "state how many ..."."""
    is_led = role_at(before, len(before) - 1) in (
        "by",
        "per",
        "the",
        "it",
        "those",
        "which",
        "where",
        "possessive",
        "beside",
        "now",
    )
    return is_led or role_at(after, 0) in ("is", "equals", "of", "for", "stop", "split", "")


def with_comparisons(spans: Spans, around: Surroundings) -> Spans:
    done: Spans = []
    while spans:
        span, *spans = spans
        if span.words in ("state", "states") and not _is_a_noun(done, spans):
            span = span.but(role="show", value=None)
        key = span.value if span.role == "column" and span.value != EVENT_ID else None
        if key == STATE and role_at(spans, 0) == "value" and MAC_STATE in spans[0].value.by_column:
            key = MAC_STATE  # "state online(pt)"
        if span.role == "noun" and having(spans[:3], "presence"):
            key = (field := names_of(around.data.catalogue).field_named(span.words)) and field.key
        is_of_a_total = role_at(done, len(done) - 1) in ("aggregate", "total") and _THAN_A_NUMBER.search(spans)
        comparison = _Comparison(around.data.catalogue[key], spans, around) if key and not is_of_a_total else None
        if key and comparison and (found := comparison.read()):
            used = [one for one in spans if one not in comparison.rest]
            said = span.but(end=used[-1].end, words=around.question[span.start : used[-1].end].lower(), plural=False)
            done += as_condition(said, found, key, around)
            spans = comparison.rest
        else:
            done.append(span)
    return done
