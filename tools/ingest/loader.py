"""Streams files into the log store, a batch at a time."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from config.data_folder import DataFolder
from config.errors import UserError
from config.knowledge import MODEM, Knowledge
from tools.ingest.bulk.reader import BulkReader
from tools.ingest.bulk.shortcut import Shortcut, is_safe_with
from tools.ingest.conveyor import Conveyor
from tools.ingest.documents import Document, ReadOptions, read_documents
from tools.ingest.duplicates import without_twins
from tools.ingest.files import files_under
from tools.ingest.ledger import Ledger
from tools.ingest.listing import Listing
from tools.ingest.listing_batches import batches_of, entities_in, labels_in, readings_in
from tools.ingest.modem_log import MOST_ROWS
from tools.ingest.record import Record
from tools.ingest.report import FileReport, Progress, disagreement_notes
from tools.ingest.row_maker import RowMaker
from tools.store.engine import with_retries
from tools.store.inventory import defer_to_the_logs
from tools.store.log_store import LogStore
from tools.store.pages import pages_of
from tools.store.rows import Batch
from tools.store.twins import remove_twins, twins_of

PLAIN_RECORDS = MOST_ROWS + 2  # up to here, a file may yet turn out to be one modem's own log
_WORTH_COMPACTING = 300_000  # rows
_LISTINGS_BETWEEN_REPORTS = 10_000


class Loader:
    def __init__(self, folder: DataFolder, store: LogStore, knowledge: Knowledge) -> None:
        self.maker = RowMaker(knowledge)
        self._folder = folder
        self._store = store
        self._knowledge = knowledge
        self._catalogue = knowledge.catalogue_version
        self._may_read_in_bulk = is_safe_with(knowledge)
        self._one_at_a_time = threading.Lock()  # two loads of one file would each find its rows new
        self._ledger = Ledger(folder, store)
        self._ledger.discard_unsettled()

    def load(
        self, paths: Iterable[Path], dataset: str, options: ReadOptions, progress: Progress | None
    ) -> list[FileReport]:
        """A file that can't be read is reported, and does not stop the others."""
        files = files_under(paths, skip=self._folder.log_store_path)
        reports = [report for path in files for report in self._load_file(path, dataset, options, progress)]
        if read := [report for report in reports if report.added]:
            self._tidy_up(dataset, read)
        return reports

    def store_new(
        self, rows: pa.Table, dataset: str, source: str, report: FileReport, options: ReadOptions | None = None
    ) -> None:
        """Stores the rows that have no twin yet. They are durable once this returns. A file's come with `options`."""

        def attempt() -> pa.Table:
            with self.paused():
                new = without_twins(self._store.engine, rows, dataset, report, options)
                if len(new):
                    batch_id = self._append(new, dataset, source)
                    self._ledger.settle([batch_id])
                    report.batches.append(batch_id)
                return new

        new = with_retries(attempt)
        report.rows += len(new)
        report.duplicates += len(rows) - len(new)
        report.unparsed += len(new) - (pc.sum(new["parsed"]).as_py() or 0)
        report.undated += len(new) - int(np.count_nonzero(new["ts"].to_numpy()))

    def store_listings(
        self, listings: Iterable[Listing], dataset: str, source: str, report: FileReport, *, redate: bool = False
    ) -> None:
        """Stores the rows of inventories and polls: what they name and link, their labels, and their new readings."""
        has_labels = False

        def attempt(batch: list[Listing]) -> int:
            with self.paused():
                self._store.add_inventory(dataset, entities_in(batch))
                if len(labels := labels_in(batch)):
                    self._store.add_labels(dataset, labels)
                return sum(self._store.add_readings(dataset, source, rows, redate) for rows in readings_in(batch))

        try:
            for batch in batches_of(listings):
                readings = sum(bool(listing.reading) for listing in batch)
                has_labels |= any(listing.labels for listing in batch)
                new = with_retries(partial(attempt, batch))
                report.placed += sum(listing.is_inventory for listing in batch)
                report.readings += new
                report.duplicates += readings - new
        finally:  # the rows before a fault are good
            if has_labels:
                with self.paused():
                    self._store.settle_labels(dataset)

    def copy(self, dataset: str, into: str) -> FileReport:
        report = FileReport(path=dataset)
        for rows in pages_of(self._store.engine, dataset):
            self.store_new(self.maker.reclassified(rows), into, dataset, report)
        with self.paused():
            self._store.copy_listings(dataset, into)
        self._tidy_up(into, [report])
        return report

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No other batch is in flight, or starts, until this ends."""
        with self._one_at_a_time:
            self._ledger.discard_unsettled()
            try:
                yield
            except UserError:
                with suppress(UserError):  # if the store can't take it back now, the next batch will
                    self._ledger.discard_unsettled()
                raise

    def reindex(self) -> int:
        """Stores a reclassified copy of the outdated rows, then swaps them all at once."""
        with self.paused():
            copies, total = [], 0
            for dataset in self._store.datasets_not_of(self._catalogue):
                for rows in pages_of(self._store.engine, dataset, unless_catalogue=self._catalogue):
                    copies.append(self._append(self.maker.reclassified(rows), dataset, dataset))
                    total += len(rows)
            self._ledger.settle(copies, superseding_all_but=self._catalogue)
            self._ledger.discard_unsettled()
            self._store.summarise_lines()  # the site's self labels may have changed too
        return total

    def _tidy_up(self, dataset: str, reports: list[FileReport]) -> None:
        notes = max(reversed(reports), key=lambda report: report.placed).notes
        try:
            with self.paused():
                notes += disagreement_notes(*defer_to_the_logs(self._store.engine, dataset))
                self._store.forget_lookups()
            if sum(report.rows + report.readings for report in reports) >= _WORTH_COMPACTING:
                self._store.compact_summaries()
        except UserError as error:
            notes.append(f"Its rows are stored, but tidying up after them failed. {error}")

    def _append(self, rows: pa.Table, dataset: str, source: str) -> int:
        batch = Batch(self._ledger.open(), dataset, source, self._catalogue)
        self._store.append(batch, rows)
        return batch.id

    def _load_file(
        self, path: Path, dataset: str, options: ReadOptions, progress: Progress | None
    ) -> Iterator[FileReport]:
        report = FileReport(path=_printable(path))
        try:
            if options.modem:
                self._remove_anonymous_copy(path, dataset, options)
            for document in read_documents(path, options, self._knowledge):
                report.path, report.format = _printable(path, document.member), document.format
                source, watch = _printable(path.resolve(), document.member), partial(progress or _unwatched, path)
                store = partial(self.store_new, dataset=dataset, source=source, report=report, options=options)
                self._load_events(document, store, watch)
                listings = _watched(document, watch)
                self.store_listings(
                    listings, dataset, source, report, redate=bool(options.redate or options.date_order)
                )
                report.notes += document.notes
                if not report.was_read:
                    report.error = f"{report.path} is empty: it has no log lines. Check that the export finished."
                yield report
                report = FileReport(path=_printable(path))
        except UserError as error:
            report.error = str(error).replace(str(path), _printable(path))
            yield report

    def _remove_anonymous_copy(self, path: Path, dataset: str, options: ReadOptions) -> None:
        """An earlier ingest, which was not told the modem, stored this file's rows as no modem's."""

        def remove(rows: pa.Table) -> None:
            anonymous = rows.filter(_modems(rows).is_null())
            with self.paused():
                twins = twins_of(self._store.engine, dataset, anonymous, (), anywhen=True)
                remove_twins(self._store.engine, dataset, anonymous.take(twins["index"]))

        with suppress(UserError):  # the ingest itself will meet the same fault, and report it
            for document in read_documents(path, options.but(modem=None), self._knowledge):
                self._load_events(document, remove, partial(_unwatched, path))

    def _load_events(
        self, document: Document, store: Callable[[pa.Table], None], progress: Callable[[int, int], None]
    ) -> None:
        with Conveyor(store, self._folder.path) as conveyor:

            def take(rows: pa.Table) -> None:
                conveyor.put(rows)
                progress(document.bytes_read(), document.file.path.stat().st_size)

            def records() -> Iterator[Record]:
                yield from islice(document.records, PLAIN_RECORDS)
                if document.read_alone and self._may_read_in_bulk:
                    reader = BulkReader(document.read_alone, document.times.read, self.maker)
                    document.file.shortcut = Shortcut(reader, take, has_quoted_cells=document.has_quoted_cells)
                yield from document.records

            for rows in self.maker.batches(records()):
                take(rows)


def _watched(document: Document, progress: Callable[[int, int], None]) -> Iterator[Listing]:
    for number, listing in enumerate(document.listings):
        if not number % _LISTINGS_BETWEEN_REPORTS:
            progress(document.bytes_read(), document.file.path.stat().st_size)
        yield listing


def _modems(rows: pa.Table) -> pa.ChunkedArray:
    return pc.map_lookup(rows["entities"], MODEM, "first")


def _unwatched(path: Path, done: int, size: int) -> None:
    pass


def _printable(path: Path, member: str = "") -> str:
    return f"{path}{member and '!'}{member}".encode(errors="replace").decode()
