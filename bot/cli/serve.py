"""`modembot serve` and `modembot manifest`."""

import logging
import signal
import threading

from bot.cli.options import DataDir, Planner, Timezone
from bot.cli.session import open_service
from config.knowledge import shipped_text
from config.settings import load_settings


def serve(planner: Planner = None, data_dir: DataDir = None, timezone: Timezone = None) -> None:
    """Answer in Slack. Needs SLACK_BOT_TOKEN and SLACK_APP_TOKEN."""
    from bot.slack.connection import tokens
    from bot.slack.server import SlackServer

    settings = load_settings(data_dir=data_dir, timezone=timezone, planner=planner)
    tokens(settings)  # before the store is opened, which takes a while
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    stop = threading.Event()
    with open_service(settings) as service:
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signal_number, lambda *_: stop.set())
        service.warm_up()
        SlackServer(service).run(stop)


def manifest(data_dir: DataDir = None, timezone: Timezone = None) -> None:
    """Print the manifest from which to create the Slack app."""
    print(shipped_text("slack_manifest.yaml"), end="")
