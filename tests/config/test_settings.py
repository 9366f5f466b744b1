import pytest

from config.errors import UserError
from config.settings import load_settings


def test_a_flag_beats_the_environment(monkeypatch):
    monkeypatch.setenv("MODEMBOT_PLANNER", "state")
    assert load_settings(planner=None).planner == "state"
    assert load_settings(planner="rules").planner == "rules"


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("MODEMBOT_TIMEZONE", "Eastern", "America/New_York"),
        ("MODEMBOT_MODEL_DEADLINE", "0", "MODEMBOT_MODEL_DEADLINE: Input should be greater than 0"),
        ("MODEMBOT_MODEL_DEADLINE", "nan", "MODEMBOT_MODEL_DEADLINE"),
        ("MODEMBOT_ALLOWED_USERS", " , ", "MODEMBOT_ALLOWED_USERS: the list is empty"),
        ("MODEMBOT_ALLOWED_CHANNELS", "#noc,#ops", "MODEMBOT_ALLOWED_CHANNELS: write channel ids [^;]*$"),
        ("MODEMBOT_ALLOW_GUESTS", "maybe", "MODEMBOT_ALLOW_GUESTS"),
        ("MODEMBOT_HEALTH_ADDRESS", "::1", "write a port"),
        ("MODEMBOT_HEALTH_ADDRESS", "http://localhost:9100", "write a port"),
        ("MODEMBOT_SLACK_API_URL", "localhost/api", "starts with https://"),
        ("MODEMBOT_KEEP_LOGS_DAYS", "0", "MODEMBOT_KEEP_LOGS_DAYS"),
        ("MODEMBOT_ALLOWED_USER", "U1", "MODEMBOT_ALLOWED_USER is not a setting. Did you mean MODEMBOT_ALLOWED_USERS?"),
        ("MODEMBOT_SLACK_BOT_TOKEN", "xoxb-1", "Did you mean SLACK_BOT_TOKEN?"),
        ("MODEMBOT_PORT", "8080", "MODEMBOT_PORT is not a setting"),
        ("MODEMBOT_STATE_VISIT_OVERRIDES", "plan=4", "JSON"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, complaint):
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=complaint):
        load_settings()


def test_a_bad_flag_is_named_as_it_was_typed():
    with pytest.raises(UserError, match="--timezone: 'Mars' is not a time zone"):
        load_settings(timezone="Mars")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MODEMBOT_COMMAND", "modembot"),
        ("MODEMBOT_SERVICE_HOST", "127.0.0.1"),
        ("MODEMBOT_PORT", "tcp://127.0.0.1:9100"),
        ("MODEMBOT_PORT_9100_TCP_PROTO", "tcp"),
    ],
)
def test_variables_that_scripts_and_kubernetes_set_are_let_be(monkeypatch, name, value):
    expected = load_settings()
    monkeypatch.setenv(name, value)
    assert load_settings() == expected


@pytest.mark.parametrize(
    ("written", "meant"), [("9100", "127.0.0.1:9100"), ("[::1]:9100", "[::1]:9100"), ("localhost:1", "localhost:1")]
)
def test_an_address_is_a_port_with_an_optional_host(monkeypatch, written, meant):
    monkeypatch.setenv("MODEMBOT_HEALTH_ADDRESS", written)
    assert str(load_settings().health_address) == meant
