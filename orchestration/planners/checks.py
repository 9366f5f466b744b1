"""Checks a restatement against the message. A reply that the grammar can read is no evidence of a right one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from config.knowledge import MODEM
from orchestration.language.mentions import Mention, Sort
from orchestration.language.problems import quoted
from tools.query.keys import FIELD, LABEL, STATE, is_entity
from tools.query.model import LINES, Count, Diagnose, Diagnosis, Form, Query, form_of

Verdict = Literal["run", "offer", "refuse"]
_FROM_THE_WORST: tuple[Verdict, ...] = ("refuse", "offer", "run")
_NEVER_WRITTEN = (Sort.NAME, Sort.TIME, Sort.NUMBER)
_CONDITIONS = (*_NEVER_WRITTEN, Sort.KIND, Sort.FIELD, Sort.LOGIC)
_ORDER_WORDS = ("before", "after", "order", "soon", "afterwards")
_ASKING = ("count", "which", "when", "lasting", "share", "diagnose")
_ASKS_ALONE = ("diagnose", "lasting", "when", "mttr")
_OF_A_TICKET = re.compile(r"(?i)ticket|dispatch|writ|draft|work order")
_SAYS_NO_MORE = ("which", "diagnose")  # these requests take many forms, and don't settle the answer's


class Check(BaseModel):
    name: str
    verdict: Verdict = "run"
    found: str = ""


class Said(NamedTuple):
    text: str
    mentions: Sequence[Mention]

    def words(self, mention: Mention) -> str:
        return self.text[mention.start : mention.end]

    def times(self, words: str) -> int:
        return len(re.findall(rf"(?<![\w:.-]){re.escape(words)}(?![\w-]|[.:]\w)", self.text, re.IGNORECASE))


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=_FROM_THE_WORST.index, default="run")


def _check(name: str, findings: Sequence[tuple[Verdict, str]]) -> Check:
    verdict = worst(verdict for verdict, _ in findings)
    return Check(name=name, verdict=verdict, found=" and ".join(found for its, found in findings if its == verdict))


class Readings(NamedTuple):
    """What the grammar made of the restatement, and of the thread."""

    queries: Sequence[Query]
    follows_up: bool
    earlier: Query | None
    after_a_miss: bool


class Differences:
    def __init__(self, message: Said, restatement: Said, readings: Readings) -> None:
        self._message, self._restatement, self._readings = message, restatement, readings
        self._forms = {form_of(query) for query in readings.queries}
        self._implied = {MODEM, *(one.of for one in message.mentions if one.sort is Sort.NAME)}
        self._implied |= {key for query in readings.queries if isinstance(query, Diagnose) for key in query.columns}
        if readings.follows_up and readings.earlier:
            self._implied.add(getattr(readings.earlier.measure, "column", MODEM))
        self._lost = self._only_in(message, restatement)
        self._added = self._only_in(restatement, message)
        self._kept_sorts = {one.sort for one in message.mentions if one.sort in _CONDITIONS and one not in self._lost}
        self._unknown = [one for one in self._lost if one.sort is Sort.UNKNOWN and not one.is_aside]

    @property
    def left_out(self) -> list[str]:
        """The words of the question that the restatement lacks, and any condition in the talk around it."""
        named = (one for one in self._lost if one in self._unknown or one.sort in _CONDITIONS)
        return list(dict.fromkeys(filter(None, map(self._message.words, named))))

    @property
    def has_a_topic(self) -> bool:
        """With only a name, a time or "modems" left, what was cut was the question."""
        mentions = self._restatement.mentions
        is_named = any(one.sort is Sort.NAME for one in mentions)
        return any(
            (one.sort in (Sort.KIND, Sort.FIELD) and (one.meaning != MODEM or is_named))
            or one.of.startswith(FIELD)
            or one.meaning.startswith(_ASKS_ALONE)
            for one in mentions
        )

    @property
    def asks_several_things(self) -> bool:
        requests = [
            one for one in self._message.mentions if one.sort is Sort.REQUEST and one.meaning.startswith(_ASKING)
        ]
        return len(requests) > 1 or self._message.text.count("?") > 1

    def checks(self) -> list[Check]:
        findings = {
            "inverts nothing": self._inversions(),
            "loses nothing": self._losses(),
            "adds nothing": self._additions(),
            "keeps the order": self._reorderings(),
            "asks the same": self._other_requests(),
            "keeps unknown conditions": self._unknown_conditions(),
            "stays with the thread": self._thread_changes(),
            "can be checked": self._nothing_in_common(),
        }
        return [_check(name, list(results)) for name, results in findings.items()]

    def _only_in(self, said: Said, other: Said) -> list[Mention]:
        """The same words count as kept, even if the grammar makes something else of them in the other sentence."""
        theirs = {(one.sort, one.meaning) for one in other.mentions} | {(Sort.FIELD, key) for key in self._implied}
        phrases = {one.phrase for one in other.mentions} - {""}
        missing = (one for one in said.mentions if (one.sort, one.meaning) not in theirs and one.phrase not in phrases)
        return [one for one in missing if not other.times(said.words(one))]

    def _is_talk(self, lost: Mention) -> bool:
        """Also a clause that the grammar could not read, if the model kept none of it and some of another."""
        clause = [one for one in self._message.mentions if one.clause == lost.clause]
        elsewhere = {one.meaning for one in self._message.mentions if one.clause != lost.clause}
        kept = (one for one in clause if one not in self._lost and one.meaning not in elsewhere)
        is_dropped = all(one.sort in (Sort.FIELD, Sort.POINTER) for one in kept)
        is_unread = any(one.is_strange or (one.is_loose and one.sort is not Sort.FIELD) for one in clause)
        is_unread |= lost.of.startswith(LABEL) and lost.clause < self._message.mentions[-1].clause
        return lost.is_aside or (is_dropped and is_unread and bool(self._kept_sorts))

    def _inversions(self) -> Iterator[tuple[Verdict, str]]:
        for one in self._message.mentions:
            words = self._message.words(one).lower()
            twins = [
                other
                for other in self._restatement.mentions
                if other.meaning == one.meaning or self._restatement.words(other).lower() == words
            ]
            is_a_condition = one.sort in _CONDITIONS and one.sort is not Sort.FIELD
            if is_a_condition and twins and all(twin.is_negated != one.is_negated for twin in twins):
                yield "refuse", f"inverted {quoted(words)}"

    def _losses(self) -> Iterator[tuple[Verdict, str]]:
        for one in self._lost:
            if one.sort in _CONDITIONS and (verdict := self._without(one)) != "run":
                yield verdict, f"lost {quoted(self._message.words(one))}"
        modems = [one for one in self._message.mentions if one.meaning == MODEM and not one.is_aside]
        counts_lines = any(query.measure == Count(LINES) for query in self._readings.queries)
        if modems and counts_lines and not self._message.times("lines"):
            yield "refuse", f"counted lines instead of {quoted(self._message.words(modems[0]))}"

    def _without(self, lost: Mention) -> Verdict:
        """A modem's card and a search for incidents look at every symptom, so the story around them can go."""
        is_doubtful = self._is_talk(lost) or lost.is_loose
        if lost.of.startswith(LABEL) and any(lost.of in query.columns for query in self._readings.queries):
            return "offer"  # "business or residential?" is answered by showing the label
        if lost.sort is Sort.NAME:
            has_another = any(one.sort is Sort.NAME for one in self._restatement.mentions)
            return "offer" if is_doubtful and (has_another or lost.of.startswith((LABEL, FIELD))) else "refuse"
        if self._forms == {Diagnosis.CARD}:
            return "run" if is_doubtful or lost.sort is Sort.KIND else "offer"
        is_told = not any(one.sort is Sort.REQUEST and one.clause == lost.clause for one in self._message.mentions)
        is_a_symptom = self._forms == {Diagnosis.INCIDENTS} and lost.sort is Sort.KIND and is_told
        return "offer" if is_doubtful or is_a_symptom else "refuse"

    def _additions(self) -> Iterator[tuple[Verdict, str]]:
        for one in self._added:
            if one.sort in _CONDITIONS:
                is_a_meaning = one.sort not in _NEVER_WRITTEN and (self._unknown or self._may_say_again(one))
                yield "offer" if is_a_meaning else "refuse", f"added {quoted(self._restatement.words(one))}"
        for words in {self._message.words(one).lower() for one in self._message.mentions if one.sort is Sort.TIME}:
            if len(self._readings.queries) > 1 and self._restatement.times(words) > self._message.times(words):
                yield "offer", f"gave {quoted(words)} to more than one question"

    def _may_say_again(self, added: Mention) -> bool:
        """The grammar made nothing of the message's own words for it, as in "it is showing up?" or "after it"."""
        if added.sort is Sort.LOGIC:
            return any(one.sort is Sort.LOGIC and one.is_loose for one in self._lost)
        is_looked_up = all(STATE in query.columns for query in self._readings.queries)
        return added.of == STATE and is_looked_up

    def _reorderings(self) -> Iterator[tuple[Verdict, str]]:
        """Order matters in "T3s then reboots", and among several numbers."""

        def in_order(said: Said, skipped: list[Mention]) -> list[str]:
            kept = (one for one in said.mentions if one.sort in (Sort.KIND, Sort.NUMBER, Sort.LOGIC))
            return list(dict.fromkeys(one.meaning for one in kept if one not in skipped))

        asked, restated = in_order(self._message, self._lost), in_order(self._restatement, self._added)
        kinds = {one.meaning for one in self._message.mentions if one.sort is Sort.KIND}
        has_a_sequence = len(kinds) > 1 and any(meaning.startswith(_ORDER_WORDS) for meaning in asked)
        if asked != restated and (has_a_sequence or sum(meaning.startswith("number") for meaning in asked) > 1):
            yield "refuse", "changed the order of the events or numbers"

    def _other_requests(self) -> Iterator[tuple[Verdict, str]]:
        for verb, said, differences in (("lost", self._message, self._lost), ("added", self._restatement, self._added)):
            for one in differences:
                is_implied = one.meaning.startswith(_SAYS_NO_MORE) or (
                    one.meaning == "by" and Form.RANKING in self._forms
                )
                if one.sort is Sort.REQUEST and not one.is_aside and not is_implied:
                    yield "offer", f"{verb} {quoted(said.words(one))}"
        asks_for_a_finding = any(
            one.sort is Sort.KIND or one.meaning.startswith("diagnose") for one in self._message.mentions
        )
        new_forms = self._forms - {form_of(self._readings.earlier) if self._readings.follows_up else None}
        if Diagnosis.TICKET in new_forms and not _OF_A_TICKET.search(self._message.text):
            yield "refuse", "wrote a ticket that was not asked for"
        if any(isinstance(form, Diagnosis) for form in new_forms) and not asks_for_a_finding:
            yield "offer", "chose a diagnosis that no known word asks for"

    def _unknown_conditions(self) -> Iterator[tuple[Verdict, str]]:
        """One modem's card is the same whatever else is said of it."""
        for one in self._unknown if self._forms != {Diagnosis.CARD} else ():
            if one.may_be_condition or one.is_negated:
                yield "offer", f"left out {quoted(self._message.words(one))}, which may be a condition"

    def _nothing_in_common(self) -> Iterator[tuple[Verdict, str]]:
        if self._kept_sorts <= {Sort.NUMBER}:
            yield "offer", "shares no name, time, kind or field with the message"

    def _thread_changes(self) -> Iterator[tuple[Verdict, str]]:
        readings, mentions = self._readings, self._message.mentions
        pointed_at = {one.of for one in self._lost if one.sort is Sort.POINTER and one.of and not one.is_aside}
        names_a_place = pointed_at - ({MODEM} if self._forms == {Diagnosis.IN_COMMON} else set())
        if names_a_place and not any(query.scopes for query in readings.queries):
            yield "refuse", "lost what the message points at"
        if not readings.earlier and len(readings.queries) == 1 and any(one.sort is Sort.POINTER for one in self._added):
            yield "refuse", "pointed at an earlier answer, where there is none"
        if readings.follows_up or any(one.sort is Sort.NAME and is_entity(one.of or None) for one in mentions):
            return
        points = any(one.sort is Sort.POINTER and not one.is_aside for one in mentions)
        if readings.earlier or readings.after_a_miss:
            yield (
                ("refuse", "lost what the message points at")
                if points
                else ("offer", "left the thread's question behind")
            )
        elif points:  # with no thread, at something in the message itself
            yield "offer", "chose what the message points at"
