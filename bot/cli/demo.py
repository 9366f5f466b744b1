"""`modembot demo`."""

import sys
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from bot.cli.ask import answer_to, converse, new_thread, show
from bot.cli.ingest import load_with_progress
from bot.cli.options import Now, Planner, Timezone, parse_now
from bot.cli.session import interruptibly, open_own_service, warm_up
from config.errors import UserError
from config.settings import load_settings

if TYPE_CHECKING:
    from bot.requests import Commands

_MOST_POLLED = 20_000  # a day's polls of more modems would take minutes to load


def demo(
    modems: Annotated[int, typer.Option(min=10, max=5_000_000, help="The plant's size.")] = 800,
    days: Annotated[int, typer.Option(min=1, max=3650, help="How much history it has.")] = 7,
    seed: Annotated[int, typer.Option(help="The same seed and --now give the same logs.")] = 1,
    now: Now = None,
    planner: Planner = None,
    data_dir: Annotated[Path | None, typer.Option(help="Keep the plant in this new folder.", metavar="DIR")] = None,
    timezone: Timezone = None,
) -> None:
    """Load a simulated plant and chat about it. Your own data is not touched."""
    from bot.requests import IngestRequest
    from tools.simulator.options import EVERYTHING
    from tools.simulator.simulation import Simulation

    with tempfile.TemporaryDirectory(prefix="modembot-demo-") as scratch:
        settings = load_settings(data_dir=data_dir or Path(scratch, "data"), timezone=timezone, planner=planner)
        zone, fixed_now = ZoneInfo(settings.timezone), parse_now(now, settings.timezone)
        with open_own_service(settings) as service:
            if interruptibly(service.has_logs):
                raise UserError(
                    f"{data_dir} has logs already, and simulated ones must not mix with them. "
                    "Use a new folder, or `modembot chat` for this one."
                )
            options = EVERYTHING if modems <= _MOST_POLLED else replace(EVERYTHING, polled_days=0, silent_outages=0)
            simulation = Simulation(
                end=(fixed_now or datetime.now(zone)).astimezone(zone),
                modems=modems,
                days=days,
                seed=seed,
                options=options,
            )
            simulation.write(Path(scratch, "logs"))
            loaded = load_with_progress(service, IngestRequest(paths=[Path(scratch, "logs")]))
            if error := next((file.error for file in loaded.files if file.error), None):
                raise UserError(error)
            polls = f"{sum(file.readings for file in loaded.files):,} readings" if options.polled_days else "no polls"
            print(
                f"A simulated plant: {modems:,} modems, {days} days, {loaded.rows:,} log lines, {polls}.",
                file=sys.stderr,
            )
            questions = _tour(simulation.incidents[0].entity, simulation.modems[0].cpes[0].ip)
            if sys.stdin.isatty() and sys.stdout.isatty():
                print("Try:", *questions, sep="\n  ", file=sys.stderr)
                converse(service, None, fixed_now)
            else:
                _print_exchanges(service, questions, fixed_now)


def _tour(noisy_rpd: str, cpe_ip: str) -> list[str]:
    return [
        f"which modems on {noisy_rpd} had T3s overnight?",
        "just the top 3",
        "show me the lines for #1",
        f"which node is {cpe_ip} on?",
        "how many faults by kind yesterday?",
        "how many reboots by firmware?",
    ]


def _print_exchanges(service: "Commands", questions: list[str], now: datetime | None) -> None:
    warm_up(service)
    thread = new_thread()
    for question in questions:
        print(f"\n> {question}")
        show(answer_to(service, question, thread, now))
