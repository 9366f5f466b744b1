"""Reading a file made on the spot, without a store."""

import os
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from config.knowledge import load_knowledge
from tools.ingest.classifier import Classifier
from tools.ingest.documents import ReadOptions, read_documents
from tools.ingest.entities import EntityFinder

KNOWLEDGE = load_knowledge()
ZONE = "America/New_York"
WRITTEN = datetime(2026, 6, 1, tzinfo=UTC)
MAC, OTHER_MAC = "02:00:00:aa:00:0a", "02:00:00:aa:00:0b"
TAGS = f";CM-MAC={MAC};CMTS-MAC=02:00:00:cc:00:01;CM-QOS=1.1;CM-VER=3.1;"
T3 = f"No Ranging Response received - T3 time-out{TAGS}"
SYNC = f"SYNC Timing Synchronization failure - Loss of Sync{TAGS}"
MDD = "Honoring MDD; IP provisioning mode = IPv6"

_CLASSIFIER, _FINDER = Classifier(KNOWLEDGE), EntityFinder(KNOWLEDGE)


def entities(record):
    return {name: values[0] for name, values in _FINDER.find(record.fields, record.raw).items()}


def kind(record):
    return _CLASSIFIER.classify(record.message, record.event_id)[0]


def local(record):
    return record.time and f"{record.time.astimezone(ZoneInfo(ZONE)):%Y-%m-%d %H:%M:%S}"


@dataclass
class Read:
    format: str
    records: list
    notes: list
    listings: list

    @property
    def events(self):
        return [(local(r), r.severity, kind(r), entities(r).get("cm_mac")) for r in self.records]

    @property
    def identities(self):
        """What the loader tells rows apart by. `a | b` is what it stores of two files."""
        return Counter((record.context, record.raw) for record in self.records)


def saved(folder, content):
    path = folder / "log"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    os.utime(path, (WRITTEN.timestamp(), WRITTEN.timestamp()))
    return path


def read(folder, content, knowledge=KNOWLEDGE, **options):
    documents = read_documents(saved(folder, content), ReadOptions(**{"zone": ZONE} | options), knowledge)
    [only] = [
        Read(document.format, list(document.records), document.notes, list(document.listings)) for document in documents
    ]
    return only
