"""The headline of a share, a mean, a median, a sum or an extreme."""

from orchestration.report.figures import figure
from orchestration.report.phrases import counted, periods
from orchestration.report.wording import FUNCTIONS, Wording
from tools.analysis.result import Result
from tools.query.keys import LABEL
from tools.query.model import LINES, Aggregate, Count, Is, Per, Select, Share


def arithmetic_headline(query: Select, result: Result, words: Wording) -> str:
    measure, where = query.measure, words.where(query.among) + words.whose(query)
    where += "," * (", leaving out" in where)
    if isinstance(measure, Share):
        return _share(query, measure, result, words, where)
    assert isinstance(measure, Aggregate | Per)
    if result.value is None:
        return f"there is no {FUNCTIONS[measure.function]} to give: {_what_is_missing(query, measure, words, where)}"
    basis = (
        counted(result.basis, "value") if isinstance(measure, Aggregate) else words.number_of(result.basis, measure.per)
    )
    return f"the {measured(query, words)}{where} is {figure(result.value, measure, words)}, over {basis}"


def measured(query: Select, words: Wording) -> str:
    """Such as "mean number of faults per modem", or "share of modems that had T3 timeouts"."""
    match query.measure:
        case Per(function, of, per) if not isinstance(of, Aggregate):
            tallied = words.measure(of, (*query.lines, *of.where))
            return f"{FUNCTIONS[function]} number of {tallied} per {words.noun(per, 1)}"
        case Share(of, part) as share:
            return f"share of {words.measure(of, query.lines)}" + f" that {_part(query, share, words)}" * bool(part)
    return words.tallied(query)


def _what_is_missing(query: Select, measure: Aggregate | Per, words: Wording, where: str) -> str:
    of = measure.of if isinstance(measure, Per) else measure
    if isinstance(of, Aggregate):
        return f"no {words.events(query.lines, 1, LINES)}{where} has a number for {words.noun(of.column, 1)}"
    assert isinstance(measure, Per)
    return f"there are no {words.noun(measure.per)}{where.rstrip(',')} to go by"


def _share(query: Select, share: Share, result: Result, words: Wording, where: str) -> str:
    whole = words.measure(share.of, query.lines) + where
    if result.value is None or not result.basis:
        return f"there are no {whole.rstrip(',')}, so there is no share to give"
    part = round(result.value * result.basis / 100)
    return (
        f"{figure(result.value, share, words)} of {whole} ({part:,} of {result.basis:,}) {_part(query, share, words)}"
    )


def _part(query: Select, share: Share, words: Wording) -> str:
    """What the part did or is, such as "were T3 timeouts"."""
    part = Select(share.part)
    rest = words.where(part.among) + f" {periods(part.windows, query.zone)}" * bool(part.windows)
    if isinstance(share.of, Count):
        return f"were {words.events(part.lines, unit=query.unit) if part.lines else 'logged'}{words.whose(part)}{rest}"
    if had := [words.events(part.lines)] * bool(part.lines) + [words.having(part.having)] * bool(part.having):
        return f"had {' and '.join(had)}{rest}"
    match part.where:
        case (Is(column, _, False) as label,) if column.startswith(LABEL):
            return "have " + words.test(label).replace(" is ", " ", 1)
    return f"are{rest}" if part.where == part.scopes and rest.startswith(" on ") else f"are those{rest}"
