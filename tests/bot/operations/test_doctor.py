import json
import socket

import pytest

from bot.operations.doctor import inputs, remote, storage
from bot.operations.doctor.checkup import check_up
from config.data_folder import DataFolder
from config.errors import UserError
from config.settings import Settings
from tests.bot.slack.serving import closed_port
from tests.support.command import modembot
from tests.support.ollama import FakeOllama
from tests.support.slack.fake import FakeSlack, shipped_manifest
from tests.support.slack.methods import APP_TOKEN, BOT_TOKEN


def verdicts(findings):
    return {finding["subject"]: finding["verdict"] for finding in findings}


def slack_findings(slack, **changes):
    tokens = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN} | changes
    return list(remote.slack(Settings(slack_api_url=slack.api.url, **tokens), wanted=True, is_serving=False))


def test_it_works_beside_serve(serve):
    done = modembot("doctor", "--json", "--planner", "rules", "--data-dir", serve.data_dir)
    found = verdicts(json.loads(done.stdout))
    assert [found[subject] for subject in ("serve", "run state", "log store", "feeds")] == ["ok"] * 4
    assert (found["data folder"], done.returncode) == ("warning", 0)


def test_on_a_new_install_it_fails_for_the_tokens_and_creates_nothing(tmp_path):
    done = modembot("doctor", "--planner", "rules", "--data-dir", tmp_path / "new")
    (failure,) = [line for line in done.stdout.splitlines() if line.startswith("failed")]
    assert "SLACK_BOT_TOKEN is not set. Copy it from" in failure
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])


def test_a_bad_setting_is_the_one_finding(monkeypatch):
    monkeypatch.setenv("MODEMBOT_MODLE", "tiny")
    ((subject, verdict, text),) = check_up({}, with_slack=True)
    assert (subject, verdict) == ("settings", "failed")
    assert "Did you mean MODEMBOT_MODEL?" in text


def test_good_tokens_and_scopes_pass():
    with FakeSlack() as slack:
        assert [finding.verdict for finding in slack_findings(slack)] == ["ok"] * 3


def test_a_missing_scope_is_named():
    manifest = shipped_manifest()
    manifest["oauth_config"]["scopes"]["bot"].remove("files:read")
    with FakeSlack(manifest) as slack:
        (failure,) = [finding.text for finding in slack_findings(slack) if finding.verdict == "failed"]
    assert failure.startswith("The app lacks files:read. Paste")


@pytest.mark.parametrize(("name", "token"), [("SLACK_BOT_TOKEN", "xoxb-old"), ("SLACK_APP_TOKEN", "xapp-old")])
def test_a_refused_token_is_named(name, token):
    with FakeSlack() as slack, pytest.raises(UserError, match=f"Slack refused {name}"):
        slack_findings(slack, **{name: token})


@pytest.mark.parametrize(
    ("model", "planner", "verdict", "text"),
    [
        ("tiny", "auto", "ok", "Ollama has tiny"),
        ("large", "auto", "warning", "Run `ollama pull large`"),
        ("large", "hybrid", "failed", "Run `ollama pull large`"),
    ],
)
def test_a_missing_model_fails_only_a_planner_that_depends_on_it(model, planner, verdict, text):
    ollama = FakeOllama()
    ollama.pulled = ["tiny:latest"]
    (finding,) = remote.model(Settings(OLLAMA_HOST=ollama.url, model=model, planner=planner))
    ollama.stop()
    assert finding.verdict == verdict
    assert text in finding.text


def test_an_absent_ollama_is_explained():
    with closed_port() as url:
        (finding,) = remote.model(Settings(OLLAMA_HOST=url))
    assert "check MODEMBOT_OLLAMA_HOST" in finding.text


def test_a_taken_port_and_a_missing_feed_fail(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = Settings(syslog_address=taken.getsockname()[1], follow=[tmp_path / "absent.log"])
        port, feed = *inputs.ports(settings), *inputs.feeds(settings, is_serving=False)
    assert port.verdict == feed.verdict == "failed"
    assert "MODEMBOT_SYSLOG_ADDRESS" in port.text
    assert "MODEMBOT_FOLLOW" in feed.text


def test_a_damaged_database_fails(tmp_path):
    folder = DataFolder(tmp_path)
    folder.db.table("notes").insert_all({"text": "x" * 1000} for _ in range(50))
    folder.db.close()
    with folder.state_path.open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(UserError, match="is damaged"):
        list(storage.run_state(Settings(data_dir=tmp_path)))


def test_a_faulty_schedules_file_fails(tmp_path):
    (tmp_path / "schedules.yaml").write_text("digets: []")
    with pytest.raises(UserError, match=r"schedules\.yaml"):
        list(inputs.schedules(Settings(schedules_file=tmp_path / "schedules.yaml")))
