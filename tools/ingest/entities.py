"""The entities that a line names."""

import re
from functools import lru_cache

from config.knowledge import MODEM, Knowledge
from tools.identifiers import canonical


def _plain(field: str) -> str:
    return re.sub(r"[^a-z0-9]", "", field.lower().rpartition(".")[2])


class EntityFinder:
    def __init__(self, knowledge: Knowledge) -> None:
        self._types = knowledge.entities
        by_field = {_plain(field): name for name, e in self._types.items() for field in (name, *e.fields)}
        self._type_in_field = lru_cache(maxsize=4096)(lambda field: by_field.get(_plain(field)))
        self._patterns = [(name, re.compile(pattern)) for name, e in self._types.items() for pattern in e.patterns]

    def find(self, fields: dict[str, str], raw: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for field, text in fields.items():
            if entity_type := self._type_in_field(field):
                self._add(found, entity_type, re.findall(r'[^\s,"\[\]]+', text) if text.startswith("[") else [text])
        for entity_type, pattern in self._patterns:
            if entity_type not in found and (texts := pattern.findall(raw)):
                self._add(found, entity_type, texts)
        return found

    def _add(self, found: dict[str, list[str]], entity_type: str, texts: list[str]) -> None:
        spec = self._types[entity_type]
        for text in texts:
            if value := canonical(spec.format, text):
                values = found.setdefault(entity_type, [])
                # A line belongs to one modem, in one place.
                if value not in values and not (values and (entity_type == MODEM or spec.is_place)):
                    values.append(value)
