"""What the model is shown: the question's outline and closed options. Never log text, and never an identifier.

Every call starts with the same fixed messages, so the server's prompt cache holds them.
"""

import json
from collections.abc import Sequence

from config.knowledge import Knowledge
from orchestration.planners.model import Message, Schema
from tools.analysis.needs import Need

NO_SUBJECT = "none"
# Small models choose far better among short, ordinary words than among the needs' own names.
OPERATIONS = {
    "show": Need.DISPLAY_LOGS,
    "count": Need.COUNT_EVENTS,
    "list": Need.EXTRACT_ENTITIES,
    "top": Need.RANK,
    "split": Need.BREAK_DOWN,
}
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
do: show (log lines), count (how many), list (which ones), top (the most, the worst), split (by, per, each).
of: what is counted, listed, ranked or split by; none for log lines and for counts of events.
filters: the <placeholders> in the question.
means: the option closest to an unknown word; filler if it adds nothing; unknown if no option fits."""

_PLANS = (
    ("show the <severity> logs for <id>", "show", NO_SUBJECT),
    ("how many <kind> on <id> <time>", "count", NO_SUBJECT),
    ("which modems had <kind> <time>", "list", "modem"),
    ("rpds with the most <kind>", "top", "RPD"),
    ("how many modems had <threshold> <kind>", "count", "modem"),
    ("which node is <id> on", "list", "RPD"),
    ("count of <kind> per day", "split", "day"),
    ("which modem has the most <severity>", "top", "modem"),
    ("give the <kind> lines <time>", "show", NO_SUBJECT),
    ("<kind> on <id> by mac domain", "split", "MAC domain"),
    ("number of <severity> <time>", "count", NO_SUBJECT),
)
_MEANINGS = (
    ("which modems conked out and came back <time>", "conked out and came back", "reboots"),
    ("how many <kind> did <id> chalk up", "chalk up", FILLER),
    ("which premium modems had <kind>", "premium", UNKNOWN),
)


def placeholders(outline: str) -> list[str]:
    return sorted((name for name in FILTERS if f"<{name}>" in outline), key=lambda name: outline.index(f"<{name}>"))


def _exchange(request: str, reply: dict[str, object]) -> list[Message]:
    return [{"role": "user", "content": request}, {"role": "assistant", "content": json.dumps(reply)}]


def _meaning_request(outline: str, words: str) -> str:
    return f'In "{outline}", what does "{words}" mean?'


def _step_request(goal: str, progress: str, options: Sequence[str]) -> str:
    return f"Goal: {goal}. {progress} Next, one of: {', '.join(options)}"


FIXED: list[Message] = [
    {"role": "system", "content": _INSTRUCTIONS},
    *(m for outline, words, means in _MEANINGS for m in _exchange(_meaning_request(outline, words), {"means": means})),
    *_exchange(_step_request("count", "No filter yet.", ["time", "kind", DONE]), {"next": "time"}),
    *_exchange(_step_request("top", "Filtered: 412 lines, 37 modems.", [*OPERATIONS, ASK]), {"next": "top"}),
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
