"""`modembot serve` and `modembot manifest`."""

import logging
import signal
from typing import Annotated

import typer

from bot.cli.options import DataDir, Planner, Timezone
from bot.operations.logs import start_logging
from bot.operations.supervisor import Supervisor
from config.errors import UserError
from config.knowledge import shipped_text
from config.settings import load_settings

NoSlack = Annotated[bool, typer.Option("--no-slack", help="Do without Slack and its tokens.")]


def serve(
    no_slack: NoSlack = False, planner: Planner = None, data_dir: DataDir = None, timezone: Timezone = None
) -> None:
    """Answer in Slack, take in live feeds and post digests. Needs SLACK_BOT_TOKEN and SLACK_APP_TOKEN."""
    supervisor = Supervisor()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: supervisor.request_stop())
    settings = load_settings(data_dir=data_dir, timezone=timezone, planner=planner)
    start_logging(settings)
    try:
        if not no_slack:
            from bot.slack.connection import tokens

            tokens(settings)  # before the engine is loaded, which takes a while
        from bot.operations.serving import serve_until_stopped

        serve_until_stopped(settings, supervisor, with_slack=not no_slack)
    except UserError as error:
        if settings.log_format == "text":
            raise
        logging.getLogger(__name__).critical("%s", error)
        raise typer.Exit(1) from None


def manifest(data_dir: DataDir = None, timezone: Timezone = None) -> None:
    """Print the manifest from which to create the Slack app."""
    print(shipped_text("slack_manifest.yaml"), end="")
