"""The manifest from which the Slack app is made."""

import yaml

from config.errors import UserError
from config.knowledge import shipped_text


def manifest(request_url: str | None = None) -> str:
    """For Socket Mode, or with `request_url` for events over HTTP."""
    text = shipped_text("slack_manifest.yaml")
    if request_url is None:
        return text
    if not request_url.startswith("https://"):
        raise UserError("Slack sends events only over HTTPS. Give an address such as https://bot.example.net/slack.")
    app = yaml.safe_load(text)
    app["settings"]["socket_mode_enabled"] = False
    for part in ("event_subscriptions", "interactivity"):
        app["settings"][part]["request_url"] = request_url
    for command in app["features"]["slash_commands"]:
        command["url"] = request_url
    return yaml.safe_dump(app, sort_keys=False)
