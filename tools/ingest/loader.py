"""Streams files into the log store, a batch at a time."""

import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from config.data_folder import DataFolder
from config.errors import UserError
from config.knowledge import MODEM, Knowledge
from tools.ingest.documents import Document, ReadOptions, read_documents
from tools.ingest.files import files_under
from tools.ingest.ledger import Ledger
from tools.ingest.occurrences import OccurrenceCounter
from tools.ingest.report import FileReport, Progress
from tools.ingest.row_maker import RowMaker
from tools.store.coverage import narrow_coverage
from tools.store.engine import with_retries
from tools.store.log_store import LogStore
from tools.store.rows import Batch
from tools.store.twins import FEW_ROWS, raise_repeats, remove_twins, twins_of


class Loader:
    def __init__(self, folder: DataFolder, store: LogStore, knowledge: Knowledge) -> None:
        self.maker = RowMaker(knowledge)
        self._folder = folder
        self._store = store
        self._knowledge = knowledge
        self._catalogue = knowledge.catalogue_version
        self._one_at_a_time = threading.Lock()  # two loads of one file would each find its rows new
        self._ledger = Ledger(folder, store)
        self._ledger.discard_unsettled()

    def load(
        self, paths: Iterable[Path], dataset: str, options: ReadOptions, progress: Progress | None
    ) -> list[FileReport]:
        """A file that can't be read is reported, and does not stop the others."""
        files = files_under(paths, skip=self._folder.log_store_path)
        return [report for path in files for report in self._load_file(path, dataset, options, progress)]

    def store_new(
        self, rows: pa.Table, dataset: str, source: str, report: FileReport, options: ReadOptions | None = None
    ) -> None:
        """Stores the rows that have no twin yet. They are durable once this returns. A file's come with `options`."""

        def attempt() -> pa.Table:
            with self.paused():
                new = self._without_twins(rows, dataset, report, options)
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

    def copy(self, dataset: str, into: str) -> FileReport:
        report = FileReport(path=dataset)
        for batch in self._store.batches_of(dataset):
            rows = self._store.rows_of(batch)
            is_current = batch.catalogue == self._catalogue
            self.store_new(rows if is_current else self.maker.reclassified(rows), into, batch.source, report)
        self._store.copy_inventory(dataset, into)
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
        """Stores a reclassified copy of each outdated batch, then swaps them all at once."""
        with self.paused():
            outdated, copies, total = self._store.batches_not_of(self._catalogue), [], 0
            for batch in outdated:
                rows = self.maker.reclassified(self._store.rows_of(batch))
                copies.append(self._append(rows, batch.dataset, batch.source))
                total += len(rows)
            self._ledger.settle(copies, replacing=[batch.id for batch in outdated])
            self._ledger.discard_unsettled()
            self._store.forget_other_catalogues(self._catalogue)
        return total

    def _without_twins(self, rows: pa.Table, dataset: str, report: FileReport, options: ReadOptions | None) -> pa.Table:
        """A twin's repeat count grows with later polls, and it makes way for a row whose date order was given."""
        engine = self._store.engine
        may_redate = bool(options and options.date_order)
        # Another reading of a file's dates may have put its rows months away. Only a small file is worth that search.
        anywhen = may_redate or bool(options and len(rows) <= FEW_ROWS)
        own = report.batches[-100:]  # the rows of one source never repeat each other's numbers
        twins = twins_of(engine, dataset, rows, own, anywhen=anywhen)
        if not len(twins):
            return rows
        index = twins["index"].to_numpy()
        is_new = np.ones(len(rows), bool)
        is_new[index] = may_redate & (rows["ts"].to_numpy()[index] != twins["ts"].to_numpy())
        redated = index[is_new[index]]
        grown = index[rows["repeats"].to_numpy()[index] > twins["repeats"].to_numpy()]
        raise_repeats(engine, dataset, rows.take(grown))
        if len(redated):
            remove_twins(engine, dataset, rows.take(redated))
            narrow_coverage(engine, dataset)
            report.redated += len(redated)
        return rows.filter(is_new)

    def _append(self, rows: pa.Table, dataset: str, source: str) -> int:
        batch = Batch(self._ledger.open(), dataset, source, self._catalogue)
        self._store.append(batch, rows)
        return batch.id

    def _load_file(
        self, path: Path, dataset: str, options: ReadOptions, progress: Progress | None
    ) -> Iterator[FileReport]:
        report = FileReport(path=_printable(path))
        try:
            for document in read_documents(path, options, self._knowledge):
                report.path, report.format = _printable(path, document.member), document.format
                if document.is_inventory:
                    self._load_inventory(document, dataset, report)
                else:
                    source = _printable(path.resolve(), document.member)
                    store = partial(self.store_new, dataset=dataset, source=source, report=report, options=options)
                    for _ in self._storing(document, store):
                        if progress:
                            progress(path, document.bytes_read(), path.stat().st_size)
                report.notes = document.notes
                if not report.rows + report.duplicates + report.placed:
                    report.error = f"{report.path} is empty: it has no log lines. Check that the export finished."
                yield report
                report = FileReport(path=_printable(path))
        except UserError as error:
            report.error = str(error).replace(str(path), _printable(path))
            yield report

    def _storing(self, document: Document, store: Callable[[pa.Table], None]) -> Iterator[None]:
        """Yields after each batch, and reads the next one while that is being stored."""
        storing: Future[None] | None = None
        with tempfile.TemporaryFile(dir=self._folder.path) as scratch, ThreadPoolExecutor(1, "store") as writer:
            counter = OccurrenceCounter(scratch)
            try:
                for rows in self.maker.batches(document.records):
                    rows = counter.numbered(rows)
                    if storing:
                        storing.result()
                    storing = writer.submit(store, rows)
                    yield
            finally:
                if storing:
                    storing.result()

    def _load_inventory(self, document: Document, dataset: str, report: FileReport) -> None:
        for rows in self.maker.batches(document.records):
            with self.paused():
                self._store.add_inventory(dataset, rows)
            report.placed += pc.count(pc.map_lookup(rows["entities"], MODEM, "first")).as_py()


def _printable(path: Path, member: str = "") -> str:
    return f"{path}{member and '!'}{member}".encode(errors="replace").decode()
