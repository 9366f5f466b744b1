"""Streams files into the log store, a batch at a time."""

import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from config.data_folder import DataFolder
from config.errors import UserError
from config.knowledge import Knowledge
from tools.ingest.classifier import Classifier
from tools.ingest.documents import ReadOptions, read_documents
from tools.ingest.entities import EntityFinder
from tools.ingest.files import files_under
from tools.ingest.ledger import Ledger
from tools.ingest.occurrences import OccurrenceCounter, fingerprint
from tools.ingest.record import Record
from tools.store.log_store import LogStore
from tools.store.rows import Batch, Row

BATCH_ROWS = 50_000
_BATCH_CHARACTERS = 32_000_000
_LONGEST_MESSAGE = 500

Progress = Callable[[Path, int, int], None]  # the file, its bytes read, its size


class FileReport(BaseModel):
    path: str
    format: str = ""
    rows: int = 0
    placed: int = 0  # the modems of an inventory
    duplicates: int = 0
    unparsed: int = 0
    undated: int = 0
    notes: list[str] = []
    error: str | None = None


class Stream:
    """One source's records, in order. Lines that are stored already, from any source, are not added again."""

    def __init__(self, loader: "Loader", source: str, dataset: str, counter: OccurrenceCounter) -> None:
        self.report = FileReport(path=source)
        self._loader, self._dataset, self._counter = loader, dataset, counter

    def add(self, records: Iterable[Record], after_batch: Callable[[], None] = lambda: None) -> None:
        """They are durable once this returns."""
        for rows in _batches(map(self._loader.row, records)):
            self._counter.number(rows)
            self._loader.store_new(rows, self._dataset, self.report)
            after_batch()

    def pass_over(self, records: Iterable[Record]) -> None:
        """For the part of a source that was stored earlier: later lines that repeat one of these are new."""
        for rows in _batches(map(self._loader.row, records)):
            self._counter.number(rows)


class Loader:
    def __init__(self, folder: DataFolder, store: LogStore, knowledge: Knowledge) -> None:
        self._folder = folder
        self._store = store
        self._knowledge = knowledge
        self._catalogue = knowledge.catalogue_version
        self._classifier = Classifier(knowledge)
        self._entities = EntityFinder(knowledge)
        self._one_at_a_time = threading.Lock()  # two loads of one file would each find its rows new
        self._ledger = Ledger(folder, store)
        self._ledger.discard_unsettled()

    def load(
        self, paths: Iterable[Path], dataset: str, options: ReadOptions, progress: Progress | None
    ) -> list[FileReport]:
        """A file that can't be read is reported, and does not stop the others."""
        reports: list[FileReport] = []
        for path in files_under(paths, skip=self._folder.log_store_path):
            report = FileReport(path=_printable(path))
            try:
                for document in read_documents(path, options, self._knowledge):
                    with self.stream(_printable(path.resolve()), dataset) as stream:
                        report = stream.report
                        reports.append(report)
                        stream.add(document.records)
                        if progress:
                            progress(path, document.bytes_read(), path.stat().st_size)
                        report.format, report.notes = document.format, document.notes
                    if not report.rows + report.duplicates:
                        raise UserError(f"{path} is empty: it has no log lines. Check that the export finished.")
            except UserError as error:
                report.error = str(error).replace(str(path), _printable(path))
                if not reports or reports[-1] is not report:
                    reports.append(report)
            report.path = _printable(path)
        return reports

    @contextmanager
    def stream(self, source: str, dataset: str) -> Iterator[Stream]:
        with tempfile.TemporaryFile(dir=self._folder.path) as scratch:
            yield Stream(self, source, dataset, OccurrenceCounter(scratch))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No batch is in flight, or starts, until this ends."""
        with self._one_at_a_time:
            self._ledger.discard_unsettled()
            yield

    def reindex(self) -> int:
        """Stores a reclassified copy of each outdated batch, then swaps them all at once."""
        with self._one_at_a_time:
            outdated, copies, total = self._store.batches_not_of(self._catalogue), [], 0
            for batch in outdated:
                rows = self._store.rows_of(batch)
                for row in rows:
                    row.kind = self._classifier.classify(row.message, row.event_id)[0]
                    row.entities = self._entities.find(row.fields, row.raw)
                copies.append(self._append(rows, batch.dataset, batch.source))
                total += len(rows)
            self._ledger.settle(copies, replacing=[batch.id for batch in outdated])
            self._ledger.discard_unsettled()
            self._store.forget_other_catalogues(self._catalogue)
        return total

    def _append(self, rows: list[Row], dataset: str, source: str) -> int:
        batch = Batch(self._ledger.open(), dataset, source, self._catalogue)
        self._store.append(batch, rows, self._entities.links(rows))
        return batch.id

    def row(self, record: Record) -> Row:
        kind, usual_severity = self._classifier.classify(record.message, record.event_id)
        return Row(
            position=record.position,
            fingerprint=fingerprint(record),
            time=record.time,
            parsed=record.parsed,
            repeats=record.repeats,
            severity=usual_severity if record.severity == "unknown" else record.severity,
            event_id=record.event_id,
            kind=kind,
            entities=self._entities.find(record.fields, record.raw),
            fields=record.fields,
            message=record.message[:_LONGEST_MESSAGE],
            raw=record.raw,
        )

    def store_new(self, rows: list[Row], dataset: str, report: FileReport) -> None:
        with self._one_at_a_time:
            self._ledger.discard_unsettled()
            stored = self._store.stored_occurrences(dataset, rows)
            new = [row for row in rows if (row.fingerprint, row.occurrence) not in stored]
            if new:
                self._ledger.settle([self._append(new, dataset, report.path)])
        report.rows += len(new)
        report.duplicates += len(rows) - len(new)
        report.unparsed += sum(not row.parsed for row in new)
        report.undated += sum(not row.time for row in new)


def _printable(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    try:
        for row in rows:
            batch.append(row)
            characters += len(row.raw)
            if len(batch) >= BATCH_ROWS or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except (UserError, EOFError):  # the rows before a fault are good
        if batch:
            yield batch
        raise
    if batch:
        yield batch
