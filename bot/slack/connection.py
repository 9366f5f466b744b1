"""The tokens, the Web API's client, and the addresses that belong to Slack."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from pydantic import SecretStr
from slack_sdk import WebClient

from bot.slack.failures import CallFailedError, calling_slack
from config.errors import UserError
from config.settings import Settings

API_TIMEOUT = 15


class Tokens(NamedTuple):
    bot: str
    events: str  # the app-level token in Socket Mode, and the signing secret over HTTP


class Identity(NamedTuple):
    team: str
    user: str


def tokens(settings: Settings) -> Tokens:
    def checked(name: str, secret: SecretStr | None, prefix: str, where: str) -> str:
        token = secret.get_secret_value().strip() if secret else ""
        if not token or not token.startswith(prefix) or not token.isascii() or not token.isprintable():
            fault = "is not set" if not token else f"is not a token that starts with {prefix}" if prefix else "is wrong"
            raise UserError(f"{name} {fault}. Copy it from your Slack app's {where} page; docs/slack.md has the steps.")
        return token

    bot = checked("SLACK_BOT_TOKEN", settings.slack_bot_token, "xoxb-", "OAuth & Permissions")
    if settings.slack_http_address:
        return Tokens(bot, checked("SLACK_SIGNING_SECRET", settings.slack_signing_secret, "", "Basic Information"))
    return Tokens(bot, checked("SLACK_APP_TOKEN", settings.slack_app_token, "xapp-", "Basic Information"))


def web_client(settings: Settings) -> WebClient:
    return WebClient(
        tokens(settings).bot,
        base_url=settings.slack_api_url.rstrip("/") + "/",
        timeout=API_TIMEOUT,
        retry_handlers=[],  # the SDK would send a post again when only its reply was lost
        logger=sdk_log("web", logging.CRITICAL),  # each failure is raised too, and explained by its caller
    )


def identify(client: WebClient) -> Identity:
    with explained("SLACK_BOT_TOKEN"):
        reply = client.auth_test()
    return Identity(reply["team_id"], reply["user_id"])


def is_slacks(url: str, subdomain: str, client: WebClient) -> bool:
    """Whether an address from a payload is on the API's own host, or on its subdomain for that purpose."""
    api = urlsplit(client.base_url)
    return url.startswith((f"{api.scheme}://{api.netloc}/", f"https://{subdomain}.{api.hostname}/"))


def sdk_log(part: str, level: int) -> logging.Logger:
    logger = logging.getLogger(f"slack.{part}")
    logger.setLevel(level)
    return logger


@contextmanager
def explained(token_name: str) -> Iterator[None]:
    """For calls at start-up."""
    try:
        with calling_slack():
            yield
    except CallFailedError as error:
        if error.is_verdict:
            advice = f"Slack refused {token_name} ({error}). Copy it again from your Slack app's settings."
        else:
            advice = f"Can't reach Slack ({error}). Check the network and MODEMBOT_SLACK_API_URL."
        raise UserError(advice) from None
