"""Gives the words of a command their roles. The question inside it is only cut out, for the reader of questions."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import yaml

from config.knowledge import Knowledge, shipped_text
from orchestration.language.grammar.times import clocks, lengths
from orchestration.language.lexicon import Lexicon, expand
from orchestration.language.roles import Role
from orchestration.language.spans import Match, Rules, Span, Spans
from orchestration.language.tagger import Tagger
from orchestration.language.tokens import tidy
from tools.diagnosis.causes import RECOVERY_KINDS
from tools.query.catalogue import Catalogue
from tools.store.dataset import Dataset

_WORDS = yaml.safe_load(shipped_text("commands.yaml"))
_CUES = {cue: {f" {' '.join(words)} " for words in expand(entries)} for cue, entries in _WORDS["cues"].items()}
_ANY_TIME = datetime(2100, 1, 1, tzinfo=UTC)  # lengths and clock times are the same whenever they are said

_before_times: Rules[datetime] = Rules()
_after_times: Rules[datetime] = Rules()


@dataclass(frozen=True)
class Tagged:
    text: str
    spans: Spans

    def typed(self, spans: Sequence[Span]) -> str:
        """As they were typed, without what has been taken from between them."""
        parts, end = [], None
        for span in spans:
            if span.start < 0:
                parts.append(f" {span.words} ")
            elif end is not None and span.start < end <= span.end:  # "it's" is two spans
                parts.append(self.text[end : span.end])
            else:
                gap = self.text[end : span.start] if end is not None and end <= span.start else " "
                parts += [" " if re.search(r"\w", gap) else gap, self.text[span.start : span.end]]
            end = span.end if span.start >= 0 else None
        return " ".join("".join(parts).split()).strip(" ,:;")


def added(words: str, role: Role = "word") -> Span:
    """Words that were not typed."""
    return Span(role, None, -1, -1, words)


def says(spans: Sequence[Span], cue: str) -> bool:
    words = _unquoted(spans)
    return any(phrase in words for phrase in _CUES[cue])


def says_only(spans: Sequence[Span], cue: str) -> bool:
    return _unquoted(spans) in _CUES[cue]


def _unquoted(spans: Sequence[Span]) -> str:
    return f" {' '.join(span.words for span in spans if span.role not in ('text', 'code', 'regex'))} "


def trimmed(spans: Sequence[Span], *roles: Role) -> Spans:
    """Without these roles at either end."""
    kept = [index for index, span in enumerate(spans) if span.role not in roles]
    return list(spans[kept[0] : kept[-1] + 1]) if kept else []


class _NoLogs(Dataset):
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self.catalogue = knowledge, Catalogue(knowledge)

    def types_of(self, names: Collection[str]) -> dict[str, set[str]]:
        return {}

    def names_like(self, *, prefix: str = "", suffix: str = "") -> dict[str, list[str]]:
        return {}

    def has_text(self, text: str) -> bool:
        return False


class CommandTagger:
    def __init__(self, knowledge: Knowledge) -> None:
        phrases = {key: list(entries) for key, entries in _WORDS["phrases"].items()}
        for key, entries in knowledge.vocabulary.phrases.items():
            if key.partition(".")[0] in _WORDS["shared"]:
                phrases.setdefault(key, []).extend(entries)
        vocabulary = knowledge.vocabulary.model_copy(update={"phrases": phrases, "ambiguous": {}})
        self._lexicon = Lexicon(knowledge.model_copy(update={"vocabulary": vocabulary}))
        self.no_logs = _NoLogs(knowledge)

    def tag(self, words: str, data: Dataset | None = None) -> Tagged:
        """Only with `data` are the logs' own names and fields known."""
        text = " ".join(tidy(words).replace("`", "").split())
        spans = Tagger(self._lexicon, data or self.no_logs, text).tag()
        for rules in (_before_times, lengths.rules, clocks.rules, _after_times):
            spans = rules.apply(spans, _ANY_TIME)
        return Tagged(text, spans)


@_before_times.on("in? (zone|offset) times?", "in? (unknown|identifier) times")
def _zone(match: Match, now: datetime) -> Spans | None:
    """One that is not known is kept too, so that it can be refused."""
    if match[-1].role == "times" and match[-1].words != "time":
        return None
    named = match.one("zone", "offset", "unknown", "identifier")
    return match.become("in_zone", named.value if named.role == "zone" else named.words)


@_before_times.on("(?<! half) (article|next) (?= unit (?! and))", "(?<= watch|digest|schedule|hash) one")
def _one(match: Match, now: datetime) -> Spans:
    one = match[0].but(role="number", value=1)
    return [match[0], one] if match.has("next") else [one]


@_before_times.on("(every|rate|or) unit", "(for|in) the unit")
def _one_unit(match: Match, now: datetime) -> Spans:
    return [*match[:-1], match[-1].but(role="number", value=1, words=""), match[-1]]


@_before_times.on("(?<= [^ article any bounds number]) kind (?= (filler|now|stop|courtesy|comma)* $)")
def _recovers(match: Match, now: datetime) -> Spans | None:
    """These are also the names of events."""
    is_a_verb = match[0].value in RECOVERY_KINDS and match[0].words.startswith(("recover", "c", "back", "online"))
    return [match[0].but(role="back")] if is_a_verb and not match[0].words.endswith(("ies", "y")) else None


# To a question the weekend is the last one, so it is kept from the rules for times.
_before_times.rename("timing", "weekend")
_after_times.rename("weekend", "timing")


@_after_times.on("number dash number")
def _military_hours(match: Match, now: datetime) -> Spans | None:
    return _bare_clocks(match, now) if len(match[0].words) == len(match[2].words) == 4 else None


@_after_times.on("point")
def _length(match: Match, now: datetime) -> Spans | None:
    """To a question "2 hours" is the two that have just passed. A command keeps the length."""
    stretch = match[0].value.stretch
    is_a_length = stretch and stretch[1] == now and not match[0].words.startswith(("this", "the", "week"))
    return [match[0].but(role="duration", value=now - stretch[0])] if is_a_length else None


@_after_times.on(
    "(from|between) number (dash|to|and|until) (number|point)",
    "(?<= tonight|tomorrow|weekday|part) number (dash|to|until) number",
    "(?<! month|digest|schedule|watch|hash|manage) number (dash|to|until) point",
    "point (dash|to|until) number",
    "(at|until) number ((and|comma|or)+ at? (number|point))* (?! noun|kind|share|unknown)",
    "(?<= duration) (since|from) number",
)
def _bare_clocks(match: Match, now: datetime) -> Spans:
    def as_clock(span: Span) -> Span:
        is_whole = span.role == "number" and isinstance(span.value, int)
        written = span.but(role="written_clock") if span.words.isdecimal() else span
        return (clocks.clock_time(Match([written]), now) or [span])[0] if is_whole else span

    return list(map(as_clock, match))
