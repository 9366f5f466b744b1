"""What to ask after a finding. Each is a follow-up that works when it is typed back."""

from config.knowledge import MODEM
from tools.diagnosis.comparison import Comparison
from tools.diagnosis.incident import Findings
from tools.diagnosis.periods import DAY
from tools.diagnosis.trend import Trend


def after_incidents(findings: Findings) -> list[str]:
    if not findings.incidents:
        is_short = all(w.start and w.end and w.end - w.start < 2 * DAY for w in findings.windows)
        wider = ["and in the last 7 days?"] * (findings.is_current and is_short)
        return [*(f"how is {modem} doing?" for modem in findings.chronic[:1]), *wider]
    first, which = findings.incidents[0], " for #1" * (len(findings.incidents) > 1)
    closer = f"how is {first.entity} doing?" if first.entity_type == MODEM else f"which modems{which}?"
    return [closer, f"show the lines{which}"]


def after_comparison(comparison: Comparison) -> list[str]:
    return ["why?"] if comparison.level == "high" or comparison.hot_spot else []


def after_trend(trend: Trend) -> list[str]:
    return ["how is #1 doing?"] if trend.shifts else []
