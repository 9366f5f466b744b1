"""A real `serve` that polls one CMTS that answers and one that does not."""

import json

from tests.bot.operations.serving import Serve
from tests.bot.operations.test_serve import metrics
from tests.support.command import modembot
from tests.support.slack.waiting import wait_until
from tests.support.snmp_agent import COMMUNITY, agent, needs_snmpd, udp_socket


@needs_snmpd
def test_a_dead_cmts_is_reported_and_the_community_is_written_nowhere(tmp_path):
    with agent(tmp_path, [8, 1]) as port, udp_socket() as silent:
        living, dead = f"127.0.0.1:{port}", f"127.0.0.1:{silent.getsockname()[1]}"
        environment = {
            "MODEMBOT_SNMP_CMTS": f"{living},{dead}",
            "MODEMBOT_SNMP_COMMUNITY": COMMUNITY,
            "MODEMBOT_SNMP_TIMEOUT": "0.3",
            "MODEMBOT_HEALTH_ADDRESS": "0",
        }
        with Serve(tmp_path / "data", **environment) as serve:
            wait_until(lambda: metrics(serve)["modembot_feed_failing", f"snmp {dead}"], "the dead CMTS's report")
            wait_until(lambda: ("modembot_snmp_poll_seconds", f"snmp {living}") in metrics(serve), "the poll")
            done = modembot("doctor", "--json", "--planner", "rules", "--data-dir", serve.data_dir)
            assert not any(serve.service().troubles().values())  # a restart would not help
            assert serve.stop() == 0
    found = {
        finding["verdict"]: finding["text"] for finding in json.loads(done.stdout) if finding["subject"] == "feeds"
    }
    assert found["ok"] == f"snmp {living} has given 4 readings."
    assert found["failed"].startswith(f"snmp {dead}: The last poll failed, so its modems keep their earlier state.")
    written = [path.read_bytes() for path in serve.data_dir.rglob("*") if path.is_file()]
    assert not any(COMMUNITY.encode() in text for text in (*written, serve.output.encode(), done.stdout.encode()))
