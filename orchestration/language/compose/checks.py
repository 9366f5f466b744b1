"""Questions that compose into a Query, but not into the one that they mean."""

from datetime import timedelta

from config.knowledge import MODEM, Knowledge
from orchestration.language.compose.clues import counted_column, lists_things
from orchestration.language.compose.readings import is_of_readings
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.problems import unclear
from orchestration.language.spans import Pattern, having
from tools.query.keys import END, KIND, SINCE, START, STATE, TIME, is_entity, is_reading
from tools.query.model import (
    LINES,
    Count,
    Diagnosis,
    Form,
    Not,
    Per,
    Query,
    Select,
    column_of,
    form_of,
    is_over_incidents,
    is_scope,
    is_topology,
    leaves,
    values_of,
)

_ENDS = ("highest", "lowest", "most", "fewest", "least", "biggest", "smallest")
_WHAT_OF_IT = "I can't tell what you would like to know about that. Can you say it another way?"
_EVERY_MODEM = Pattern("(has|with|where|is) all (single|it|those|the)* noun is? (trait|event)")


def check_answerable(query: Query, sentence: Sentence, base: Query | None, knowledge: Knowledge) -> None:
    is_paired = any(
        "event" in item.between and {"and", "or"} & set(item.between) for item in sentence.wanted("identifier")
    )
    if is_paired and len(sentence.items("event")) > 1:
        raise unclear("That asks about different events in different places. Can you ask about each in turn?")
    only = query.scopes[0] if len(query.where) == 1 == len(query.scopes) else None
    is_only_echoed = only and only.column == query.subject and isinstance(query, Select) and not query.columns
    asks_for_its_mac = any("mac" in noun.words for noun in having(sentence.spans, "noun")) and not sentence.has(
        "identifier"
    )
    is_found_by_a_part = any(item.span.value.via or item.span.value.is_partial for item in sentence.items("identifier"))
    is_found_by_a_part &= "inspect" not in sentence.values("show")  # "check the modem"
    if (
        only
        and is_only_echoed
        and is_topology(query)
        and not (only.excluded or only.from_last_answer or is_found_by_a_part or asks_for_its_mac)
    ):
        raise unclear(f"What would you like to know about {knowledge.entities[only.column].label} `{only.values[0]}`?")
    if sentence.has_threshold and not lists_things(query) and any(column.startswith(TIME) for column in query.group_by):
        raise unclear(
            "I can apply a threshold to a whole period, but not to each hour or day of it. Which period do you mean?"
        )
    is_of_several = sentence.has_threshold or (len(sentence.items("event")) > 1 and sentence.says("in", "within"))
    if is_of_several and any(_is_any_such_stretch(item, sentence) for item in sentence.items("time")):
        raise unclear(
            "I can't look for bursts within any such stretch. If you mean the latest one, say “in the last …”."
        )
    is_split_unasked = query.group_by and not sentence.has("by", "per", "split", "rank")
    if is_split_unasked and sentence.has("count") and sentence.has("sorted"):
        raise unclear("Do you want one number, or a table? Ask again with “how many” alone, or with “by”.")
    if (counted_column(query) or "").startswith(TIME) and not (query.lines or query.having):
        raise unclear("Which events should those be counted by? Try “how many days had T4s?”.")
    if (
        sentence.has("when")
        and form_of(query) is Form.LINES
        and not (query.lines or sentence.has("logs", "lines", "latest", "earliest"))
    ):
        raise unclear("When what happened? Name an event, as in “when was the last T4?”, or an outage.")
    if (is_over_incidents(query) or form_of(query) is Diagnosis.INCIDENTS) and STATE in map(column_of, query.where):
        raise unclear("I can't tell whether that is about an incident or about the modems' state now. Which is it?")
    _check_is_one_figure(sentence)
    if any(sentence.role(index + 1) in ("comma", "") for index in sentence.places("by")) and not sentence.has(
        "affected"
    ):
        raise unclear("By what? Try “by RPD”, “by kind” or “by day”.")
    other = sentence.first("other")
    leaves_out = any(isinstance(p, Not) or getattr(p, "excluded", False) for p in query.where)
    if other is not None and sentence.role(other - 1) == "the" and not leaves_out:
        raise unclear("Other than which? Can you name it?")
    if any(getattr(leaf, "per", "").startswith(TIME) for leaf in leaves(*query.having)) and is_over_incidents(query):
        raise unclear("I can't pick days or hours by their incidents. Try “incidents by day”.")
    if isinstance(query, Select):
        _check_is_of_use(query, sentence)
    _check_was_asked_for(query, sentence, base)
    tallied = (*query.group_by, counted_column(query)) if form_of(query) in (Form.RANKING, Form.TABLE) else ()
    for entity in filter(None, (knowledge.entities.get(name or "") for name in tallied)):
        if entity.is_behind_modem and values_of(KIND, query.lines):
            raise unclear(f"Events are logged for modems, not for {entity.plural}. Ask about modems first.")


def _check_is_one_figure(sentence: Sentence) -> None:
    """ "The highest and the lowest", "the count and the MTTR"."""
    ends = {span.value == "fewest" for span in having(sentence.spans, "rank") if span.words in _ENDS}
    mosts = [span for span in having(sentence.spans, "rank") if span.words == "most" or span.value == "worst"]
    if (
        len(ends) > 1
        or len(mosts) > len({span.words for span in mosts})
        or len(sentence.values("aggregate")) > 1
        or (sentence.has("mttr") and sentence.has("count"))
    ):
        raise unclear("That is two questions in one. Can you ask them one at a time?")


def _check_is_of_use(query: Select, sentence: Sentence) -> None:
    """Nobody asks what they have just said themselves, so such a reading is a misreading."""
    subject = query.subject if query.form in (Form.LIST, Form.NUMBER) and not query.columns else None
    is_given = subject not in (None, STATE) and len(values_of(subject or "", query.where)) == 1
    if is_entity(subject):  # "has anyone rebooted X?" is a fair question
        is_given &= query.form is Form.LIST and bool(query.lines)
        is_given &= not sentence.has("those", "who")
    is_yes_or_no = sentence.role(0) in ("is", "has") and not sentence.has("comma", "which", "count")
    tests_nothing = all(map(is_scope, query.where)) and not (query.columns or sentence.has("identifier"))
    ranks_one = query.is_ranked and len(values_of(query.group_by[-1], query.where)) == 1 and not sentence.has("those")
    if is_given or ranks_one or (is_yes_or_no and tests_nothing and query.form is Form.LIST):
        raise unclear(_WHAT_OF_IT)
    if any(
        noun.value in query.group_by and "amount" in noun.uses and is_reading(noun.value)
        for noun in having(sentence.spans, "noun")
    ):
        raise unclear("I can list, rank or average a level, but not split by it. Try “SNR by node”.")
    names_many = sentence.has("all", "per", "everywhere") or any(noun.plural for noun in having(sentence.spans, "noun"))
    if query.form is Form.LIST and query.subject in (START, END) and not (query.where or names_many):
        raise unclear("Of which incident? Try “when did the last outage start?”.")
    if query.form is Form.LIST and query.columns and not (query.where or names_many):
        raise unclear("For which modem? Name it by its MAC, IP, account or address.")
    if query.subject not in (MODEM, None) and _EVERY_MODEM.search(sentence.spans) and not query.having:
        raise unclear("I can find those where any modem is so, but not where all are. Try “offline modems by node”.")


def _check_was_asked_for(query: Query, sentence: Sentence, base: Query | None) -> None:
    """With no word for a form, the composer falls back on lines, events or modems. That must not answer a question."""
    is_of_lines = (
        sentence.has("event", "logs", "lines")
        or sentence.says("affected", "logged")
        or any(s.words != "anything" for s in having(sentence.spans, "everything"))
    )
    if not isinstance(query, Select) or is_of_lines or query.lines:
        return
    if sentence.has("lasting") and SINCE in query.columns and query.windows:
        raise unclear("I can say since when a modem has been in its state, but not add up its time offline.")
    if sentence.states and query.measure in (Count(), Count(LINES)):
        raise unclear("I can count the modems that are or were so, but not how often. Try “how many outages on X?”.")
    tallies_all = query.measure == Count() and not query.is_ranked and all(map(is_entity, query.group_by))
    tallies_all |= isinstance(query.measure, Per) and query.measure.of == Count() and not base
    if tallies_all and not query.having and not (base and (base.measure == Count() or form_of(base) is Form.LINES)):
        raise unclear("What should I count: events, faults or modems? Ask again with one of them.")
    is_a_question = sentence.has("which", "is", "has", "any", "where", "who") or sentence.says("everything", "anything")
    is_a_question |= not base and "?" in sentence.text and not sentence.has("show")
    is_a_question &= not sentence.has("export", "those") or bool(query.scopes and sentence.has("identifier"))
    is_a_question &= not is_over_incidents(query)
    only_names = query.form is Form.LINES and not (query.columns or sentence.has("latest", "earliest", "context"))
    lists_for_a_period = query.form is Form.LIST and query.windows and not (query.having or is_of_readings(query))
    lists_for_a_period = lists_for_a_period and not sentence.has("noun", "who", "which_one", "those", "affected")
    if (sentence.states and query.form is Form.LINES and not query.columns) or (
        is_a_question and (only_names or (lists_for_a_period and sentence.labels))
    ):
        raise unclear(_WHAT_OF_IT)


def _is_any_such_stretch(time: Item, sentence: Sentence) -> bool:
    """ "5 T3s in 10 minutes", as against "in the last 10 minutes" or "in 24h"."""
    stretch = time.span.value.first.stretch
    is_bare = sentence.role(time.index - 1) == "in" and not time.span.words.startswith(("last", "past", "prev", "this"))
    return bool(is_bare and stretch and stretch[1] - stretch[0] < timedelta(hours=12))
