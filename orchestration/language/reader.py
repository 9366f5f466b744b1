"""Initial evaluation: everything that code alone can make of a question."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import islice
from typing import Literal, NamedTuple, cast
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from config.knowledge import Knowledge
from orchestration.language import incident_periods
from orchestration.language.accounting import accounted_for, as_one_customer
from orchestration.language.after_a_miss import Miss
from orchestration.language.clauses.background import borrow_from_background, with_name
from orchestration.language.clauses.borrowing import borrow_from_asides
from orchestration.language.clauses.clause import ASKING, EDITING, STRANGE, SUBSTANCE, TALK
from orchestration.language.clauses.complaints import complaint_in
from orchestration.language.clauses.pairs import check_is_one_question
from orchestration.language.clauses.separating import separate
from orchestration.language.clauses.state_checks import state_check_in
from orchestration.language.compose.composer import Composer
from orchestration.language.compose.period import covers_all_time
from orchestration.language.goals import goal_in
from orchestration.language.grammar import (
    amounts,
    arithmetic,
    commands,
    comparisons,
    corrections,
    definitions,
    diagnoses,
    events,
    fields,
    incident_words,
    incidents,
    names,
    numbers,
    order,
    references,
    searches,
    sides,
    state,
    tidying,
)
from orchestration.language.grammar.names import LOOSE_NOUNS
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.grammar.times import clocks, days, lengths, phrases, recurring
from orchestration.language.ignorable_words import without_ignorable_words
from orchestration.language.lexicon import Lexicon
from orchestration.language.memory import Memory
from orchestration.language.mentions import Mention, mentions_in
from orchestration.language.nearby import nearby_questions
from orchestration.language.problems import NotAQueryError, Problem, declined, quote, unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, Span, Spans, Stretch, having, without
from orchestration.language.tagger import Tagger
from orchestration.language.team.own_words import TeamWord, expanded
from orchestration.language.tokens import tidy
from orchestration.language.tracing import with_unknowns_traced
from orchestration.language.writeups.requests import request_in
from orchestration.language.writeups.subjects import read_write_up
from tools.query.edits import Edits
from tools.query.model import INCIDENTS, Define, Diagnosis, Form, form_of, is_topology
from tools.query.released import StoredQuery
from tools.store.dataset import Dataset

MAX_QUESTION_LENGTH = 4000
_OF_A_PERSON = Pattern("(is|has) you (?! has|any)")  # "did you reboot it?"
_AN_ORDER = Pattern("^ you unknown (the|it|those)")  # "can you silence the pager?"
_THEIR_FACT = Pattern("those noun")  # after a count of its events, "they" may be those
_SHORT_EDIT = 4  # words; in a thread, a miss as short as this was meant to change the last question
_MOST_NEARBY = 3
_OF_DATA: tuple[Role, ...] = (
    *("identifier", "event", "trait", "state", "who", "diagnose", "number", "noun", "time", "duration", "bounds"),
)


class Reading(BaseModel):
    text: str
    query: StoredQuery | None = None
    edits: Edits = []
    command: Literal["back", "explain", "afresh"] | None = None  # about the thread itself
    problem: Problem | None = None
    follows_up: bool = False
    exports: bool = False
    leaves_time_open: bool = False  # it names no period, and doesn't ask for all time either
    is_request: bool = False  # rather than talk that happens to name something
    asks_when: bool = False
    is_about_data: bool = False  # so that, if it is missed, the next message may be leaning on it
    goal: list[str] | None = None  # if it is an open one, such as "look into X", with the parts that it names
    nouns: list[str] = []
    specifics: list[str] = []  # the words of its filters
    remarks: list[str] = []
    team_words: list[TeamWord] = []  # that `text` spells out

    @property
    def asks_for_a_meaning(self) -> bool:
        """Which needs no logs, and leaves a thread as it was."""
        return isinstance(self.query, Define)


class _Parsed(NamedTuple):
    tagged: Spans
    spans: Spans
    zone: ZoneInfo | None
    corrections: dict[str, str]
    remarks: list[str]


class _Thread(NamedTuple):
    memory: Memory | None = None
    background: str = ""
    after_a_miss: bool = False
    missed: Sequence[str] = ()


class Reader:
    def __init__(self, knowledge: Knowledge, team_words: Callable[[], Sequence[TeamWord]] = tuple) -> None:
        self._team_words = team_words
        self._knowledge = knowledge
        self.lexicon = Lexicon(knowledge)

    def read(
        self,
        question: str,
        memory: Memory | None,
        now: datetime,
        data: Dataset,
        background: str = "",
        *,
        after_a_miss: bool = False,
        missed: Sequence[str] = (),
    ) -> Reading:
        """`background` is the message that someone else began the thread with.

        `missed` are the specifics of an earlier message that was not understood, in a thread with no answer yet.
        """

        def read(text: str, earlier: Memory | None) -> Reading:
            thread = _Thread(memory, background, after_a_miss, missed) if earlier is memory else _Thread()
            return self._read(text, thread, now, data)

        if len(question) > MAX_QUESTION_LENGTH:
            return read(question, memory)
        text, used = expanded(tidy(question), self._team_words(), lambda text: self.tag(text, data))
        request = request_in(text)
        reading = (request and read_write_up(request, read, memory, now, data)) or read(text, memory)
        reading.team_words = used
        return reading

    def tag(self, text: str, data: Dataset) -> Spans:
        return Tagger(self.lexicon, data, text).tag()

    def _read(self, question: str, thread: _Thread, now: datetime, data: Dataset) -> Reading:
        memory = thread.memory
        reading, spans = Reading(text=tidy(question[:MAX_QUESTION_LENGTH])), []
        try:
            if len(question) > MAX_QUESTION_LENGTH:
                raise declined(
                    f"That is over {MAX_QUESTION_LENGTH:,} characters long. Please ask in a sentence or two."
                )
            parsed = self._parse(reading.text, now, data, memory)
            spans = parsed.spans
            if not _obey(reading, spans, memory):
                self._fill(reading, parsed, thread, now, data)
        except NotAQueryError as error:
            reading.problem = error.problem
            if _may_be_leaned_on(error.problem, spans, memory):
                reading.is_about_data, reading.specifics = True, _specifics(spans)
            if not (error.problem.awaits_reply or having(spans, "help")):
                error.problem.nearby = self._nearby(reading.text, spans, now, data)
        return reading

    def _nearby(self, text: str, spans: Spans, now: datetime, data: Dataset) -> list[str]:
        def is_readable(question: str) -> bool:
            try:
                self._fill(Reading(text=question), self._parse(question, now, data), _Thread(), now, data)
            except NotAQueryError:
                return False
            return True

        return list(islice(filter(is_readable, nearby_questions(text, spans, data.catalogue)), _MOST_NEARBY))

    def time_in(self, reply: str, now: datetime, data: Dataset) -> str | None:
        """The words of the time, when a reply gives one and asks nothing."""
        text = tidy(reply[:MAX_QUESTION_LENGTH])
        try:
            _, spans, zone, *_ = self._parse(text, now, data)
        except NotAQueryError:
            return None
        times_named = having(spans, "time")
        if len(times_named) != 1 or having(spans, *ASKING, "identifier", "event", "logs", "lines", "switch"):
            return None
        return text if zone else text[times_named[0].start : times_named[0].end]

    def mentions(self, text: str, memory: Memory | None, now: datetime, data: Dataset) -> list[Mention]:
        try:
            parsed = self._parse(text, now, data, memory)
        except NotAQueryError:
            return []
        return mentions_in(text, parsed.tagged, parsed.spans, data)

    def _parse(self, text: str, now: datetime, data: Dataset, memory: Memory | None = None) -> _Parsed:
        tagger = Tagger(self.lexicon, data, text)
        around = Surroundings(text, data, tagger, in_thread=memory is not None)
        tagged = tagger.tag()
        spans = comparisons.with_comparisons(commands.rules.apply(tagged, around), around)
        early = (fields.rules, sides.rules, state.words, incident_words.rules, arithmetic.early)
        for rules in (*early, searches.rules, tidying.rules, numbers.rules):
            spans = rules.apply(spans, around)
        zone = _zone(text, spans)
        for times in (
            recurring.words,
            lengths.rules,
            clocks.rules,
            days.rules,
            phrases.rules,
            recurring.ranges,
            state.rules,
        ):
            spans = times.apply(spans, now.astimezone(zone or now.tzinfo))
        for grammar in (arithmetic, names, events, definitions, amounts, order):
            spans = grammar.rules.apply(spans, around)
        setting = incident_periods.Setting(around, now, memory.incident if memory else None, spans, [])
        spans = incident_periods.rules.apply(spans, setting)
        for grammar in (diagnoses, incidents, corrections, references):
            spans = grammar.rules.apply(spans, around)
        return _Parsed(tagged, spans, zone, tagger.corrections, setting.remarks)

    def _fill(self, reading: Reading, parsed: _Parsed, thread: _Thread, now: datetime, data: Dataset) -> None:
        text, memory, zone = reading.text, thread.memory, parsed.zone
        miss = self._miss(thread, now, data)
        question = self._question_in(reading, parsed, thread, data)
        if miss and (name := miss.pointed_at(question)):
            reading.remarks.append(f"I took that to be about `{name.value.text}`, from your earlier message.")
            question, memory, miss = with_name(text, as_one_customer(question), name), None, None
        _describe(reading, question, zone)
        spans = accounted_for(text, question, parsed.tagged, data, in_thread=memory is not None)
        composer = Composer(text, spans, memory, now.astimezone(zone or now.tzinfo), data, names_zone=zone is not None)
        query, follows_up, sentence = composer.compose(), composer.base is not None, composer.sentence
        if miss:
            miss.check(sentence, reading.specifics, query, memory, follows_up=follows_up)
        reading.query, reading.edits, reading.follows_up = query, composer.draft.edits, follows_up
        reading.exports, reading.asks_when = sentence.has("export"), sentence.has("when")
        keeps_all_time = follows_up and memory is not None and not is_topology(memory.query)
        reading.leaves_time_open = covers_all_time(query) and not (sentence.has("all_time") or keeps_all_time)
        reading.goal = goal_in(parsed.tagged, query)
        reading.remarks += dict.fromkeys(sentence.remarks)

    def _miss(self, thread: _Thread, now: datetime, data: Dataset) -> Miss | None:
        specifics = thread.memory.unresolved if thread.memory else thread.missed
        if not (specifics or (thread.after_a_miss and not thread.memory)):
            return None
        try:
            names = having(self._parse("; ".join(specifics), now, data).spans, "identifier")
        except NotAQueryError:
            names = []
        return Miss(specifics, [name for name in names if name.value.seen_as], self._knowledge)

    def _question_in(self, reading: Reading, parsed: _Parsed, thread: _Thread, data: Dataset) -> Spans:
        """The message without its talk, and with what that talk or the thread's first message lends to it."""
        text, spans, in_thread = reading.text, parsed.spans, thread.memory is not None
        asks_which = having(spans, "count", "which", "who", "rank") and not having(spans, "it", "those", "action")
        reading.is_about_data = bool(asks_which and having(spans, "noun", "who", "event", "everything"))
        clauses = separate(text, spans)
        reading.is_about_data |= bool(having(clauses.question, *_OF_DATA))
        reading.is_request = (clauses.asks or not having(spans, *TALK, *STRANGE)) and not _OF_A_PERSON.search(spans)
        follows_a_modem = thread.memory is not None and thread.memory.is_about_one_modem
        if told := state_check_in(spans) or complaint_in(
            spans, clauses.question, data, follows_a_modem=follows_a_modem
        ):
            reading.is_about_data = True
            return told
        check_is_one_question(clauses.question)
        question, remarks = borrow_from_asides(text, clauses, in_thread=in_thread)
        if thread.background and not in_thread and (question or not parsed.tagged):
            named = Tagger(self.lexicon, data, tidy(thread.background[:MAX_QUESTION_LENGTH])).tag()
            question, borrowed = borrow_from_background(text, question, named, self._knowledge)
            remarks += borrowed
        if follows_a_modem and thread.memory:
            is_no_tally = form_of(thread.memory.query) in (Diagnosis.CARD, Form.LIST)
            question = [_where_it_is(span) for span in question]
            question = as_one_customer(question) if is_no_tally or _THEIR_FACT.search(question) else question
        question, traced = with_unknowns_traced(text, question, data)
        question, passed_over = without_ignorable_words(text, question, thread.memory)
        typos = _typo_remarks(text, question, parsed.corrections)
        reading.remarks = [*parsed.remarks, *remarks, *traced, *passed_over, *typos]
        return question


def _where_it_is(span: Span) -> Span:
    """Of one modem, "where do I send the tech?" asks for its address and not for the repair list."""
    return span.but(role="where", value="address") if span.value == "repairs" and span.words[:5] == "where" else span


def _obey(reading: Reading, spans: Spans, memory: Memory | None) -> bool:
    """Whether it is only about the thread: "go back", "start over", "how did you get that?"."""
    said = having(spans, "back", "explain", "afresh")
    if not said or having(spans, *SUBSTANCE, "diagnose", "rank", "count"):
        return False
    reading.command = cast(Literal["back", "explain", "afresh"], said[0].role)
    reading.is_request = reading.follows_up = True
    if reading.command == "afresh":
        raise unclear("OK, I have put the earlier questions aside. What would you like to know?")
    if not memory or (reading.command == "back" and not memory.previous):
        raise unclear("There is no earlier answer in this thread for that. What would you like to know?")
    reading.query = memory.previous[-1] if reading.command == "back" else memory.query
    return True


def _describe(reading: Reading, question: Spans, zone: ZoneInfo | None) -> None:
    reading.nouns = [span.value for span in having(question, "noun") if span.value not in LOOSE_NOUNS]
    reading.specifics = _specifics(question) + ([zone.key] if zone else [])


def _specifics(spans: Spans) -> list[str]:
    specifics = having(spans, "identifier", "event", "trait", "time", "bounds", "row", "rank", "state")
    return [span.words for span in (*specifics, *(span for span in spans if span.value in ("incident", INCIDENTS)))]


def _may_be_leaned_on(problem: Problem, spans: Spans, memory: Memory | None) -> bool:
    """Whether the next message may go on from this missed one. Nobody goes on from an order that was declined."""
    if _AN_ORDER.search(spans):
        return False
    if memory and having(spans, *EDITING) and not having(spans, "action", "unavailable"):
        return True
    if memory and problem.is_off_topic:
        words = without(spans, "stop", "comma")
        is_short = len(words) <= _SHORT_EDIT and without(spans, *TALK, *STRANGE)  # "resi?", but not "blorp"
        return bool(is_short or having(words[:1], "and", "only"))
    is_unclear = problem.status == "clarify" and not having(spans, "action")
    is_of_data = having(spans, *_OF_DATA, "logs", "lines", "count") or "incident" in Stretch(spans).values("chatter")
    return bool(is_of_data) and (not memory or is_unclear)


def _typo_remarks(text: str, question: Spans, typos: dict[str, str]) -> list[str]:
    asked = [text[span.start : span.end] for span in question]
    return [
        f"I read “{typed}” as “{meant}”." for typed, meant in typos.items() if any(typed in words for words in asked)
    ]


def _zone(text: str, spans: Spans) -> ZoneInfo | None:
    """A zone counts wherever it stands, as in "the vendor wants it in UTC: how many ..."."""
    zones = having(spans, "zone")
    names = {span.value for span in [span for span in zones if "/" in span.words] or zones}  # in full, or as EST
    for offset in having(spans, "offset"):
        sign, hours, minutes = re.findall(r"([+-])(\d\d?)(?::?(\d\d))?", offset.words)[0]
        if int(minutes or 0) or int(hours) > 12:
            raise unclear(f"I can't use {quote(text, offset)}. Name the zone instead, such as Asia/Kolkata.")
        names.add(f"Etc/GMT{'-' if sign == '+' else '+'}{int(hours)}")  # these names have the opposite sign
    if len(names) > 1:
        raise unclear("That names more than one time zone. Which should I use?")
    return ZoneInfo(names.pop()) if names else None
