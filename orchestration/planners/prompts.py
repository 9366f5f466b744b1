"""What the model is shown: the question's outline and closed options. Never log text, and never an identifier.

Every call starts with the same fixed messages, so the server's prompt cache holds them.
"""

import json
from collections.abc import Sequence

from config.knowledge import Knowledge
from orchestration.planners.model import Message, Schema
from tools.analysis.needs import Need
from tools.query import View

NO_SUBJECT = "events"
# Small models choose far better among the words that people use than among the needs' own names.
OPERATIONS = {"show": View.LINES, "how many": View.COUNT, "which": View.LIST, "most": View.RANK, "per": View.BREAKDOWN}
FILTERS = {
    "id": Need.SEARCH,
    "text": Need.SEARCH,
    "time": Need.FILTER_TIME,
    "severity": Need.FILTER_SEVERITY,
    "kind": Need.FILTER_KIND,
    "threshold": Need.FILTER_COUNT,
}
DONE, ASK = "done", "ask"
FILLER, UNKNOWN = "filler", "unknown"

_INSTRUCTIONS = """You plan queries over cable modem logs. Reply in JSON.
do: show (log lines), how many (a count), which (a list), most (a ranking), per (a breakdown).
of: what is counted, listed, ranked or broken down by.
filters: the <placeholders> in the question.
means: the option closest to an unknown word; filler if it adds nothing; unknown if no option fits."""

_PLANS = (
    ("which modems had <kind> <time>", "which", "modem"),
    ("count of <kind> per day", "per", "day"),
    ("give the <kind> lines <time>", "show", NO_SUBJECT),
    ("top 5 RPDs by <kind>", "most", "RPD"),
    ("how many modems had <threshold> <kind>", "how many", "modem"),
    ("list the CPEs behind <id>", "which", "CPE"),
    ("<kind> on <id> by MAC domain", "per", "MAC domain"),
    ("number of <severity> <time>", "how many", NO_SUBJECT),
    ("which modem has the most <severity>", "most", "modem"),
    ("(after: most modem) only <time>", "most", "modem"),
    ("what pod is <id> on", "which", "pod"),
    ("(after: how many events) and on <id>", "how many", NO_SUBJECT),
    ("<severity> logs for <id>", "show", NO_SUBJECT),
    ("how many <kind> on <id> <time>", "how many", NO_SUBJECT),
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
        {"role": "assistant", "content": json.dumps(reply, separators=(",", ":"))},
    ]


def _meaning_request(outline: str, words: str) -> str:
    return f'In "{outline}", what does "{words}" mean?'


def _step_request(goal: str, progress: str, options: Sequence[str]) -> str:
    return f"Goal: {goal}. {progress} Next, one of: {', '.join(options)}"


FIXED: list[Message] = [
    {"role": "system", "content": _INSTRUCTIONS},
    *(m for outline, words, means in _MEANINGS for m in _exchange(_meaning_request(outline, words), {"means": means})),
    *_exchange(_step_request("how many", "No filter yet.", ["time", "kind", DONE]), {"next": "time"}),
    *_exchange(_step_request("most", "Filtered: 412 lines, 37 modems.", [*OPERATIONS, ASK]), {"next": "most"}),
    *(
        message
        for outline, operation, subject in _PLANS
        for message in _exchange(outline, {"do": operation, "of": subject, "filters": placeholders(outline)})
    ),
]


def _asking(request: str) -> list[Message]:
    return [*FIXED, {"role": "user", "content": request}]


def _one_of(options: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(options)}


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def subject_label(subject: str | None, knowledge: Knowledge) -> str:
    return knowledge.entities[subject].label if subject in knowledge.entities else subject or NO_SUBJECT


def plan_prompt(outline: str, subjects: Sequence[str], *, with_filters: bool) -> tuple[list[Message], Schema]:
    properties = {"do": _one_of(list(OPERATIONS)), "of": _one_of(subjects)}
    if with_filters and (filters := placeholders(outline)):
        properties["filters"] = {"type": "array", "items": _one_of(filters), "maxItems": len(filters)}
    return _asking(outline), _object(**properties)


def step_prompt(goal: str, progress: str, options: Sequence[str]) -> tuple[list[Message], Schema]:
    return _asking(_step_request(goal, progress, options)), _object(next=_one_of(options))


def meaning_prompt(outline: str, words: str, options: Sequence[str]) -> tuple[list[Message], Schema]:
    return _asking(_meaning_request(outline, words)), _object(means=_one_of(options))
