"""The bot starts with what it needs, and otherwise says in one line what is wrong."""

import threading

import pytest

from config.errors import UserError
from tests.bot.slack.in_process import InProcessBot
from tests.bot.slack.plant_logs import MENTION
from tests.bot.slack.serving import closed_port
from tests.support.slack.methods import APP_TOKEN
from tests.support.slack.web_api import error_page


@pytest.fixture
def error_at_start(slack, service):
    def start(**settings):
        with pytest.raises(UserError) as caught:
            InProcessBot(slack, service, **settings).server.run(threading.Event())
        (line,) = str(caught.value).splitlines()
        assert "secret" not in line  # every token here has that word in it
        return line

    return start


@pytest.mark.parametrize(
    ("name", "token", "error"),
    [
        ("SLACK_BOT_TOKEN", "", "SLACK_BOT_TOKEN is not set."),
        ("SLACK_APP_TOKEN", "", "SLACK_APP_TOKEN is not set."),
        ("SLACK_BOT_TOKEN", APP_TOKEN, "SLACK_BOT_TOKEN is not a token that starts with xoxb-."),
        ("SLACK_BOT_TOKEN", "xoxb-old-secret", "Slack refused SLACK_BOT_TOKEN (invalid_auth)."),
        ("SLACK_APP_TOKEN", "xapp-old-secret", "Slack refused SLACK_APP_TOKEN (invalid_auth)."),
    ],
)
def test_a_missing_or_wrong_token_is_named(error_at_start, name, token, error):
    assert error_at_start(**{name: token}).startswith(error)


def test_an_unreachable_api_is_explained(error_at_start):
    with closed_port() as url:
        assert error_at_start(slack_api_url=url).startswith("Can't reach Slack (Connection refused)")


def test_an_outage_is_not_blamed_on_the_token(error_at_start, slack):
    slack.fail("auth.test", error_page(503))
    assert error_at_start().startswith("Can't reach Slack (HTTP 503")


def test_a_socket_that_does_not_open_is_not_called_connected(error_at_start, slack):
    slack.socket.refuses_connections = True
    assert error_at_start().startswith("Slack accepted the tokens, but its WebSocket didn't open.")


def test_another_slack_apps_oauth_settings_are_ignored(start_bot, monkeypatch, tmp_path):
    for name, value in {"SLACK_CLIENT_ID": "1.2", "SLACK_CLIENT_SECRET": "other", "HOME": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    assert start_bot().ask(MENTION)[1]["text"].startswith("7 T3 timeouts")
