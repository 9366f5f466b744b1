"""A level or a count of modems over time, as lines. A bucket with no poll is a gap, and never a zero."""

from collections import defaultdict
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from orchestration.answer import Chart
from orchestration.report.charts import MOST_SERIES, bucket_start
from orchestration.report.figures import value_of
from orchestration.report.phrases import capitalised
from orchestration.report.wording import Wording
from tools.analysis.result import Result, measure_name
from tools.analysis.state.asking import is_level
from tools.query.keys import bucket_length
from tools.query.model import Aggregate, Form, Select
from tools.query.values import MAX_ROWS


def level_chart(query: Select, result: Result, words: Wording) -> Chart | None:
    """None unless the result is a whole breakdown over time, with no more lines than colours can tell apart."""
    bucket = next((column for column in query.group_by if bucket_length(column)), "")
    length = bucket_length(bucket)
    if query.form is not Form.TABLE or not length or len(result.rows) < result.total:
        return None
    what, others = words.tallied(query), [column for column in query.group_by if column != bucket]
    lines: dict[str, dict[datetime, float]] = defaultdict(dict)
    for row in result.rows:
        if isinstance(value := row[measure_name(query.measure)], int | float):
            name = ", ".join(str(value_of(column, row, words)) for column in others)
            lines[name or what][datetime.fromisoformat(str(row["time"])).astimezone(UTC)] = value
    starts = {start for values in lines.values() for start in values}
    if len(starts) < 2 or len(lines) > MOST_SERIES or (max(starts) - min(starts)) / length > MAX_ROWS:
        return None
    ticks = (min(starts) + length * (step + 0.5) for step in range((max(starts) - min(starts)) // length))
    times = sorted(starts | {bucket_start(tick, length, ZoneInfo(query.zone)) for tick in ticks})
    column = words.catalogue[query.measure.column] if isinstance(query.measure, Aggregate) else None
    unit = f" ({column.unit})" if column and is_level(column.key) else ""
    chart = Chart(
        title=f"{capitalised(what)}{unit}{words.where(query.among)}, by {words.noun(bucket, 1)}",
        zone=query.zone,
        times=times,
        series={},
        lines={name: [values.get(time) for time in times] for name, values in lines.items()},
    )
    if column and column.spec:
        ends = {"lower limit": column.spec.low, "upper limit": column.spec.high}
        chart.references = {name: [end] * len(times) for name, end in ends.items() if end is not None}
    return chart
