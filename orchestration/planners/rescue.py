"""Asks the model what some unknown words mean. Only the model vouches for its answer, so it is a suggestion."""

from collections.abc import Callable

from config.knowledge import Knowledge
from orchestration.language.problems import reworded
from orchestration.language.reader import Reading
from orchestration.planners.grounding import UngroundedError
from orchestration.planners.model import Consultation
from orchestration.planners.prompts import FILLER, UNKNOWN, meaning_prompt

_REQUESTS = ("how many", "show", "top", "per")


def _options(knowledge: Knowledge) -> dict[str, list[str]]:
    return {
        "an event": ["faults", *(kind.plural for kind in knowledge.kinds.values() if kind.aliases)],
        "equipment": [entity.plural for entity in knowledge.entities.values()],
        "a request": list(_REQUESTS),
    }


def suggest(
    reading: Reading, model: Consultation, read: Callable[[str], Reading], knowledge: Knowledge, *, in_steps: bool
) -> Reading | None:
    """The question reworded as the model understands it, or None if the model doesn't.

    `in_steps` has it choose the sort of meaning first, and then among those alone.
    """
    assert reading.problem and reading.problem.unknown_words
    start, end = reading.problem.unknown_words
    words, groups = reading.text[start:end][:80], _options(knowledge)

    def choose(options: list[str]) -> str:
        meaning = model.choose(*meaning_prompt(reading.outline, words, [*options, FILLER, UNKNOWN])).get("means")
        if meaning not in (*options, FILLER, UNKNOWN):
            raise UngroundedError
        return str(meaning)

    meaning = choose(list(groups) if in_steps else [option for group in groups.values() for option in group])
    if meaning in groups:
        meaning = choose(groups[meaning])
    if meaning == UNKNOWN:
        return None
    suggestion = read(reworded(reading.text, start, end, "" if meaning == FILLER else meaning))
    if not suggestion.query:
        raise UngroundedError
    return suggestion
