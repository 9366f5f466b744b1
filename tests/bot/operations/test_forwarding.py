"""A command's requests reach the service through the local socket. Here both ends are in one process."""

import json
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.accuracy.truth import NOW
from bot.operations import forwarding
from bot.operations.command_server import CommandServer
from bot.operations.forwarding import RunningService
from bot.operations.health import Health
from bot.operations.local_socket import claimed, connect, messages
from bot.requests import AskRequest, IngestRequest
from config.errors import UserError
from config.settings import Settings
from tests.support.small_plant import SMALL_PLANT


@contextmanager
def serving(service, data_dir):
    stop = threading.Event()
    with claimed(data_dir) as listener:
        thread = threading.Thread(target=CommandServer(service, Health(), listener).run, args=[stop])
        thread.start()
        try:
            yield stop
        finally:
            stop.set()
            thread.join()


@pytest.fixture
def reach(service, tmp_path):
    with serving(service, tmp_path):
        yield lambda **settings: RunningService.find(Settings(data_dir=tmp_path, **settings))


@pytest.mark.parametrize("question", ["T3s by hour on NORTH1", "show the last 3 lines", "how many gremlins?", "\udcff"])
def test_a_forwarded_answer_is_the_one_given_directly(reach, plant, question):
    request = AskRequest(question=question, dataset=plant.dataset, now=NOW)
    forwarded, direct = reach(timezone="America/New_York").ask(request), plant.service.ask(request)
    varying = {"run_id", "elapsed_ms"}
    assert forwarded.model_dump(exclude=varying, mode="json") == direct.model_dump(exclude=varying, mode="json")


def test_the_callers_time_zone_applies(reach, plant):
    request = AskRequest(question="how many T3s on Nov 4?", dataset=plant.dataset, now=NOW)
    assert [reach(timezone=zone).ask(request).value for zone in ("America/New_York", "UTC")] == [2, 3]


def test_a_planner_and_a_model_apply_only_if_the_caller_names_them(reach, service, monkeypatch):
    seen, ask = [], service.ask
    monkeypatch.setattr(service, "ask", lambda request: seen.append(request) or ask(AskRequest(question="help")))
    for settings in ({}, {"planner": "state", "model": "tiny"}):
        reach(**settings).ask(AskRequest(question="help"))
    reach(planner="state").ask(AskRequest(question="help", planner="rules"))
    assert [(request.planner, request.model) for request in seen] == [(None, None), ("state", "tiny"), ("rules", None)]


def test_a_setting_that_can_not_be_forwarded_is_pointed_out(reach):
    assert reach(trust_model=True, query_timeout=30).overruled_variables() == ["MODEMBOT_TRUST_MODEL"]


def test_ingest_reports_progress_and_paths_as_they_were_typed(reach, operator, tmp_path, monkeypatch):
    (tmp_path / "exports").mkdir()
    size = (tmp_path / "exports" / "plant.log").write_text("\n".join(SMALL_PLANT))
    monkeypatch.chdir(tmp_path)
    request, progress = IngestRequest(paths=[Path("exports"), Path("absent.log")], dataset=operator.dataset), []
    result = reach().ingest(request, lambda path, *counts: progress.append((path.name, *counts)))
    assert [(file.path, file.rows) for file in result.files] == [("exports/plant.log", 15), ("absent.log", 0)]
    assert result.files[1].error.startswith("absent.log does not exist")
    assert progress[-1] == ("plant.log", size, size)


def test_an_ingest_that_serve_stops_in_the_middle_of_is_completed_by_the_next(operator, tmp_path, monkeypatch):
    paths, service = [tmp_path / "first.log", tmp_path / "second.log"], operator.service
    paths[0].write_text("\n".join(SMALL_PLANT[:6]))
    paths[1].write_text("\n".join(SMALL_PLANT[6:]))
    with serving(service, tmp_path) as stop, monkeypatch.context() as patch:
        running, ingest = RunningService(Settings(data_dir=tmp_path)), service.ingest
        patch.setattr(service, "ingest", lambda *call: stop.set() or ingest(*call))
        with pytest.raises(UserError, match="stopped before that was done"):
            running.ingest(IngestRequest(paths=paths, dataset=operator.dataset))
    assert operator.ingest_paths(*paths).rows == 9
    assert operator.count("how many lines?") == 15


def test_another_version_is_refused(reach, monkeypatch):
    monkeypatch.setattr(forwarding, "VERSION", "9.0.0")
    with pytest.raises(UserError, match=r"This command is modembot 9\.0\.0.*Restart `serve`"):
        reach()


def test_a_fault_in_one_command_is_told_to_its_caller_alone(reach, service, tmp_path, monkeypatch):
    monkeypatch.setattr(service, "reindex", lambda: 1 / 0)
    with pytest.raises(UserError, match="Its log has the details"):
        reach().reindex()
    for line in (b"not json\n", json.dumps({"command": "ask"}).encode() + b"\n"):
        with connect(tmp_path) as connection:
            connection.sendall(line)
            assert all("error" in reply for reply in messages(connection))
    assert reach().troubles() == {}


def test_with_no_serve_there_is_nothing_to_reach(tmp_path):
    assert RunningService.find(Settings(data_dir=tmp_path / "new")) is None
    assert not (tmp_path / "new").exists()
