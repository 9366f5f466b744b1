"""Who may be served, and where. Nothing is allowed until Slack has vouched for it."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from slack_sdk import WebClient

from bot.slack.failures import calling_slack, part_of
from config.settings import Settings

Json = dict[str, Any]


class RefusedError(Exception):
    """Its message is told to the person, and written in the audit trail."""


class Person(NamedTuple):
    name: str
    timezone: str


class Gate:
    """Each check raises RefusedError, or CallFailedError if it could not be made."""

    def __init__(self, client: WebClient, team: str, settings: Settings, trust_for: float) -> None:
        self._client = client
        self._team = team
        self._settings = settings
        self._trust_for = trust_for
        self._known: dict[str, tuple[float, Json]] = {}

    def admit_person(self, user_id: str) -> Person:
        settings = self._settings
        if settings.allowed_users and user_id not in (*settings.allowed_users, *settings.admins):
            raise RefusedError("You are not on the list of people who may use me (MODEMBOT_ALLOWED_USERS).")
        user = self._look_up(user_id, lambda: part_of(self._client.users_info(user=user_id), "user"))
        if user.get("deleted") or user.get("is_bot") or user_id == "USLACKBOT":
            raise RefusedError("I answer only people with an active account.")
        teams = [user.get("team_id"), *(user.get("enterprise_user") or {}).get("teams", [])]
        if (self._team not in teams or user.get("is_stranger")) and not settings.allow_external:
            raise RefusedError("I answer only members of the workspace that runs me (MODEMBOT_ALLOW_EXTERNAL).")
        if (user.get("is_restricted") or user.get("is_ultra_restricted")) and not settings.allow_guests:
            raise RefusedError("I don't answer guest accounts (MODEMBOT_ALLOW_GUESTS).")
        name = (user.get("profile") or {}).get("display_name") or user.get("real_name") or user.get("name") or user_id
        return Person(name, _known_zone(user.get("tz") or "") or settings.timezone)

    def admit_channel(self, channel_id: str, *, is_marked_external: bool = False, is_direct: bool = False) -> None:
        """An event's own mark is newer than what may be remembered of its channel.

        A direct message has one reader, who is checked as a person.
        """
        if self._settings.allowed_channels and channel_id not in self._settings.allowed_channels:
            raise RefusedError("This is not one of the channels that I may use (MODEMBOT_ALLOWED_CHANNELS).")
        if self._settings.allow_external:
            return
        if is_marked_external or (not is_direct and self._is_shared(channel_id)):
            raise RefusedError("I don't answer where people outside this workspace can read (MODEMBOT_ALLOW_EXTERNAL).")

    def _is_shared(self, channel_id: str) -> bool:
        channel = self._look_up(
            channel_id, lambda: part_of(self._client.conversations_info(channel=channel_id), "channel")
        )
        with_sister_workspace = channel.get("is_shared") and not channel.get("is_im")
        return bool(channel.get("is_ext_shared") or channel.get("is_pending_ext_shared") or with_sister_workspace)

    def _look_up(self, slack_id: str, fetch: Callable[[], Json]) -> Json:
        """An expired record is never used, even when Slack can't be asked."""
        expires, record = self._known.get(slack_id, (float("-inf"), {}))
        if time.monotonic() >= expires:
            with calling_slack():
                record = fetch()
            self._known[slack_id] = time.monotonic() + self._trust_for, record
        return record


def _known_zone(name: str) -> str | None:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
