"""Initial evaluation: everything that code alone can make of a question."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from config.knowledge import Knowledge
from orchestration.language.accounting import accounted_for
from orchestration.language.bystanders import without_bystanders
from orchestration.language.clauses.borrowing import borrow_from_asides
from orchestration.language.clauses.separating import separate
from orchestration.language.compose.composer import compose
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar import amounts, events, names, references, tidying, times
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.lexicon import Lexicon
from orchestration.language.memory import Memory
from orchestration.language.problems import Choice, NotAQueryError, Problem, declined, quote, unclear
from orchestration.language.spans import Span, Spans, having
from orchestration.language.tagger import Tagger
from orchestration.language.tokens import tidy
from tools.query import ATTRIBUTES, Query
from tools.store.dataset import Dataset

MAX_QUESTION_LENGTH = 4000
_LONGEST_OUTLINE = 600  # Ollama silently cuts a prompt that outgrows its context


class Reading(BaseModel):
    text: str
    query: Query | None = None
    problem: Problem | None = None
    follows_up: bool = False
    outline: str = ""  # the question without its chatter, and with a placeholder for each value
    nouns: list[str] = []
    specifics: list[str] = []  # the words of its filters
    remarks: list[str] = []


class Reader:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._lexicon = Lexicon(knowledge)

    def read(self, question: str, memory: Memory | None, now: datetime, data: Dataset) -> Reading:
        reading = Reading(text=tidy(question[:MAX_QUESTION_LENGTH]))
        try:
            if len(question) > MAX_QUESTION_LENGTH:
                raise declined(
                    f"That is over {MAX_QUESTION_LENGTH:,} characters long. Please ask in a sentence or two."
                )
            self._fill(reading, memory, now, data)
        except NotAQueryError as error:
            reading.problem = error.problem
        return reading

    def _fill(self, reading: Reading, memory: Memory | None, now: datetime, data: Dataset) -> None:
        text, in_thread = reading.text, memory is not None
        tagger = Tagger(self._lexicon, data, text)
        around = Surroundings(text, self._knowledge, tagger)
        tagged = tagger.tag()
        spans = tidying.rules.apply(tagged, around)
        zone = _zone(text, spans)
        now = now.astimezone(zone or now.tzinfo)
        spans = times.rules.apply(spans, now)
        for rules in (names.rules, events.rules, amounts.rules, references.rules):
            spans = rules.apply(spans, around)

        question, background = borrow_from_asides(text, separate(text, spans), in_thread=in_thread)
        question, passed_over = without_bystanders(text, question, in_thread=in_thread)
        reading.remarks = background + passed_over + _typo_remarks(text, question, tagger.corrections)
        self._describe(reading, question, zone)

        sentence = Sentence(text, accounted_for(text, question, tagged, in_thread=in_thread))
        query, follows_up = compose(sentence, memory, now, data, names_zone=zone is not None)
        if follows_up and memory and memory.unresolved and set(memory.unresolved).isdisjoint(reading.specifics):
            message = "I didn't understand your previous message. Should this build on the last one that I answered?"
            raise unclear(message, Choice(label="yes", question=text))
        reading.query, reading.follows_up = query, follows_up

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
            return "<kind>" if span.value.kinds else "<severity>" if span.value.severities else "<text>"
        return {"identifier": "<id>", "time": "<time>", "bounds": "<threshold>", "row": "<id>"}.get(
            span.role, span.words
        )

    return " ".join(map(word, question)).replace(" ,", ",").replace(" 's", "'s")[:_LONGEST_OUTLINE]
