"""`serve` starts with what it needs, and otherwise says in one line what is wrong."""

import pytest

from tests.bot.slack.plant_logs import COUNT_T3S, FOR_NOISY
from tests.bot.slack.serving import Bot, closed_port
from tests.support.slack.fake import FakeSlack
from tests.support.slack.methods import APP_TOKEN
from tests.support.slack.web_api import error_page


@pytest.fixture
def slack():
    with FakeSlack() as slack:
        yield slack


@pytest.fixture
def error_from_serve(slack, tmp_path):
    def run(**environment):
        bot = Bot(slack, tmp_path / "data", **environment)
        assert bot.run_to_its_end() == 1
        (line,) = bot.output.splitlines()
        assert "secret" not in line  # every token here has that word in it
        return line

    return run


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
def test_a_missing_or_wrong_token_is_named(error_from_serve, name, token, error):
    assert error_from_serve(**{name: token}).startswith(f"Error: {error}")


def test_an_unreachable_api_is_explained(error_from_serve):
    with closed_port() as url:
        assert error_from_serve(MODEMBOT_SLACK_API_URL=url).startswith("Error: Can't reach Slack (")


def test_an_outage_is_not_blamed_on_the_token(error_from_serve, slack):
    slack.fail("auth.test", error_page(503))
    assert error_from_serve().startswith("Error: Can't reach Slack (HTTP 503")


def test_a_socket_that_does_not_open_is_not_called_connected(error_from_serve, slack):
    slack.socket.refuses_connections = True
    assert error_from_serve().startswith("Error: Slack accepted the tokens, but its WebSocket didn't open.")


def test_with_no_ollama_it_answers_and_says_so_once(slack, new_loaded_folder):
    with closed_port() as url, Bot(slack, new_loaded_folder(), "hybrid", MODEMBOT_OLLAMA_HOST=url) as bot:
        question, first = bot.ask(f"@modembot {COUNT_T3S}")
        _, second = bot.ask(FOR_NOISY, under=question)
        assert [first["text"].split()[0], second["text"].split()[0]] == ["7", "5"]
        assert bot.output.count("Ollama can't be reached") == 1


def test_another_slack_apps_oauth_settings_are_ignored(slack, new_loaded_folder, tmp_path):
    other_app = {"SLACK_CLIENT_ID": "1.2", "SLACK_CLIENT_SECRET": "other", "HOME": str(tmp_path)}
    with Bot(slack, new_loaded_folder(), **other_app) as bot:
        assert bot.ask(f"@modembot {COUNT_T3S}")[1]["text"].startswith("7 T3 timeouts")
