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
        ("MODEMBOT_MODEL_DEADLINE", "0", "model_deadline"),
        ("MODEMBOT_STATE_VISIT_OVERRIDES", "plan=4", "JSON"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, complaint):
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=complaint):
        load_settings()
