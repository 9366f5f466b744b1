"""The headline of log lines, or of a count of them."""

from datetime import datetime

from config.knowledge import MODEM
from orchestration.report.figures import among_those, is_of_one_modem, name_of
from orchestration.report.phrases import counted, moment
from orchestration.report.wording import Wording
from tools.analysis.result import Result
from tools.query.keys import EVENT_ID, KIND
from tools.query.model import EVENTS, LINES, Form, Select, values_of
from tools.query.values import ResultRow


def lines_headline(query: Select, result: Result, words: Wording) -> str:
    if not (line := singled_out(query, result)):
        return _tally(query, result, words)
    end, one = "first" if query.order == "ascending" else "last", words.events(query.lines, 1)
    which = f"the {end} {one}{words.where(query.among)}{among_those(query, words)}{',' * bool(query.having)}"
    which += " in that period" * bool(query.windows)
    when = "has no usable time"
    if line["time"]:
        when = f"was on {moment(datetime.fromisoformat(str(line['time'])), query.zone)}"
    if line[MODEM] and not is_of_one_modem(query):
        when += f", from {name_of(MODEM, line[MODEM], words)}"
    if query.before or query.after:
        return f"{which} {when}. {_around(result.rows, line)}"
    rest = "It is the only such line" if result.total == 1 else f"There are {result.total:,} such lines"
    return f"{which} {when}. {rest}"


def singled_out(query: Select, result: Result) -> ResultRow | None:
    """The one line that was asked for, alone or with those around it."""
    if query.before or query.after:
        return next((row for row in result.rows if row["marked"]), None)
    return result.rows[0] if query.form is Form.LINES and query.limit == 1 and result.rows else None


def _around(rows: list[ResultRow], line: ResultRow) -> str:
    before = next(index for index, row in enumerate(rows) if row is line)
    sides = {"before": before, "after": len(rows) - before - 1}
    shown = " and ".join(f"{counted(lines, 'line')} {side} it" for side, lines in sides.items() if lines)
    whose = "modem" if line[MODEM] else "source"
    return f"It is marked, with {shown} from the same {whose}" if shown else f"Its {whose} has no such lines around it"


def _tally(query: Select, result: Result, words: Wording) -> str:
    matched = result.matched
    assert matched
    counts_lines = query.form is Form.LINES or query.unit == LINES
    number = matched.lines if counts_lines else matched.events
    what = words.events(query.lines, number, LINES if counts_lines else EVENTS)
    text = f"{number:,} {what}{words.where(query.among)}{among_those(query, words)}"
    if matched.lines != matched.events:
        other = words.number_of(matched.events, EVENTS) if counts_lines else words.number_of(matched.lines, LINES)
        text += f" ({other}, as some lines carry a repeat count)"
    is_of_a_kind = values_of(KIND, query.lines) or values_of(EVENT_ID, query.lines)
    if is_of_a_kind and matched.modems and not is_of_one_modem(query) and not result.modems_followed:
        text += f", from {words.number_of(matched.modems, MODEM)}"
    return text
