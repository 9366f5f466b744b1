"""`modembot ingest` and `modembot reindex`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from bot.cli.options import AsJson, DataDir, Timezone
from bot.cli.session import interruptibly, open_service
from config.settings import load_settings

if TYPE_CHECKING:
    from bot.requests import Commands, IngestResult


def ingest(
    paths: Annotated[
        list[Path], typer.Argument(help="Files or folders; plain or gzip.", metavar="PATH...", readable=False)
    ],
    as_json: AsJson = False,
    data_dir: DataDir = None,
    timezone: Timezone = None,
) -> None:
    """Load log files. Lines that are stored already are not added again."""
    with open_service(load_settings(data_dir=data_dir, timezone=timezone)) as service:
        result = load_with_progress(service, paths)
    from bot.views.table import printable

    for file in result.files:
        if file.error:
            kept = f" The {file.rows:,} rows before that are stored." if file.rows else ""
            print(printable(f"Error: {file.error}{kept}"), file=sys.stderr)
        elif not as_json:
            counts = {"already stored": file.duplicates, "kept unparsed": file.unparsed, "without a time": file.undated}
            details = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
            print(printable(f"{file.path}: {file.rows:,} row{'s' * (file.rows != 1)} added{details}"))
    if as_json:
        print(result.model_dump_json())
    if any(file.error for file in result.files):
        raise typer.Exit(1)


def load_with_progress(service: "Commands", paths: list[Path]) -> "IngestResult":
    from bot.requests import IngestRequest
    from bot.views.table import printable

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(path: Path, done: int, size: int) -> None:
            bar.update(task, description=printable(path.name), completed=done, total=size)

        return interruptibly(lambda: service.ingest(IngestRequest(paths=paths), advance))


def reindex(data_dir: DataDir = None, timezone: Timezone = None) -> None:
    """Classify the stored lines again, after the event kinds or entity types have changed."""
    with open_service(load_settings(data_dir=data_dir, timezone=timezone)) as service:
        rows = interruptibly(service.reindex)
    print(f"{rows:,} rows classified again." if rows else "Every row is up to date.")
