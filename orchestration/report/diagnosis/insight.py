"""The one line of insight that an ordinary answer may gain."""

from config.knowledge import MODEM
from orchestration.report.phrases import code
from orchestration.report.wording import Wording
from tools.diagnosis.concentration import Concentration


def insight_line(found: Concentration, words: Wording) -> str:
    if found.part == found.whole:
        amount = "All of these"
    elif found.unit == MODEM:
        amount = f"{found.part:,} of these {words.number_of(found.whole, MODEM)}"
    else:
        amount = f"{min(found.part / found.whole, 0.99):.0%} of these"
    element = f"one {words.noun(found.entity_type, 1)}, {code(found.entity)}"
    if found.share_of_modems is None:
        return f"{amount} come from {element}."
    share = "under 1%" if found.share_of_modems < 0.01 else f"about {found.share_of_modems:.0%}"
    return f"{amount} are on {element}, which has {share} of the modems."
