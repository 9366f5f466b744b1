"""Whether a clause that asks nothing is chatter. In doubt it is not, and the question is asked back."""

from orchestration.language.clauses.clause import EDITING, FILTERS, SUBSTANCE, TALK, Clause
from orchestration.language.grammar.references import PERIODS
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, having, role_at, without

_RESTRICTING = ("only", "except", "with", "narrow", "where")
_PLACING = ("on", "in", "for", "from", "at", "after", "before", "since", "between", "until")
_QUALIFIED = Pattern("^ event (in|on|with|from|under|restrictor) (the|article)? unknown")  # "errors in high winds, ..."
_SHORT = 3  # spans


def is_aside(clause: Clause, *, follows_question: bool) -> bool:
    first = clause.first("and", "but")
    if first == "because" or (first == "if" and not (follows_question and _is_about_the_logs(clause))):
        return True
    if follows_question and any(span.words in ("=", "==") for span in clause):
        return False
    if clause.is_plain and (clause.has(*EDITING) or first in ("not", "only")):
        return first == "speaker" and follows_question and not clause.has(*FILTERS, "number")  # "I mean ..."
    if _QUALIFIED.search(clause) and not clause.has(*TALK, "is", "has"):
        return False
    if _restricts(clause, first, follows_question) or (follows_question and _qualifies(clause)):
        return False
    if clause.has(*TALK) or clause[0].words in ("he", "she") or (not follows_question and _is_only_a_code(clause)):
        return True
    if clause.has("repair", "rate") or clause.values("unsupported") - {"future"}:
        return False
    if first in ("help", "diagnose", "show", "you", "which", "is", "has"):
        return True
    if clause.is_statement:
        return not clause.is_plain or clause.has("event") or not clause.has("time", "row", "bounds")
    only_names_a_state = Clause(without(clause, "state")).is_plain and not clause.has("identifier", "time")
    return not only_names_a_state and not clause.is_plain and _is_heading_or_idiom(clause, first, follows_question)


def _is_only_a_code(clause: Clause) -> bool:
    """Such as the "[FIRING:1]" of a pasted alert."""
    return all(span.role == "identifier" and not (span.value.seen_as or span.value.called) for span in clause)


def _is_about_the_logs(clause: Clause) -> bool:
    """ "if they rebooted", rather than "if you can"."""
    return clause.has(*SUBSTANCE, "those") and role_at(clause, 1) != "you"


def _restricts(clause: Clause, first: Role, follows_question: bool) -> bool:
    is_about_people = clause.has(*TALK, "you")
    if first == "of" and not follows_question:
        return clause.has("noun", "event", "logs", "lines", "those")  # "of the faults we logged, ..."
    if first in ("restrictor", "if"):
        return not is_about_people or (follows_question and clause[1].words == "we")
    if first == "not":
        return not is_about_people and (clause.has(*SUBSTANCE) or (follows_question and not clause.has("those")))
    if clause[0].words == "just" and len(clause) > 1 and clause[1].words.split()[0].endswith("ed"):
        return False  # "just swapped the splitter"
    if first in _RESTRICTING or clause[-1].role in ("only", "excluded"):
        return follows_question or clause.has(*SUBSTANCE) or not (clause[0].words == "just" or is_about_people)
    if clause.is_restricted_wish:
        return True
    if (
        first in _PLACING
        and first not in ("for", "on", "at")
        and any(s.value in PERIODS for s in having(clause, "chatter"))
    ):
        return not clause.has("speaker")  # "during the maintenance window, ..."
    if first not in _PLACING or clause.is_plain or is_about_people or clause.is_statement:
        return False
    # "for the weekly review, ..." is a purpose; "for business modems" and "during the storm" are conditions.
    return follows_question or clause.names_a_group or first not in ("for", "at", "on", "from")


def _qualifies(clause: Clause) -> bool:
    """A short afterthought: "..., business accounts" or "..., hub time"."""
    if clause[-1].words == "time":
        return len(clause) <= _SHORT + 1 and not clause.has("number", "bounds")
    return (
        len(clause) <= _SHORT and clause[-1].plural and not clause.is_plain and not clause.has("is", "has", "speaker")
    )


def _is_heading_or_idiom(fragment: Clause, first: Role, follows_question: bool) -> bool:
    if follows_question and first == "time" and role_at(fragment, 1) in ("the", "speaker", "that"):
        return True  # "on Sunday, the night the clocks changed"
    if fragment.names_a_group and fragment.first() not in ("that", "those"):
        return False
    is_bare = len(fragment) <= _SHORT and not without(fragment, "unknown")
    return not follows_question or not (is_bare or fragment.has(*FILTERS, "unavailable"))
