"""Conditions on fields and labels that have no comparison: "no RequestId", "the standby", "Arris"."""

import re

from config.knowledge import MODEM
from orchestration.language.column_names import ColumnValue, names_of
from orchestration.language.grammar.amounts import COMPARISON_OF_ROLE, compared
from orchestration.language.grammar.comparisons import ONE_WORD, as_condition, beside_zero
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import Choice, Problem, quoted, reworded
from orchestration.language.spans import Match, Rules, Spans, having
from tools.query.keys import EVENT_ID, FIELD, LABEL, is_of_line
from tools.query.model import Compare, Is, Matches, Not, Present, column_of

rules: Rules[Surroundings] = Rules()


@rules.on("column (hash|stop|is)? (event_id|identifier)")
def _event_id(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(role="code_word", value=None), *match[1:]] if match[0].value == EVENT_ID else None


@rules.on("(compare|over|under) dash? number (level_word|of|on|the|in)* column")
def _number_before_its_column(match: Match, around: Surroundings) -> Spans | None:
    """ "below 27 dB SNR". "More than 100 uncorrectables" is a total instead."""
    column = around.data.catalogue[match[-1].value]
    if not (column.spec and column.spec.usual == "mean"):
        return None
    number = match.value("number") * (-1 if match.has("dash") else 1)
    return match.become(
        "trait", Compare(column.key, compared(match[0].value or COMPARISON_OF_ROLE[match[0].role], number))
    )


@rules.on("number value")
def _house_that_is_not_there(match: Match, around: Surroundings) -> Spans | None:
    """Without this, "999 Alder St" would be the whole street."""
    columns = (around.data.catalogue[key] for key in match[1].value.by_column)
    if not any(column.stands_for_modem for column in columns) or match[0].end + 1 != match[1].start:
        return None
    message = f"No modem in the inventory is at {quoted(around.question[match[0].start : match[1].end])}."
    street = Choice(
        label=f"all of {match[1].words}", question=reworded(around.question, match[0].start, match[0].end, "")
    )
    return match.become("unseen", Problem(status="not_found", message=message, choices=[street]))


@rules.on("value column?")
def _bare_value(match: Match, around: Surroundings) -> Spans:
    """ "Arris", "business tier"."""
    said, catalogue = match[0], around.data.catalogue
    value: ColumnValue = said.value
    named = match.value("column") in value.by_column
    keys = [match.value("column")] if named else list(value.by_column)
    keys = [key for key in keys if key.startswith(LABEL)] or keys
    if len(keys) > 1 and any(key.startswith(LABEL) for key in keys):
        meanings = tuple(f'{catalogue[key].label} "{value.by_column[key][0]}"' for key in keys[:3])
        return [said.but(role="ambiguous", value=meanings), *match[1:]]
    found = Is(keys[0], value.by_column[keys[0]]) if len(keys) == 1 else Matches(value.by_column[keys[0]][0])
    condition = as_condition(said.but(end=match[-1].end) if named else said, found, keys[0], around)
    return condition + ([] if named else match[1:])


@rules.on("trait (?= noun stop? identifier)")
def _node_by_its_street(match: Match, around: Surroundings) -> Spans | None:
    """In "the Alder St node NORTH1" the street only describes the node."""
    key = column_of(match[0].value)
    is_a_node = re.match(r"(?i) (?:node|rpd)\b", around.question[match[0].end :])
    return [] if key and around.data.catalogue[key].is_address and is_a_node else None


@rules.on(
    "trait (?= has|with|that|which|who|is|kind|not|filler|on)",
    "(count|which|show|rank|share|has|is|of|by|compare|over|under) (the|all|number|trait|speaker)* trait "
    "(?! (trait|or|and|comma|versus)* noun)",
)
def _the_hitrons(match: Match, around: Surroundings) -> Spans | None:
    said = match[-1]
    modems = said.but(role="noun", value=MODEM, start=said.end)
    return [*match[:-1], said.but(plural=False), modems] if said.plural else None


@rules.on("is (that|it|identifier) on? article trait (lines|column|noun)? (or article? trait (lines|column|noun)?)?")
def _a_business_line(match: Match, around: Surroundings) -> Spans:
    """In "is that a business line or a residential one?" the noun is only another word for the modem."""
    named = match[1].but(role="it") if match[1].role == "that" else match[1]
    return [match[0], named, *having(match, "article", "trait", "or")]


rules.on("(?<= the|it|possessive) presence (?= column)")(
    lambda match, _: [match[0].but(role="now", value=None, words="current")] if match[0].words == "present" else None
)


rules.on("(?<= column) presence (?= on|in|at)")(  # "vendors present on X"
    lambda match, _: [] if match[0].words == "present" else None
)
rules.on("(?<= has|with) unknown (?= state)")(  # "which nodes have nobody offline?"
    lambda match, _: (
        [match[0].but(role="not", value=None), match[0].but(role="noun", value=MODEM, plural=True)]
        if match[0].words == "nobody"
        else None
    )
)


@rules.on("nonzero column")
def _nonzero(match: Match, around: Surroundings) -> Spans:
    key = match[1].value
    return as_condition(match.become("column")[0], Compare(key, beside_zero(match[0])), key, around)


@rules.on("(?<= noun|identifier|who|that) chatter (?= event|trait|kind|faults)")
def _report_as_verb(match: Match, around: Surroundings) -> Spans | None:
    return match.become("has") if match[0].words.startswith("report") else None


@rules.on("(column|trait) level_word? (unknown|wired)")
def _its_own_direction(match: Match, around: Surroundings) -> Spans | None:
    """ "SNR upstream", "receiving above 3 dBmV downstream"."""
    key = match[0].value if match[0].role == "column" else column_of(match[0].value)
    return match[:1] if key and around.data.catalogue[key].label.startswith(f"{match[-1].words} ") else None


rules.on("(?<= event|kind|faults|severity|column) chatter")(
    lambda match, _: match.become("logs") if match[0].words in ("calls", "reports", "notifications") else None
)
rules.rename("by", "(?<= column|noun|attribute|unit) times (?= column|noun|attribute)")  # "Logger x severity"


@rules.on("(?<= rank|count) trait (?= stop|comma|on|in|is|$)")
def _the_most_arris(match: Match, around: Surroundings) -> Spans | None:
    is_a_label = (column_of(match[0].value) or "").startswith(LABEL)
    return [match[0], match[0].but(role="noun", value=MODEM, start=match[0].end, plural=True)] if is_a_label else None


@rules.on("(?<! by|per|which|rank|aggregate|and) column (?= logs|lines)")
def _lines_that_have_it(match: Match, around: Surroundings) -> Spans | None:
    """ "CM-STATUS reports" are lines, and not the codes in them."""
    is_a_modifier = match[0].value.startswith(FIELD) and not match[0].plural
    return [match[0].but(role="event", value=Present(match[0].value))] if is_a_modifier else None


@rules.on("(?<= count lines|count logs) (speaker has)? with column (?! count|split)")
def _lines_with_it(match: Match, around: Surroundings) -> Spans | None:
    """A count has no columns to show."""
    key = match[-1].value
    is_a_name = key.startswith(FIELD) and not around.data.catalogue[key].is_amount
    return [*match[:-1], match[-1].but(role="event", value=Present(key))] if is_a_name else None


rules.on("(?<= switch) the? (column for|diagnose) (?= event)")(  # "swap the Reason for ..."
    lambda match, _: [] if match[-1].words.endswith("for") else None
)


@rules.on("(?<= that|same) unknown")
def _that_version(match: Match, around: Surroundings) -> Spans | None:
    firmware = names_of(around.data.catalogue).column("firmware")
    is_meant = firmware and match[0].words in ("version", "release", "build")
    return match.become("column", firmware.key) if firmware and is_meant else None


@rules.on(
    "presence (or presence)? article? (column|noun)",
    "(with|has|not) (article|any|not)? column (?! count|split|for|all_time)",
)
def _has_a_value(match: Match, around: Surroundings) -> Spans | None:
    """ "missing RequestId", "with a UcId", "no address"."""
    named = match[-1]
    field = named.role == "noun" and names_of(around.data.catalogue).field_named(named.words)
    key = field.key if field else named.value if named.role == "column" else None
    is_wanted_as_a_column = match[0].role != "presence" and len(match) == 2 and match[0].role != "not"
    if (
        not key
        or not (is_of_line(key) or key.startswith(LABEL))
        or is_wanted_as_a_column
        or around.data.catalogue[key].is_amount
    ):
        return None
    present = Present(key)
    is_missing = match.value("presence") == "missing" or match.has("not")
    return as_condition(match.become("column")[0], Not(present) if is_missing else present, key, around)


@rules.on("(unknown|identifier) (equals|except) [^ stop comma]")
def _no_such_field(match: Match, around: Surroundings) -> Spans | None:
    found = ONE_WORD.match(around.question, match[-1].start)
    is_compared = match[1].role == "equals" or match[1].words == "!="
    if not is_compared or not found or (match[0].role == "identifier" and match[0].value.seen_as):
        return None
    return [match[0].but(role="unknown", value="field", end=max(found.end(), match[-1].end))]


rules.rename("unknown", "presence|nonzero")
