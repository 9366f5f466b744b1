"""Requests that no reading of the logs can meet."""

from orchestration.language.clauses.clause import Clause
from orchestration.language.problems import declined, quote
from orchestration.language.spans import Pattern, Spans, having

_COMMAND = Pattern(
    "^ (you|speaker|and|only|also|switch|show|to|help)* "
    "(action|event (?= identifier|it|that|those|the|all|whichever|speaker|row))"
)


def decline_command(clause: Clause) -> None:
    found = _COMMAND.search(clause)
    if not found or clause.has("logs", "lines", "count"):
        return
    lead, rest = Clause(clause[: found[1]]), Clause(clause[found[1] :])
    is_order = lead[-1].role == "action" or "order" in lead[-1].uses
    is_done_already = lead.first() == "speaker" and not lead.has("you", "to")  # "we reset the modem"
    if is_order and not is_done_already and rest.has("identifier", "it", "that", "those", "noun", "whichever", "row"):
        raise declined("I can't change anything on the network: I only read logs.")


def decline_topics(text: str, spans: Spans) -> None:
    if missing := having(spans, "unavailable"):
        raise declined(f"The logs that I read don't hold that ({quote(text, missing[0])}).")
