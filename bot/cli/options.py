"""Options that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from config.errors import UserError
from config.settings import PlannerName

DataDir = Annotated[Path | None, typer.Option("--data-dir", help="Where logs and run state are kept.", metavar="DIR")]
Timezone = Annotated[
    str | None, typer.Option("--timezone", help="For questions, and for log times that name none.", metavar="ZONE")
]
Planner = Annotated[PlannerName | None, typer.Option("--planner", help="Who plans each question; auto unless set.")]
Now = Annotated[str | None, typer.Option("--now", help="Answer as if it were this time.", metavar="ISO")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON.")]


def parse_now(text: str | None, zone: str) -> datetime | None:
    if text is None:
        return None
    try:
        now = datetime.fromisoformat(text)
    except ValueError:
        now = None
    if not now or not 1971 < now.year < 2200:
        raise UserError(f"--now {text!r} is not a time that I can use. Write it like 2026-03-10T14:00:00-04:00.")
    return now if now.tzinfo else now.replace(tzinfo=ZoneInfo(zone))
