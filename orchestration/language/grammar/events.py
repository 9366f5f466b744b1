"""Kinds, severities and quoted text, each reduced to an `event` that holds a predicate."""

import re

from config.knowledge import Severity
from orchestration.language.column_names import names_of
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.quotations import SEARCH_WORDS
from orchestration.language.spans import Match, Rules, Span, Spans, having
from tools.query.keys import EVENT_ID, KIND, SEVERITY
from tools.query.model import Is, Matches, Predicate
from tools.severity import LEVELS, or_milder, or_worse

rules: Rules[Surroundings] = Rules()


@rules.on("(ambiguous|failing|faults) of? kind")
def _kind_after_its_noun(match: Match, around: Surroundings) -> Spans | None:
    """ "timeout T4", "failures of DHCP"."""
    is_noun = match[0].role != "ambiguous" or match[0].words.startswith("time")
    is_fault = around.knowledge.kinds[match[-1].value].fault
    return match.become("kind", match[-1].value, plural=match[0].plural) if is_noun and is_fault else None


@rules.on("kind (failing|faults|severity|ambiguous|drop)+")
def _kind_with_suffix(match: Match, around: Surroundings) -> Spans | None:
    """ "T3 errors" and "DHCP failures" are that kind, and nothing more."""
    if not around.knowledge.kinds[match[0].value].fault:
        return None
    phrase = Match(match[:1])
    for span in match[1:]:
        if phrase[-1].plural or (span.role == "severity" and span.value != "error"):
            break
        phrase.append(span)
    return [*phrase.become("kind", match[0].value, plural=phrase[-1].plural), *match[len(phrase) :]]


@rules.on(
    "(?<! which|count|per|by|rank|split) (of|at|with)? noun (is|of|stop|as)? (?= severity|kind|compare|worse_than)",
    "(?<= severity|or_more) noun (?! split|count)",
)
def _attribute_label(match: Match, around: Surroundings) -> Spans | None:
    """ "severity=critical", "warning level"."""
    return [] if match.value("noun") in ("kind", "severity") else None


@rules.on("(?<= kind|faults|identifier) or_more (?= kind|severity|identifier)")
def _plus(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(role="and"), match[0].but(role="combined")] if match[0].words == "+" else None


@rules.on(
    "(compare|worse_than|over)? severity (logs|lines)? (comma|stop)? (or_more|or_fewer)",
    "(compare|worse_than)? severity",
)
def _severity(match: Match, around: Surroundings) -> Spans:
    level: Severity = match.value("severity")
    comparison = "more_than" if match.has("worse_than") else match.value("compare")
    if match.has("or_fewer") or comparison in ("at_most", "fewer_than"):
        levels = or_milder(level)
    elif comparison != "exactly" and (comparison or match.has("or_more") or level in ("error", "critical")):
        levels = or_worse(level)
    else:
        levels = (level,)
    if comparison in ("more_than", "fewer_than"):
        levels = tuple(other for other in levels if other != level) or LEVELS[:1]
    event = match.become("event", Is(SEVERITY, levels), plural=match.one("severity").plural)
    return event + having(match, "logs", "lines")


@rules.on("kind|faults")
def _kinds(match: Match, around: Surroundings) -> Spans:
    kinds = (match[0].value,) if match.has("kind") else around.knowledge.fault_kinds
    return [match[0].but(role="event", value=Is(KIND, kinds))]


@rules.on("event_id")
def _event_id(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="event", value=Is(EVENT_ID, (str(match[0].value),)))]


@rules.on("^ [^ logs lines count define correction]* text [^ logs lines count define correction]* $")
def _somebodys_words(match: Match, around: Surroundings) -> Spans:
    """With no word for a search, a quoted phrase that no line has is what someone said."""

    def is_talk(span: Span) -> bool:
        is_a_phrase = (
            span.role == "text" and " " in span.value and not SEARCH_WORDS.search(around.question, 0, span.start)
        )
        return is_a_phrase and not around.data.has_text(span.value)

    return [span.but(role="chatter", value=None) if is_talk(span) else span for span in match]


@rules.on(
    "(containing|search) (the|search|logs|lines|for|in|with|stop|is|containing)* (text|regex)",
    "(text|regex) (search|containing)?",
)
def _text(match: Match, around: Surroundings) -> Spans:
    said = match.one("text", "regex")
    request = [match[0].but(role="show")] if match[0] is not said and match[0].value == "request" else []
    is_regex = said.role == "regex" or "regex" in match.values("containing")
    is_regex |= bool(request) and match[0].words.startswith("grep") and ".*" in said.value
    found = Matches(said.value, is_regex=True) if is_regex else _field_or_text(said.value, around)
    return [*request, *having(match, "logs", "lines"), said.but(role="event", value=found)]


def _field_or_text(text: str, around: Surroundings) -> Predicate:
    """A JSON body doesn't spell a field as `Function=CmDsa`, so searching for that text would find nothing."""
    pair = re.fullmatch(r"([\w.-]+) ?= ?(\S+)", text)
    column = pair and names_of(around.data.catalogue).field_named(pair[1])
    stored = [value for value in column.values if value.lower() == pair[2].lower()] if pair and column else []
    return Is(column.key, tuple(stored)) if column and stored else Matches(text)
