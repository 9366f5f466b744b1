"""`modembot backup` and `modembot restore`."""

from functools import partial
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import typer
from rich.filesize import decimal

from bot.cli.options import DataDir, Timezone
from bot.cli.session import interruptibly, open_service, progress_bar
from config.errors import UserError
from config.settings import load_settings


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, such as modembot.zip.", metavar="FILE", readable=False)],
    data_dir: DataDir = None,
    timezone: Timezone = None,
) -> None:
    """Copy the logs, threads, runs and schedules into one file. `serve` may keep running."""
    from bot.requests import BackupRequest
    from config.data_folder import has_data

    settings = load_settings(data_dir=data_dir, timezone=timezone)
    if not has_data(settings.data_dir):
        raise UserError(f"There is no modembot data in {settings.data_dir}. Check --data-dir.")
    with open_service(settings) as service, progress_bar("Backing up") as progress:
        result = interruptibly(lambda: service.back_up(BackupRequest(path=file.absolute()), progress))
    print(f"Backed up {result.lines:,} log lines and the run state to {file} ({decimal(result.size)}).")


def restore(
    file: Annotated[Path, typer.Argument(help="What `modembot backup` wrote.", metavar="FILE", readable=False)],
    data_dir: DataDir = None,
    timezone: Timezone = None,
) -> None:
    """Fill an empty data folder from a backup."""
    settings = load_settings(data_dir=data_dir, timezone=timezone)
    from bot.operations import backup
    from bot.service import open_store
    from config.knowledge import load_knowledge

    opener = partial(open_store, settings, load_knowledge(settings.site_file))
    with progress_bar("Restoring") as progress:
        result = interruptibly(
            lambda: backup.restore(file, settings.data_dir, opener, progress),
            parting="Empty the data folder before you restore again.",
        )
    taken_at = result.taken_at.astimezone(ZoneInfo(settings.timezone))
    print(f"Restored {result.lines:,} log lines and the run state, as they were at {taken_at:%Y-%m-%d %H:%M %Z}.")
