"""What the model is shown: the question's outline and closed options. Never log text, and never an identifier.

Every call starts with the same fixed messages, so the server's prompt cache holds them.
"""

import json
from collections.abc import Sequence

from orchestration.planners.model import Message, Schema
from tools.analysis.needs import Need
from tools.query.catalogue import Catalogue
from tools.query.model import Diagnosis, Form, Query, form_of

# Small models choose far better among the words that people use than among the needs' own names.
SHOW_LINES, COUNT_EVENTS = "show lines", "how many events"
OPERATIONS = {Form.NUMBER: "how many", Form.LIST: "which", Form.RANKING: "most", Form.TABLE: "per"}
FINDINGS = {
    Diagnosis.INCIDENTS: "what happened",
    Diagnosis.CARD: "check one modem",
    Diagnosis.COMPARE: "compare",
    Diagnosis.RECURRENCE: "did it recur",
    Diagnosis.TREND: "getting worse",
    Diagnosis.DIGEST: "digest",
    Diagnosis.IN_COMMON: "in common",
    Diagnosis.REPAIRS: "repair list",
    Diagnosis.AVAILABILITY: "availability",
    Diagnosis.FIELDS: "list fields",
    Diagnosis.OVERVIEW: "overview",
    None: "explain",
}
FILTERS = {
    "id": Need.SEARCH,
    "text": Need.SEARCH,
    "time": Need.FILTER_TIME,
    "severity": Need.FILTER_SEVERITY,
    "kind": Need.FILTER_KIND,
    "field": Need.FILTER_FIELD,
    "label": Need.FILTER_LABEL,
    "threshold": Need.FILTER_COUNT,
}
DONE, ASK = "done", "ask"
FILLER, UNKNOWN = "filler", "unknown"

_INSTRUCTIONS = """You plan queries over cable modem logs. Reply in JSON.
do: show lines, how many X (a count), which X (a list), most X (a ranking) or per X (a breakdown).
  Or a diagnosis: what happened, check one modem, compare, did it recur, getting worse, digest, explain.
filters: the <placeholders> in the question.
next: the first thing to do.
means: the option closest to an unknown word; filler if it adds nothing; unknown if no option fits."""

_PLANS = (
    ("any outages on <id> <time>", FINDINGS[Diagnosis.INCIDENTS]),
    ("how is <id>", FINDINGS[Diagnosis.CARD]),
    ("(after: how many events) is that normal", FINDINGS[Diagnosis.COMPARE]),
    ("which modems had <kind> <time>", "which modem"),
    ("count of <kind> per day", "per day"),
    ("(after: show lines) just <severity>", SHOW_LINES),
    ("top 5 RPDs by <kind>", "most RPD"),
    ("modems with <threshold> <kind>", "which modem"),
    ("list the CPEs behind <id>", "which CPE"),
    ("how many <kind> on each MAC domain", "per MAC domain"),
    ("number of <severity> <time>", COUNT_EVENTS),
    ("which modem has the most <severity>", "most modem"),
    ("(after: most modem) only <time>", "most modem"),
    ("what pod is <id> on", "which pod"),
    ("(after: how many events) and on <id>", COUNT_EVENTS),
    ("can i see the <severity> for <id> <time>", SHOW_LINES),
    ("how many <kind> did we have <time>", COUNT_EVENTS),
    ("give the <kind> on <id>", SHOW_LINES),
    ("how many modems on <id> had <kind>", "how many modem"),
    ("how many <kind> on <id> <time>", COUNT_EVENTS),
)
_STEPS: tuple[tuple[str, str, list[str], str], ...] = (
    (SHOW_LINES, "No filter yet", ["time", "kind"], "time"),
    ("most pod", "412 rows, 37 modems", [], "most pod"),
    (COUNT_EVENTS, "96 rows, 8 modems", [], COUNT_EVENTS),
)
_MEANINGS = (
    ("which modems conked out and came back <time>", "conked out and came back", "reboots"),
    ("how many <kind> did <id> chalk up", "chalk up", FILLER),
    ("which premium modems had <kind>", "premium", UNKNOWN),
)


def placeholders(outline: str) -> list[str]:
    return sorted((name for name in FILTERS if f"<{name}>" in outline), key=lambda name: outline.index(f"<{name}>"))


def _exchange(request: str, reply: dict[str, object]) -> list[Message]:
    return [
        {"role": "user", "content": request},
        {"role": "assistant", "content": json.dumps(reply)},
    ]


def _meaning_request(outline: str, words: str) -> str:
    return f'In "{outline}", what does "{words}" mean?'


def _step_request(goal: str, matched: str, remaining: Sequence[str]) -> str:
    return f"{matched}. To do: {', '.join([*remaining, goal])}"


FIXED: list[Message] = [
    {"role": "system", "content": _INSTRUCTIONS},
    *(m for outline, words, means in _MEANINGS for m in _exchange(_meaning_request(outline, words), {"means": means})),
    *(m for goal, matched, left, step in _STEPS for m in _exchange(_step_request(goal, matched, left), {"next": step})),
    *(m for outline, output in _PLANS for m in _exchange(outline, {"do": output, "filters": placeholders(outline)})),
]


def _asking(request: str) -> list[Message]:
    return [*FIXED, {"role": "user", "content": request}]


def _one_of(options: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(options)}


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def output_name(query: Query, catalogue: Catalogue) -> str:
    form = form_of(query)
    if not isinstance(form, Form):
        return FINDINGS[form]
    if not query.subject:
        return SHOW_LINES if form is Form.LINES else COUNT_EVENTS
    return f"{OPERATIONS[form]} {catalogue[query.subject].label}"


def plan_prompt(outline: str, outputs: Sequence[str], *, with_filters: bool) -> tuple[list[Message], Schema]:
    properties = {"do": _one_of(outputs)}
    if with_filters and (filters := placeholders(outline)):
        properties["filters"] = {"type": "array", "items": _one_of(filters), "maxItems": len(filters)}
    return _asking(outline), _object(**properties)


def step_prompt(
    goal: str, progress: str, remaining: Sequence[str], outputs: Sequence[str]
) -> tuple[list[Message], Schema]:
    """An output is possible only once no filter remains."""
    options = [*remaining, DONE] if remaining else [*outputs, ASK]
    return _asking(_step_request(goal, progress, remaining)), _object(next=_one_of(options))


def meaning_prompt(outline: str, words: str, options: Sequence[str]) -> tuple[list[Message], Schema]:
    request = f"Options: {', '.join(options)}.\n{_meaning_request(outline, words)}"  # the model never sees the schema
    return _asking(request), _object(means=_one_of(options))
