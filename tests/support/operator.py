"""Drives the service as an operator does."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.accuracy.truth import NOW
from bot.requests import AskRequest, IngestRequest
from bot.service import Service


@dataclass
class Operator:
    service: Service
    dataset: str
    folder: Path
    thread: str = field(default_factory=lambda: uuid.uuid4().hex)

    def in_new_thread(self):
        return replace(self, thread=uuid.uuid4().hex)

    def ingest(self, content, name=None, **options):
        path = self.folder / (name or f"{uuid.uuid4().hex}.log")
        content = "\n".join(content) + "\n" if isinstance(content, list) else content
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.ingest_paths(path, **options)

    def ingest_paths(self, *paths, **options):
        return self.service.ingest(IngestRequest(paths=list(paths), dataset=self.dataset, **options))

    def say(self, *messages, **options):
        """Says each in turn in this operator's thread, and returns the last answer."""
        options = {"now": NOW, "thread": self.thread} | options
        return [self.service.ask(AskRequest(question=text, dataset=self.dataset, **options)) for text in messages][-1]

    def ask(self, question, **options):
        return self.say(question, thread=None, **options)

    def count(self, question, **options):
        answer = self.ask(question, **options)
        assert answer.status == "answered", answer.headline
        return answer.value

    def names(self, question, **options):
        answer = self.ask(question, **options)
        assert answer.status == "answered", answer.headline
        name = self.service.dataset(self.dataset).catalogue[answer.interpretation.subject].name
        return sorted(row[name] for row in answer.rows)
