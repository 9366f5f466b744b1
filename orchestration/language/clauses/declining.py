"""Requests that no reading of the logs can meet."""

from orchestration.language.clauses.clause import Clause
from orchestration.language.problems import declined, quote
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, Spans, having, role_at
from tools.query.keys import is_reading

_OBJECTS: tuple[Role, ...] = (
    "identifier",
    "it",
    "that",
    "those",
    "noun",
    "whichever",
    "row",
    "trait",
    "everything",
    "event",
    "time",
    "same",
)
_ORDERS_ONLY = ("bounce", "power cycle", "reboot", "restart", "reset")
_CHANGES = ("reduce", "raise", "increase", "bump", "change")
_ONLY_READS = "I can't change anything on the network: I only read logs."
_CHANGES_SOMETHING = Pattern("^ you? switch (the|it|those) unknown")  # "change the wifi name at ..."
_TUNES_A_LEVEL = Pattern("^ you? switch (the|it) noun (of|on|for|at) identifier")  # "reduce the power of X"
_REMOVES_IT = Pattern("^ you? drop (it|identifier) (from|on) the? (noun|everywhere)")  # "clear it from the CMTS"
_CLEARS_IT = Pattern("^ drop (it|identifier|the noun) (?! filter)")
_DONE_TO_A_NAME = Pattern("action identifier")
_COMES_FIRST = Pattern("^ event row $")  # "reboot first"
_COMMAND = Pattern(
    "^ (you|speaker|and|only|also|switch|show|to|help)* "
    "(action|event (?= identifier|it|that|those|the|same|all|whichever|speaker|row|trait|everything))"
)


def decline_command(clause: Clause) -> None:
    if _COMES_FIRST.search(clause):
        return
    if _CHANGES_SOMETHING.search(clause) and clause.first("you") == "switch" and clause.has("identifier", "it"):
        raise declined(_ONLY_READS)
    if _TUNES_A_LEVEL.search(clause) and clause.first("you") == "switch" and _is_a_level(clause):
        raise declined(_ONLY_READS)
    if _REMOVES_IT.search(clause) or (_CLEARS_IT.search(clause) and clause[0].words == "clear"):
        raise declined(_ONLY_READS)
    found = _COMMAND.search(clause)
    if not found or having(clause[: _end_of_order(clause)], "logs", "lines", "count"):
        return
    lead, rest = Clause(clause[: found[1]]), Clause(clause[found[1] :])
    is_order = lead[-1].role == "action" or "order" in lead[-1].uses
    is_done_already = lead.first() == "speaker" and not lead.has("you", "to")  # "we reset the modem"
    if is_order and not is_done_already and (len(lead[-1].words.split()) > 2 or rest.has(*_OBJECTS)):
        raise declined(_ONLY_READS)


def _is_a_level(clause: Clause) -> bool:
    is_a_change = having(clause, "switch")[0].words in _CHANGES
    return is_a_change and any(map(is_reading, clause.values("noun")))


def _end_of_order(clause: Clause) -> int:
    """ "Bounce X and see if it registers" is still an order."""
    named = next((index for index, span in enumerate(clause) if span.role == "identifier"), len(clause))
    return named + 1 if role_at(clause, named + 1) == "and" and clause[0].words in _ORDERS_ONLY else len(clause)


def decline_any_action(spans: Spans) -> None:
    """With no question beside it, "... delete pod X" is an order wherever it stands."""
    if _DONE_TO_A_NAME.search(spans):
        raise declined(_ONLY_READS)


def decline_topics(text: str, spans: Spans) -> None:
    if missing := having(spans, "unavailable"):
        raise declined(f"No log or inventory that I have been given holds that ({quote(text, missing[0])}).")
