"""The outputs that show things: log lines and lists, and what is meant when no form is stated."""

from itertools import takewhile
from typing import Literal

from config.knowledge import MODEM, MODEM_IP
from orchestration.language.compose.clues import INTENTS, Clues, counted_column, list_of
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, having
from tools.query.keys import FIELD, LABEL, RAW, READING, TIME, is_entity
from tools.query.model import INCIDENTS, Aggregate, Count, Diagnosis, Distinct, Form, Query, Select, column_of, form_of
from tools.query.values import DEFAULT_ROWS, MAX_ROWS

SAMPLE_LINES, _MORE_ROWS = 5, 20
_SUMMARIES = (Diagnosis.CARD, Diagnosis.DIGEST, Diagnosis.WEEKLY_REPORT, Diagnosis.FIELDS, Diagnosis.OVERVIEW)
_ADDING: tuple[Role, ...] = ("with", "add", "also", "beside")
_WHETHER_ANY = Pattern("^ and? (is? any event|has (it|row|identifier) (has|any|article)* event)")


_ALL_OF_THEM = Pattern("^ and? show? speaker? all the? noun $")
_A_SAMPLE = Select(measure=Count(), limit=SAMPLE_LINES)


def listing(clues: Clues) -> Query:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    asked, logs = nouns.led_by("which"), sentence.first("logs", "lines")
    if sentence.asks_which_label:
        return list_of(MODEM, *sentence.labels)
    if clues.tally.unit == INCIDENTS and sentence.has("who"):
        return list_of(MODEM)
    is_first_of = sentence.has("latest", "earliest") and sentence.has("event") and nouns.get(asked or -1) == MODEM
    if (asked is None or is_first_of) and sentence.has("when", "latest", "earliest"):
        nouns.take(asked)
        return _in_time_order(clues)
    only_narrows = sentence.labels and set(nouns.values()) == {MODEM} and not sentence.has(*INTENTS, "switch")
    if base and only_narrows and not sentence.has("event", "logs", "lines"):  # "business subs only"
        nouns.take(min(nouns))
        return base
    if RAW in nouns.values():
        return base if isinstance(base, Select) and base.form is Form.LINES else Select()
    only_adds_columns = form_of(base) in (Form.LINES, Form.LIST, Form.RANKING) and sentence.role(0) in _ADDING
    if isinstance(base, Select) and only_adds_columns and nouns and nouns.beside(base) == list(nouns):
        return base
    if asked is not None or logs is None or sentence.led_by(logs, "event") not in ("show", "which"):
        head = nouns.head() if asked is None else asked
        is_a_length = (
            asked is None
            and head is not None
            and head in nouns
            and sentence.role(head - 1) in ("article", "the")
            and nouns[head].startswith(TIME)
        )
        if subject := nouns.take(None if is_a_length else head):
            return _of(subject, clues)
        if sentence.has("who"):
            return list_of(MODEM)
    only_names_events = (
        base
        and sentence.items("event")
        and not sentence.has("show", "which")
        and not (sentence.has("lines") and not sentence.has("only", "except", "drop", "narrow"))
        and not sentence.says("logs", "log", "logs")
    )  # "and T4 events?"
    if logs is not None and not only_names_events:
        is_a_tally = "subject" in sentence.values("switch") or (
            sentence.has("switch") and not sentence.has(*_beyond_a_wish(sentence), "event", "identifier")
        )
        if isinstance(base, Select) and base.measure and is_a_tally:
            return base.but(measure=clues.tally)  # "not modems, lines"
        return Select(
            limit=base.limit
            if isinstance(base, Select) and base.form is Form.LINES and not base.before + base.after
            else None
        )
    address = next((column for column in clues.catalogue.labels if "address" in column.aliases), None)
    is_of_a_home = "address" in sentence.values("where") or sentence.says(
        "wired", "live", "lives", "living", "located", "installed"
    )
    is_of_a_home |= any(span.words.endswith(("house", "home")) for span in having(sentence.spans, "it"))
    if address and sentence.has("where") and is_of_a_home:
        return list_of(MODEM, address.key, "rpd")
    if subject := _implied_relation(clues):
        return list_of(subject)
    return _unstated(clues)


def _beyond_a_wish(sentence: Sentence) -> list[Role]:
    """ "I need" asks for no form of answer, where "show" does."""
    only_wishes = all("wish" in verb.uses and " " not in verb.words for verb in having(sentence.spans, "show"))
    return [role for role in INTENTS if role != "show" or not only_wishes]


def _of(subject: str, clues: Clues) -> Query:
    sentence, base = clues.sentence, clues.base
    if (
        isinstance(base, Select)
        and base.is_ranked
        and base.group_by == (subject,)
        and _ALL_OF_THEM.search(sentence.spans)
    ):
        return base.but(is_ranked=False, limit=None)
    is_of_one_line = isinstance(base, Select) and base.form is Form.LINES and base.limit == 1 and subject == MODEM
    if (
        base
        and is_of_one_line
        and not sentence.spans[sentence.first("noun") or 0].plural
        and not sentence.items("event", "time")
    ):
        return base  # "which modem was it?"
    is_an_amount = clues.catalogue[subject].is_amount and subject.startswith(FIELD)
    if base and isinstance(base.measure, Aggregate) and is_an_amount and not sentence.has(*INTENTS):
        return base.but(measure=base.measure.but(column=subject))  # after one field's sum, another's
    is_an_extreme = base and isinstance(base.measure, Aggregate) and base.measure.function in ("min", "max")
    if (
        base
        and is_an_extreme
        and form_of(base) is Form.NUMBER
        and is_entity(subject)
        and not sentence.has("event", "it")
    ):
        order = "ascending" if getattr(base.measure, "function", "") == "min" else "descending"
        return base.but(group_by=(subject,), is_ranked=True, limit=1, order=order)  # "which modem is that?"
    intents = (role for role in INTENTS if role != "show" or not sentence.has("as"))  # "I need that as modems"
    if base and sentence.has("switch", "and") and not sentence.has(*intents, "it", "those", "row"):  # "and nodes?"
        recounts = "subject" in sentence.values("switch") and subject == MODEM != base.subject
        is_of_events = isinstance(base.measure, Count) and (not base.group_by or recounts)
        if isinstance(base, Select) and (is_of_events or (isinstance(base.measure, Distinct) and not base.group_by)):
            is_counted = sentence.has("switch") or not is_of_events
            return (
                base.but(measure=Distinct(subject), limit=base.limit if base.group_by else None)
                if is_counted
                else list_of(subject)
            )
        if base.group_by and not (isinstance(base, Select) and base.columns):
            return base.but(group_by=(subject,))
    types = clues.knowledge.entities
    is_of_named_modems = any(not types[name].is_place for name in clues.scope_types) and not (
        sentence.has("those") and sentence.spans[sentence.first("noun") or 0].plural and sentence.has("which")
    )
    column = clues.catalogue[subject]
    if subject.startswith((LABEL, READING)) and (is_of_named_modems or column.stands_for_modem or column.is_amount):
        return list_of(MODEM, subject)
    return list_of(subject)


def lines_around(clues: Clues) -> Select:
    sentence, base = clues.sentence, clues.base
    [sides] = sentence.values("context")
    was_in_order = base and not sentence.has("event", "latest") and base.order == "ascending"
    order: Literal["ascending", "descending"] = (
        "ascending" if sentence.has("earliest") or was_in_order else "descending"
    )
    if not sentence.has("latest", "earliest"):
        sentence.remarks.append(f"If several lines match, this is around the {'first' if was_in_order else 'latest'}.")
    return Select(limit=1, order=order, before=sides.before, after=sides.after)


def _in_time_order(clues: Clues) -> Select:
    sentence = clues.sentence
    wanted = takewhile(lambda span: span.role not in ("except", "ordering", "where"), sentence.spans)
    is_plural = any(span.plural for span in having(list(wanted), "event", "logs", "lines"))
    is_one = sentence.has("latest", "earliest") and (not is_plural or sentence.has("when"))
    is_of_an_id = any(_is_an_id(item, clues) for item in sentence.wanted("event")) and not sentence.has("latest")
    return Select(
        limit=1 if is_one or (is_of_an_id and sentence.has("when")) else None,
        order="ascending" if sentence.has("earliest") or is_of_an_id else "descending",
    )


def _is_an_id(item: Item, clues: Clues) -> bool:
    """A request's lines are read from the first."""
    column = clues.catalogue[(item.span.value and column_of(item.span.value)) or RAW]
    return column.key.startswith(FIELD) and column.has_an_id and column.type == "name"


def _implied_relation(clues: Clues) -> str | None:
    """ "where is X?", "what is behind X?", "is X on Y?"."""
    sentence, types = clues.sentence, clues.knowledge.entities
    levels = {name: types[name].level or 0 for name in clues.scope_types}
    if not levels or sentence.items("event", "time") or sentence.has("everything"):
        return None
    lowest, highest = min(levels, key=levels.__getitem__), max(levels, key=levels.__getitem__)
    if lowest != highest and sentence.role(0) in ("is", "has"):
        return highest
    if sentence.has("behind") and levels[lowest] <= 0:
        return "cpe_mac" if lowest in (MODEM, MODEM_IP) else MODEM
    if sentence.has("where"):
        return next((name for name, entity in types.items() if (entity.level or 0) > max(levels[lowest], 0)), None)
    asks_what_is = sentence.has("which") and sentence.has("is", "wired") and sentence.has("identifier")
    return MODEM if asks_what_is and levels[lowest] else None


def _unstated(clues: Clues) -> Query:
    sentence = clues.sentence
    events, asking = sentence.items("event"), sentence.first("which", "which_one")
    is_of_things = events and (sentence.has("which_one") or clues.is_predicate(asking or 0, events[0].index))
    if asking is not None and (
        is_of_things or ((sentence.labels or sentence.states or sentence.has("one")) and not events)
    ):
        return list_of(clues.earlier_things)
    is_shown = sentence.has("show", "which", "which_one", "where", "everything", "export")
    if sentence.states and not events and not (isinstance(clues.base, Select) and clues.base.subject):
        return list_of(MODEM)
    if clues.base:
        return _inherited(clues, clues.base, is_shown)
    if events and all(_is_an_id(item, clues) for item in events):
        return Select(order="ascending")
    if (sentence.labels or sentence.states) and not events:
        return list_of(MODEM)
    return Select() if is_shown or not events else _A_SAMPLE


def _inherited(clues: Clues, output: Query, is_shown: bool) -> Query:
    sentence = clues.sentence
    if sentence.has("more") and form_of(output) is Form.NUMBER and output.limit:
        output = output.but(measure=None)
    form = form_of(output)
    if sentence.has("more") and form in (Form.LINES, Form.RANKING, Diagnosis.TREND):
        return output.but(limit=min(MAX_ROWS, (output.limit or DEFAULT_ROWS) + _MORE_ROWS))
    is_of_a_level = getattr(output.measure, "column", "").startswith(READING) and not sentence.has("those", "only")
    leaves_a_summary = (form in _SUMMARIES or is_of_a_level) and sentence.wanted("event") and not is_shown
    if leaves_a_summary or (_WHETHER_ANY.search(sentence.spans) and form is not Form.LINES):
        return _A_SAMPLE
    if form is Form.NUMBER and [span.role for span in sentence.spans if span.role != "speaker"] == ["show", "number"]:
        return output if counted_column(output) else Select()
    if _opens_a_row(clues, output):
        counted = counted_column(output) if form is Form.TABLE else MODEM
        return list_of(counted) if counted else Select()
    only_edits = sentence.has("only", "switch", "same", "narrow", "add", "except", "number", "undo", "all_time")
    only_edits |= sentence.says("which", "what") and sentence.has("is") and sentence.has("that", "it")  # "what was it?"
    only_edits &= not (form is Form.LIST and sentence.has("show") and sentence.has("it") and sentence.has("event"))
    if not is_shown or (only_edits and not (sentence.has("those") and form is Form.NUMBER)):
        return output
    describes_entities = sentence.has("those") and clues.earlier_entity and sentence.has("with", "that")
    if (sentence.items("event") or sentence.has("everything")) and not describes_entities:
        return Select()
    if (
        form is Form.TABLE
        and isinstance(output.measure, Count)
        and sentence.has("those", "trait", "possessive")
        and output.unit != INCIDENTS
    ):
        return Select()
    if form is Form.NUMBER or (form is Form.TABLE and counted_column(output) in sentence.values("those") - {None}):
        return list_of(counted) if (counted := counted_column(output)) else Select()
    return output.but(limit=MAX_ROWS) if sentence.has("all") else output


def _opens_a_row(clues: Clues, table: Query) -> bool:
    """After figures by node, "list the NORTH1 ones" asks for what is behind that row."""
    sentence = clues.sentence
    names_a_row = any(table.subject in item.span.value.seen_as for item in sentence.items("identifier"))
    is_a_tally = (
        form_of(table) is Form.TABLE and isinstance(table.measure, Count | Distinct) and table.unit != INCIDENTS
    )
    is_of_places = form_of(table) is Form.LIST and table.subject != MODEM and not table.lines
    return bool(names_a_row and sentence.says_ones and sentence.has("which", "show") and (is_a_tally or is_of_places))
