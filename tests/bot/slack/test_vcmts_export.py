"""The main job, through `serve`: questions about the fields of a virtual CMTS's export, with no site file."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

from tests.bot.slack.serving import Bot, load_logs
from tests.support.slack.directory import DM
from tests.support.slack.markup import live_markup, shown

BODIES = [
    *[{"Logger": "cmts.Ranging", "Message": "Ranging retried", "UcId": "0x29"}] * 7,
    *[{"Logger": "cmts.Ranging", "Message": "Ranging retried", "UcId": "0x2a"}] * 5,
    *[{"Logger": "cmts.Flows", "Message": "Flow added", "UcId": 41}] * 2,
    *[{"Logger": "<!channel>", "Message": "State saved"}] * 3,
    {"Message": "Heartbeat"},
]


def kibana_export():
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["_index", "_id", "_source.date", "_source.log", "_source.pod_name", "_source.site_name"])
    for number, fields in enumerate(BODIES):
        time = datetime(2026, 11, 3, 15, tzinfo=UTC) + timedelta(seconds=number)
        body = {"Role": "active", "Severity": "INFO", "CmMacAddress": f"02:00:00:aa:00:0{number % 4}"} | fields
        log = f"{time:%Y-%m-%dT%H:%M:%S}.000000000Z stdout F {json.dumps(body)}"
        writer.writerow(["logs", f"row{number}", f"Nov 3, 2026 @ {time:%H:%M:%S}.000", log, "vcmts-0", "north"])
    return file.getvalue()


def test_fields_are_ranked_filtered_and_listed(slack, tmp_path):
    with Bot(slack, load_logs(tmp_path, kibana_export())) as bot:
        question, noisiest = bot.ask("which loggers are noisiest?", channel=DM)
        assert noisiest["text"].startswith("Logger `cmts.Ranging` has the most events: 12")
        assert "1 event with no Logger" in shown(noisiest)
        assert "<!channel>" in shown(noisiest) and not live_markup(noisiest)
        _, one_channel = bot.ask("only where UcId is 0x2a", channel=DM, under=question)
        assert one_channel["text"].startswith("Logger `cmts.Ranging` has the most events where UcId is `0x2a`: 5")
        _, count = bot.ask("how many lines where UcId is 0x29?", channel=DM)
        assert count["text"].startswith("9 lines where UcId is `0x29`")
        _, fields = bot.ask("what fields are there?", channel=DM)
        assert all(name in shown(fields) for name in ("Logger", "UcId", "site_name", "cmts.Flows"))
