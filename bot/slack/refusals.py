"""Telling Slack's verdict on a request from a failure to get one."""

import re

from slack_sdk.errors import SlackApiError

_SLACKS_OWN_FAULTS = {"internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"}


def reason_for(error: SlackApiError) -> str:
    return _error_name(error) or f"HTTP {error.response.status_code}, with no answer from the API"


def is_outage(error: SlackApiError) -> bool:
    name = _error_name(error)
    return error.response.status_code != 200 or not name or name in _SLACKS_OWN_FAULTS


def _error_name(error: SlackApiError) -> str | None:
    """None for a page that isn't the API's, such as a proxy's: the SDK puts its start where the name would be."""
    data = error.response.data
    name = str(data.get("error", "")) if isinstance(data, dict) else ""
    return name if re.fullmatch(r"\w{1,60}", name) else None
