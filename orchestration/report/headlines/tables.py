"""The headline of a ranking or a breakdown, which names the row that leads it."""

from orchestration.report.figures import among_those, figure, name_of, value_of
from orchestration.report.headlines.arithmetic import measured
from orchestration.report.phrases import listed
from orchestration.report.wording import Wording
from tools.analysis.result import Result, measure_name
from tools.query.keys import BY_DAY, BY_HOUR, KIND, SEVERITY, TIME, is_entity
from tools.query.model import Aggregate, Count, Distinct, Form, Select, Share
from tools.query.values import ResultRow


def table_headline(query: Select, result: Result, words: Wording) -> str:
    is_tally = isinstance(query.measure, Count | Distinct)
    what = measured(query, words) + words.where(query.among) + among_those(query, words)
    if not (leader := leader_of(query, result)):
        return _nothing(query, result, words, what)
    names = [name_of(column, value_of(column, leader, words), words) for column in query.group_by]
    score = figure(_score(query, leader), query.measure, words) + _ties(query, result, leader)
    subject = query.group_by[-1]
    if is_tally and len(names) == 1 and (is_entity(subject) or subject in (KIND, SEVERITY, BY_HOUR, BY_DAY)):
        return _familiar(query, result, words, what, f"{names[0]}, with {score}")
    least, most = ("fewest", "most") if is_tally else ("lowest", "highest")
    end = least if query.order == "ascending" else most
    if len(names) > 1:
        columns = listed(words.noun(column, 1) for column in query.group_by)
        return f"by {columns}, the {end} {what} {'are' if is_tally else 'is'} {score}, for {listed(names)}"
    verb = "have" if subject == KIND else "had" if subject.startswith(TIME) else "has"
    others = f". That is among {words.number_of(result.total, subject)}" * (result.total > 1)
    return f"{names[0]} {verb} the {end} {what}: {score}{others}"


def leader_of(query: Select, result: Result) -> ResultRow | None:
    scored = [row for row in result.rows if row[measure_name(query.measure)] is not None]
    return (min if query.order == "ascending" else max)(scored, key=lambda row: _score(query, row), default=None)


def _familiar(query: Select, result: Result, words: Wording, what: str, leader: str) -> str:
    """The everyday tallies need no introduction, so they say how long the table is first."""
    most, top = ("fewest", "bottom") if query.order == "ascending" else ("most", "top")
    [subject], rows = query.group_by, result.rows
    if query.form is Form.RANKING and len(rows) == 1:
        return f"{most} {what}: {leader}"
    if query.form is Form.RANKING:
        return f"{top} {words.number_of(len(rows), subject)} by {what}. First is {leader}"
    adds_up = isinstance(query.measure, Count) or (
        query.is_topology and is_entity(Select(measure=query.measure).subject)
    )
    if result.total == len(rows) and adds_up:
        total = sum(int(_score(query, row)) for row in rows) + result.unattributed
        what = f"{total:,} {words.tallied(query, total)}{words.where(query.among)}{among_those(query, words)}"
    return f"{what}, across {words.number_of(result.total, subject)}. {most.title()}: {leader}"


def _nothing(query: Select, result: Result, words: Wording, what: str) -> str:
    columns = listed(words.noun(column, 1) for column in query.group_by)
    if not isinstance(query.measure, Count | Distinct):
        has_numbers = isinstance(query.measure, Aggregate) and not result.unattributed
        reason = "no line has a number for it" if has_numbers else f"nothing that matches has a known {columns}"
        if isinstance(query.measure, Share) and not result.unattributed:
            reason = "nothing matches"
        return f"there is no {what} to give by {columns}: {reason}"
    return f"there are no {what}" + f" that the logs tie to any {columns}" * bool(result.unattributed)


def _ties(query: Select, result: Result, leader: ResultRow) -> str:
    name = measure_name(query.measure)
    ties = sum(row[name] == leader[name] for row in result.rows) - 1
    ties += result.tied_but_cut if result.rows[-1][name] == leader[name] else 0
    return f" (tied with {ties:,} more)" if ties else ""


def _score(query: Select, row: ResultRow) -> float:
    score = row[measure_name(query.measure)]
    assert isinstance(score, int | float)
    return score
