from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from benchmarks.accuracy.truth import NOW, ZONE
from bot.operations.retention import Retention
from bot.requests import UploadRequest
from config.data_folder import DataFolder
from config.settings import Settings
from orchestration.machine.journal import Checkpoint, Step
from orchestration.runs.expiry import forget_runs_before
from orchestration.runs.journal import RunJournal
from orchestration.runs.threads import Thread, Threads
from orchestration.runs.uploads import dataset_of
from tests.support.operator import Operator
from tests.support.small_plant import CPE_IP, SMALL_PLANT, A, syslog, vcmts

MIDNIGHT = datetime(2026, 11, 4, tzinfo=ZONE)
LONG_AGO = datetime(2001, 1, 1, tzinfo=UTC)


def trim(operator):
    operator.ingest(SMALL_PLANT)
    operator.ingest([vcmts("2026-11-02T01:00", CpeIpAddress="100.64.9.2", CmMacAddress=A)])
    operator.ingest([vcmts("2026-11-04T01:00", CpeIpAddress="100.64.9.2")])
    operator.ingest(["a line with no time"])
    assert operator.ask(f"which modem is {CPE_IP} behind?").status == "answered"
    assert operator.service.forget_lines_before(MIDNIGHT, operator.dataset) == 12
    return operator


@pytest.fixture(scope="module")
def _trimmed(service, tmp_path_factory):
    return trim(Operator(service, "trimmed", tmp_path_factory.mktemp("trimmed")))


@pytest.fixture
def trimmed(_trimmed):
    return _trimmed.in_new_thread()


def test_older_lines_go_and_replies_stop_claiming_their_days(trimmed):
    assert trimmed.count("how many T3s?") == 2
    answer = trimmed.ask("how many T3s yesterday?")
    assert "Logs cover Wed Nov 4 0" in answer.freshness
    assert "The logs start after this window ends, so this says nothing about the plant." in answer.notes
    assert trimmed.service.forget_lines_before(MIDNIGHT, trimmed.dataset) == 0


def test_undated_lines_and_where_each_modem_is_stay(trimmed):
    assert trimmed.count('how many lines contain "no time"?') == 1
    assert trimmed.count("how many T3s on NORTH1?") == 2


def test_a_modem_that_moved_before_the_cutoff_stays_where_it_moved_to(operator):
    trimmed = trim(operator)
    trimmed.ingest([syslog("2026-11-04T09:00", "02:00:00:aa:00:0c")])
    assert [trimmed.count(f"how many T3s on {rpd}?") for rpd in ("NORTH1", "SOUTH1")] == [2, 1]


def test_a_subscribers_address_goes_with_the_last_line_that_names_it(trimmed):
    assert trimmed.ask(f"which modem is {CPE_IP} behind?").status == "not_found"
    assert trimmed.count("how many lines for 100.64.9.2?") == 1


def test_other_datasets_are_left_alone(plant, trimmed):
    assert plant.count("how many T3s?") == 6


def test_an_upload_goes_once_its_thread_is_idle_however_old_its_lines_are(operator, tmp_path):
    service, (idle, active) = operator.service, (operator.in_new_thread() for _ in range(2))
    (tmp_path / "given.log").write_text("\n".join(SMALL_PLANT))
    for thread in (idle.thread, active.thread):
        service.upload(UploadRequest(paths=[tmp_path / "given.log"], thread=thread))
    with service.folder.transaction() as db:
        db.execute("UPDATE uploads SET updated_at = ? WHERE thread = ?", [LONG_AGO.isoformat(), idle.thread])
    assert service.forget_uploads_before(LONG_AGO + timedelta(days=1)) == 1
    gone = service.dataset(dataset_of(idle.thread))
    assert (gone.coverage.is_empty, gone.names("cm_mac")) == (True, [])
    assert gone.read("SELECT count() FROM events WHERE dataset = {name:String}", {"name": gone.name})[0][0] == 0
    assert active.say("how many T3s?").value == 6


def test_older_runs_go_with_their_steps_and_threads(tmp_path):
    folder = DataFolder(tmp_path)
    journal, threads = RunJournal(folder), Threads(folder)
    for name in ("old", "new"):
        step = Step(state="plan", target=None, elapsed_ms=1, changes={})
        journal.record(
            journal.begin("question", name, name, None), Checkpoint(state="", status="done", context={}), step
        )
        threads.put(name, Thread(waiting_run=1))
    with folder.transaction() as db:
        db.execute("UPDATE runs SET started_at = ? WHERE input = 'old'", [LONG_AGO.isoformat()])
        db.execute("UPDATE threads SET updated_at = ? WHERE name = 'old'", [LONG_AGO.isoformat()])
    assert forget_runs_before(folder, LONG_AGO + timedelta(days=1)) == 1
    assert [run.input for run in journal.latest(9)] == ["new"]
    assert folder.db.table("steps").count == 1
    assert [threads.get(name).waiting_run for name in ("old", "new")] == [None, 1]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ({}, {}),
        ({"keep_logs_days": 3}, {"lines": "2026-11-01 00:00-0400", "uploads": "2026-11-01 00:00-0400"}),
        (
            {"keep_logs_days": 3, "keep_runs_days": 1},
            {"lines": "2026-11-01 00:00-0400", "uploads": "2026-11-03 00:00-0500"},
        ),
        ({"keep_runs_days": 1}, {"uploads": "2026-11-03 00:00-0500"}),
    ],
)
def test_nothing_goes_until_it_is_set_and_then_only_whole_days(tmp_path, days, expected):
    cutoffs = {}
    service = SimpleNamespace(
        settings=Settings(timezone=ZONE.key, **days),
        folder=DataFolder(tmp_path),
        forget_lines_before=lambda cutoff: cutoffs.update(lines=cutoff),
        forget_uploads_before=lambda cutoff: cutoffs.update(uploads=cutoff),
    )
    Retention(service, lambda: NOW).apply()
    assert {what: f"{cutoff:%F %R%z}" for what, cutoff in cutoffs.items()} == expected
