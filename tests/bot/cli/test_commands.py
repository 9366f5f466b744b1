import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.command import MODEMBOT, modembot
from tests.support.small_plant import SMALL_PLANT, A, syslog

NOW = ("--now", "2026-11-04T13:00", "--planner", "rules")


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    root = tmp_path_factory.mktemp("cli")
    (root / "plant.log").write_text(
        "\n".join([*SMALL_PLANT, syslog("2026-11-04T09:00", A, "too hot \x1b[2J in CAB-7")])
    )
    done = modembot("ingest", root / "plant.log", "--json", "--data-dir", root / "data")
    assert json.loads(done.stdout)["rows"] == 16
    return root / "data"


@pytest.fixture
def place(loaded, tmp_path):
    return "--data-dir", shutil.copytree(loaded, tmp_path / "data", symlinks=True), "--timezone", "America/New_York"


def test_a_thread_carries_on_in_another_process(place):
    first = json.loads(modembot("ask", "how many T3s on NORTH1?", "--json", "--thread", "t", *NOW, *place).stdout)
    assert {
        "status",
        "text",
        "value",
        "rows",
        "total",
        "incidents",
        "interpretation",
        "at",
        "verdict",
        "planner",
        "model_calls",
        "elapsed_ms",
    } <= first.keys()
    assert first["value"] == 5
    assert modembot("ask", "today only", "--thread", "t", *NOW, *place).stdout.splitlines() == [
        "2 T3 timeouts on RPD NORTH1, from 2 modems.",
        "Read as: count T3 timeouts on RPD NORTH1, on Wed Nov 4, 2026 (America/New_York)",
        "Logs cover Mon Nov 2 00:00 to Wed Nov 4 12:30; the newest line is 30 minutes old.",
    ]


def test_a_batch_answers_each_line_as_it_comes_and_holds_the_folder(place):
    with subprocess.Popen(
        [MODEMBOT, "ask", "--batch", *NOW, *place], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as batch:
        statuses = []
        for line in ('{"question": "how many T3s?"}', "not json", '{"question": "and T4s?", "thread": 7}'):
            print(line, file=batch.stdin, flush=True)
            statuses.append(json.loads(batch.stdout.readline())["status"])
        assert "Another modembot process" in modembot("ask", "help", *place).stderr
        assert "how many T3s?" in modembot("runs", *place).stdout
    assert (statuses, batch.returncode) == (["answered", "failed", "answered"], 0)


def test_chat_keeps_a_thread_and_never_prints_a_logs_control_characters(place):
    done = modembot("chat", *NOW, *place, stdin=f'show logs for {A}\nonly "hot"\n')
    assert f"1 line containing “hot” for modem {A}." in done.stdout
    assert "\x1b" not in done.stdout


def test_runs_lists_what_was_missed_and_shows_a_trace(place):
    modembot("chat", *NOW, *place, stdin="how many T3s?\nhow many gremlins on NORTH1?\n")
    missed = modembot("runs", "--missed", *place).stdout
    assert "gremlins" in missed
    assert "T3s" not in missed
    assert "plan -> execute" in modembot("runs", 2, *place).stdout
    assert "infer_domain -> initial_insight" in modembot("runs", 1, *place).stdout


def test_a_site_file_adds_a_kind_an_entity_type_and_an_alias(place, tmp_path):
    (tmp_path / "site.yaml").write_text(
        "kinds: {hot: {label: overheat, plural: overheats, fault: true, patterns: [too hot]}}\n"
        "entities:\n"
        "  cabinet: {label: cabinet, plural: cabinets, format: upper_name, level: 1, patterns: ['(CAB-\\d+)']}\n"
        "  rpd: {aliases: [leg]}\n"
    )
    env = os.environ | {"MODEMBOT_SITE_FILE": str(tmp_path / "site.yaml")}
    assert "modembot reindex" in modembot("ask", "how many overheats?", *NOW, *place, env=env).stdout
    assert modembot("reindex", *place, env=env).stdout == "16 rows classified again.\n"
    questions = "which legs had overheats?\nnew\nhow many T3s in cabinet cab-7?\nnew\nhow many lines?\n"
    replies = modembot("chat", *NOW, *place, stdin=questions, env=env).stdout
    assert "1 RPD had overheats: NORTH1." in replies
    assert "3 T3 timeouts on cabinet CAB-7" in replies
    assert "16 lines." in replies
    assert "reindex" not in replies


def test_eval_scores_right_wrong_and_asked_back(place, tmp_path):
    cases = [
        {"question": "how many T3s?", "thread": "a", "expect": {"want": "count", "value": 6}},
        {
            "question": "by day",
            "thread": "a",
            "expect": {"want": "breakdown", "of": "day", "counts": {"2026-11-03": 4, "2026-11-04": 2}},
        },
        {"question": "worst node", "expect": {"want": "top", "of": "rpd", "size": 1, "counts": {"SOUTH1": 7}}},
        {"question": "how many gremlins?", "expect": {"want": "count", "value": 1}},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    score = json.loads(modembot("eval", tmp_path / "cases.jsonl", "--json", *NOW, *place).stdout)
    assert [score[key] for key in ("right", "wrong", "asked_back", "threads", "threads_right")] == [2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["ingest", "absent.log"], "absent.log does not exist"),
        (["ask"], "Give either a question"),
        (["ask", "help", "--now", "noon"], "Write it like"),
        (["ask", "help", "--timezone", "Mars"], "not a time zone"),
        (["runs", "99"], "There is no run 99"),
        (["eval", "absent.jsonl"], "Can't read absent.jsonl"),
        (["demo"], "has logs already"),
    ],
)
def test_bad_input_names_the_cause_on_standard_error(loaded, arguments, complaint):
    done = modembot(*arguments, "--data-dir", loaded)
    assert (done.returncode, done.stdout) == (1, "")
    assert complaint in done.stderr


def test_help_does_not_load_the_engine():
    check = "import sys, bot.cli.app; print(sorted({'chdb', 'clickhouse_connect', 'pyarrow'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"
