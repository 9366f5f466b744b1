"""A story about one modem that ends in "is it up?" asks for its state now, whatever else the story says."""

from config.knowledge import MODEM
from orchestration.language.clauses.clause import ASKING
from orchestration.language.clauses.splitting import split
from orchestration.language.grammar.state import OFFLINE, ONLINE
from orchestration.language.spans import Pattern, Spans, having

_THE_MODEM = "(it noun?|those|the noun)"
_IS_IT_UP = Pattern(
    f"^ and? (is {_THE_MODEM}|it is|has (you|speaker)? (show|has)? {_THE_MODEM} (show|as)*) "
    "now? state (or|state|now|on)* $"
)


def state_check_in(spans: Spans) -> Spans | None:
    clauses, names = split(spans), having(spans, "identifier")
    if len(clauses) < 2 or len(names) != 1 or MODEM not in names[0].value.seen_as or not _IS_IT_UP.search(clauses[-1]):
        return None
    *story, last = clauses
    is_of_the_past = last[0].words in ("was", "were", "did", "had")
    is_of_another = any(noun.plural or noun.value != MODEM for noun in having(last, "noun"))
    if is_of_the_past or is_of_another or any(clause.opening in (*ASKING, "show") for clause in story):
        return None
    state = having(last, "state")[0]
    return [state.but(role="is", value=None, words="is"), names[0], state] if state.value in (ONLINE, OFFLINE) else None
