"""What the grammar's rules may consult."""

from dataclasses import dataclass

from config.knowledge import Knowledge
from orchestration.language.tagger import Tagger


@dataclass(frozen=True)
class Surroundings:
    question: str
    knowledge: Knowledge
    tagger: Tagger
