"""A real `serve`, and commands beside it."""

import json
import re
import signal
import socket
import subprocess
import sys

import httpx
from prometheus_client.parser import text_string_to_metric_families

from bot.operations.local_socket import socket_path
from bot.requests import AskRequest
from tests.bot.operations.serving import Serve
from tests.bot.slack.serving import Bot, clean_environment
from tests.support.command import modembot
from tests.support.slack.fake import FakeSlack
from tests.support.slack.waiting import wait_until
from tests.support.small_plant import RENEW, D, syslog


def page(serve, path):
    wait_until(lambda: "/health" in serve.output, "the health port")
    return httpx.get(re.search(r"(http://\S+)/health", serve.output)[1] + path, trust_env=False, timeout=60)


def metrics(serve):
    families = text_string_to_metric_families(page(serve, "/metrics").text)
    return {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}


def test_a_command_is_answered_by_serve_without_loading_the_engine(serve):
    script = """import sys, bot.cli.app
try: bot.cli.app.main()
finally: print(sorted({"chdb", "clickhouse_connect", "pandas", "pyarrow"} & set(sys.modules)))"""
    command = [sys.executable, "-c", script, "ask", "how many T3s?", "--json", "--data-dir", serve.data_dir]
    answer, loaded = subprocess.check_output(command, text=True).splitlines()
    assert (json.loads(answer)["value"], loaded) == (6, "[]")


def test_only_the_owner_can_reach_the_socket_and_the_stores(serve):
    modes = {path.name: path.stat().st_mode & 0o077 for path in serve.data_dir.iterdir()}
    assert [modes[name] for name in ("run", "logs", "state.db")] == [0, 0, 0]


def test_a_second_serve_is_refused_and_leaves_the_first_alone(serve):
    done = modembot("serve", "--no-slack", "--data-dir", serve.data_dir)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "`modembot serve` is already running" in done.stderr
    assert modembot("health", "--data-dir", serve.data_dir).returncode == 0


def test_health_is_green_and_metrics_count_questions_and_feed_lines(serve):
    assert page(serve, "/health").json() == {"healthy": True, "failing": []}
    before, fed = metrics(serve), ("modembot_feed_lines_total", str(serve.live_log))
    serve.service().ask(AskRequest(question="how many T3s?"))
    with serve.live_log.open("a") as log:
        print(syslog("2026-11-04T12:31", D, RENEW, priority=133), file=log)
    wait_until(lambda: metrics(serve)[fed] == before[fed] + 1, "the line to be counted")
    after = metrics(serve)
    for counted in [("modembot_questions_total", "answered", "rules"), ("modembot_answer_seconds_count",)]:
        assert after[counted] == before.get(counted, 0) + 1
    assert after["modembot_inbox_backlog",] == after["modembot_outbox_backlog",] == 0


def test_the_log_is_json_and_holds_no_question(serve):
    run_id = serve.service().ask(AskRequest(question="how many T4s?")).run_id
    records = [json.loads(line) for line in serve.output.splitlines()]
    assert [record["status"] for record in records if record.get("run_id") == run_id] == ["answered"]
    assert "T4s" not in serve.output


def test_a_killed_serve_leaves_nothing_in_the_way_and_sigterm_stops_it_cleanly(tmp_path):
    with Serve(tmp_path / "data") as killed:
        killed.stop(signal.SIGKILL)
    assert socket_path(killed.data_dir).exists()
    assert killed.service() is None
    with Serve(tmp_path / "data") as serve:
        assert serve.stop() == 0
    assert serve.output.endswith("INFO Stopped.\n")
    assert "Traceback" not in serve.output
    assert not socket_path(serve.data_dir).exists()


def test_a_port_in_use_stops_start_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        environment = clean_environment() | {"MODEMBOT_HEALTH_ADDRESS": str(taken.getsockname()[1])}
        done = modembot("serve", "--no-slack", "--data-dir", tmp_path, env=environment)
    assert done.returncode == 1
    assert re.fullmatch(r"Error: Can't listen .*in use.* MODEMBOT_HEALTH_ADDRESS\.\n", done.stderr)


def test_health_is_red_while_slack_can_not_be_heard_and_green_again_after(tmp_path):
    with FakeSlack() as slack, Bot(slack, tmp_path / "data", MODEMBOT_HEALTH_ADDRESS="0") as bot:
        wait_until(lambda: page(bot, "/health").status_code == 200, "green")
        slack.socket.refuses_connections = True
        slack.socket.drop()
        wait_until(lambda: page(bot, "/health").json()["failing"] == ["slack"], "red")
        slack.socket.refuses_connections = False
        wait_until(lambda: page(bot, "/health").status_code == 200, "green again", 90)


def test_redate_moves_what_was_read_in_the_wrong_zone(serve, tmp_path):
    (path := tmp_path / "local.csv").write_text("Time,Priority,Description\n2026-11-03 10:00:00,Notice,Link up\n")
    ingest = ("ingest", path, "--modem", D, "--json", "--data-dir", serve.data_dir, "--timezone")
    modembot(*ingest, "UTC")
    assert json.loads(modembot(*ingest, "Asia/Tokyo", "--redate").stdout)["files"][0]["redated"] == 1
