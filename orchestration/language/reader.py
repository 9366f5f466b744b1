"""Initial evaluation: everything that code alone can make of a question."""

import re
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from config.knowledge import Knowledge
from orchestration.language.accounting import accounted_for
from orchestration.language.bystanders import without_bystanders
from orchestration.language.clauses.background import borrow_from_background
from orchestration.language.clauses.borrowing import borrow_from_asides
from orchestration.language.clauses.clause import ASKING, STRANGE, TALK
from orchestration.language.clauses.separating import separate
from orchestration.language.compose.composer import Composer
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar import amounts, definitions, diagnoses, events, names, references, tidying
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.grammar.times import clocks, days, lengths, phrases
from orchestration.language.lexicon import Lexicon
from orchestration.language.memory import Memory
from orchestration.language.problems import Choice, NotAQueryError, Problem, declined, quote, unclear
from orchestration.language.spans import Pattern, Span, Spans, having
from orchestration.language.tagger import Tagger
from orchestration.language.tokens import tidy
from tools.query.model import ATTRIBUTES, Query, View
from tools.store.dataset import Dataset

MAX_QUESTION_LENGTH = 4000
_LONGEST_OUTLINE = 600  # Ollama silently cuts a prompt that outgrows its context
_OF_A_PERSON = Pattern("(is|has) you (?! has|any)")  # "did you reboot it?"
_PLACEHOLDERS = {
    **dict.fromkeys(("identifier", "row"), "<id>"),
    "time": "<time>",
    "bounds": "<threshold>",
    "against": "another period",
    "definition": "what does it mean",
}


class Reading(BaseModel):
    text: str
    query: Query | None = None
    problem: Problem | None = None
    follows_up: bool = False
    exports: bool = False
    leaves_time_open: bool = False  # it names no period, and doesn't ask for all time either
    is_request: bool = False  # rather than talk that happens to name something
    outline: str = ""  # the question without its chatter, and with a placeholder for each value
    nouns: list[str] = []
    specifics: list[str] = []  # the words of its filters
    remarks: list[str] = []

    @property
    def asks_for_a_meaning(self) -> bool:
        """Which needs no logs, and leaves a thread as it was."""
        return self.query is not None and self.query.view is View.EXPLAIN


class _Parsed(NamedTuple):
    tagged: Spans
    spans: Spans
    zone: ZoneInfo | None
    corrections: dict[str, str]


class Reader:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._lexicon = Lexicon(knowledge)

    def read(self, question: str, memory: Memory | None, now: datetime, data: Dataset, background: str = "") -> Reading:
        """`background` is the message that someone else began the thread with."""
        reading = Reading(text=tidy(question[:MAX_QUESTION_LENGTH]))
        try:
            if len(question) > MAX_QUESTION_LENGTH:
                raise declined(
                    f"That is over {MAX_QUESTION_LENGTH:,} characters long. Please ask in a sentence or two."
                )
            self._fill(reading, memory, now, data, background)
        except NotAQueryError as error:
            reading.problem = error.problem
        return reading

    def time_in(self, reply: str, now: datetime, data: Dataset) -> str | None:
        """The words of the time, when a reply gives one and asks nothing."""
        text = tidy(reply[:MAX_QUESTION_LENGTH])
        try:
            _, spans, zone, _ = self._parse(text, now, data)
        except NotAQueryError:
            return None
        times_named = having(spans, "time")
        if len(times_named) != 1 or having(spans, *ASKING, "identifier", "event", "logs", "lines", "switch"):
            return None
        return text if zone else text[times_named[0].start : times_named[0].end]

    def _parse(self, text: str, now: datetime, data: Dataset) -> _Parsed:
        tagger = Tagger(self._lexicon, data, text)
        around = Surroundings(text, self._knowledge, tagger)
        tagged = tagger.tag()
        spans = tidying.rules.apply(tagged, around)
        zone = _zone(text, spans)
        for times in (lengths, clocks, days, phrases):
            spans = times.rules.apply(spans, now.astimezone(zone or now.tzinfo))
        for grammar in (names, events, definitions, amounts, diagnoses, references):
            spans = grammar.rules.apply(spans, around)
        return _Parsed(tagged, spans, zone, tagger.corrections)

    def _fill(self, reading: Reading, memory: Memory | None, now: datetime, data: Dataset, background: str) -> None:
        text, in_thread = reading.text, memory is not None
        tagged, spans, zone, corrections = self._parse(text, now, data)
        clauses = separate(text, spans)
        reading.is_request = (clauses.asks or not having(spans, *TALK, *STRANGE)) and not _OF_A_PERSON.search(spans)
        question, remarks = borrow_from_asides(text, clauses, in_thread=in_thread)
        if background and not in_thread and (question or not tagged):
            named = Tagger(self._lexicon, data, tidy(background[:MAX_QUESTION_LENGTH])).tag()
            question, borrowed = borrow_from_background(text, question, named, self._knowledge)
            remarks += borrowed
        question, passed_over = without_bystanders(text, question, in_thread=in_thread)
        reading.remarks = remarks + passed_over + _typo_remarks(text, question, corrections)
        self._describe(reading, question, zone)

        sentence = Sentence(text, accounted_for(text, question, tagged, in_thread=in_thread))
        composer = Composer(sentence, memory, now.astimezone(zone or now.tzinfo), data, names_zone=zone is not None)
        query, follows_up = composer.compose(), composer.base is not None
        if follows_up and memory and memory.unresolved and set(memory.unresolved).isdisjoint(reading.specifics):
            message = "I didn't understand your previous message. Should this build on the last one that I answered?"
            raise unclear(message, Choice(label="yes", question=text))
        reading.query, reading.follows_up, reading.exports = query, follows_up, sentence.has("export")
        keeps_all_time = follows_up and memory is not None and not memory.query.is_topology
        reading.leaves_time_open = query.covers_all_time and not (sentence.has("all_time") or keeps_all_time)
        reading.remarks += sentence.remarks

    def _describe(self, reading: Reading, question: Spans, zone: ZoneInfo | None) -> None:
        subjects = (*self._knowledge.entities, *ATTRIBUTES)
        reading.outline = _outline(question, self._knowledge)
        reading.nouns = [span.value for span in having(question, "noun") if span.value in subjects]
        specifics = having(question, "identifier", "event", "time", "bounds", "row", "rank")
        reading.specifics = [span.words for span in specifics] + ([zone.key] if zone else [])


def _typo_remarks(text: str, question: Spans, corrections: dict[str, str]) -> list[str]:
    asked = [text[span.start : span.end] for span in question]
    return [
        f"I read “{typed}” as “{meant}”."
        for typed, meant in corrections.items()
        if any(typed in words for words in asked)
    ]


def _zone(text: str, spans: Spans) -> ZoneInfo | None:
    """A zone counts wherever it stands, as in "the vendor wants it in UTC: how many ..."."""
    names = {span.value for span in having(spans, "zone")}
    for offset in having(spans, "offset"):
        sign, hours, minutes = re.findall(r"([+-])(\d\d?)(?::?(\d\d))?", offset.words)[0]
        if int(minutes or 0) or int(hours) > 12:
            raise unclear(f"I can't use {quote(text, offset)}. Name the zone instead, such as Asia/Kolkata.")
        names.add(f"Etc/GMT{'-' if sign == '+' else '+'}{int(hours)}")  # these names have the opposite sign
    if len(names) > 1:
        raise unclear("That names more than one time zone. Which should I use?")
    return ZoneInfo(names.pop()) if names else None


def _outline(question: Spans, knowledge: Knowledge) -> str:
    def word(span: Span) -> str:
        if span.role == "noun" and (entity := knowledge.entities.get(span.value)):
            return entity.plural if span.plural else entity.label
        if span.role == "event":
            return "<text>" if span.value.texts else "<severity>" if span.value.severities else "<kind>"
        return _PLACEHOLDERS.get(span.role, span.words)

    return " ".join(map(word, question)).replace(" ,", ",").replace(" 's", "'s")[:_LONGEST_OUTLINE]
