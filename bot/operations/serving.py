"""What `serve` is made of."""

import logging
import os

from bot.digests.scheduler import Scheduler
from bot.operations.command_server import CommandServer
from bot.operations.health import Health, disk_trouble
from bot.operations.local_socket import claimed
from bot.operations.supervisor import Part, Supervisor
from bot.requests import WarmUpRequest
from bot.service import Service
from bot.slack.poster import Poster
from bot.slack.server import SlackServer
from config.data_folder import DataFolder
from config.errors import UserError
from config.settings import Settings

log = logging.getLogger(__name__)


def serve_until_stopped(settings: Settings, supervisor: Supervisor, *, with_slack: bool) -> None:
    folder, health = DataFolder(settings.data_dir), Health()
    with claimed(settings.data_dir) as listener, Service(settings) as service:
        health.checks = {"stores": service.check_stores, "disk": lambda: disk_trouble(folder.path)}
        parts = _parts(service, with_slack=with_slack) | {"commands": CommandServer(service, health, listener)}
        service.warm_up(WarmUpRequest())
        if still_busy := supervisor.run(parts):
            for message in supervisor.deaths:
                log.error("%s", message)
            log.warning(
                "Stopped without waiting for: %s. Unfinished work resumes at the next start.", ", ".join(still_busy)
            )
            os._exit(bool(supervisor.deaths))  # a store can't be closed under a query, and both survive a sudden end
    if supervisor.deaths:
        raise UserError(supervisor.deaths[0])
    log.info("Stopped.")


def _parts(service: Service, *, with_slack: bool) -> dict[str, Part]:
    """Each takes its ports and reads its files as it is made, so that a fault shows before anything has started."""
    parts: dict[str, Part] = {}
    if with_slack:
        parts["Slack"] = SlackServer(service)
        parts["digests"] = Scheduler(service, Poster(service.folder))
    return parts
