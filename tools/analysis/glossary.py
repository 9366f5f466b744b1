"""Looks up what the catalogue knows of a kind, an event id, a CM-STATUS code or a message."""

from dataclasses import dataclass
from datetime import datetime

from config.knowledge import OTHER_KIND, Knowledge
from tools.ingest.classifier import Classifier
from tools.query.model import Define, Term
from tools.store.dataset import Dataset


@dataclass(frozen=True)
class Entry:
    term: Term
    kind: str | None  # None when the catalogue doesn't have it


def look_up(query: Define, data: Dataset, now: datetime) -> list[Entry]:
    return [Entry(term, _kind_of(term, data.knowledge)) for term in query.terms]


def _kind_of(term: Term, knowledge: Knowledge) -> str | None:
    match term.form:
        case "kind":
            return term.name
        case "event_id":
            event = knowledge.events.get(int(term.name))
            return event.kind if event else None
        case "cm_status":
            return next((name for name, kind in knowledge.kinds.items() if term.name in map(str, kind.cm_status)), None)
        case "message":
            kind, _ = Classifier(knowledge).classify(term.name, 0)
            having_it = {event.kind for event in knowledge.events.values() if term.name.lower() in event.text.lower()}
            return kind if kind != OTHER_KIND else having_it.pop() if len(having_it) == 1 else None
