import json
import shutil
from http import HTTPStatus
from types import SimpleNamespace

import pytest

from bot.operations.health import Health, disk_trouble
from bot.operations.health_server import HealthServer
from bot.operations.metrics import Metrics
from config.settings import HostAndPort
from tools.store.engine import Engine, StoreError


def health_page(service, **checks):
    health = Health()
    health.checks = checks
    server = HealthServer(HostAndPort("127.0.0.1", 0), health, Metrics(service.folder, health))
    status, _, body = server.page("/health")
    return status, json.loads(body)["failing"], server.page("/metrics")[2].decode()


@pytest.mark.parametrize("error", [StoreError("The log store failed."), RuntimeError()])
def test_a_failing_store_turns_health_red(service, monkeypatch, error):
    assert health_page(service, stores=service.check_stores)[:2] == (HTTPStatus.OK, [])

    def read(*_):
        raise error

    monkeypatch.setattr(Engine, "read", read)
    status, failing, metrics = health_page(service, stores=service.check_stores, other=lambda: None)
    assert (status, failing) == (HTTPStatus.SERVICE_UNAVAILABLE, ["stores"])
    assert 'modembot_healthy{check="stores"} 0.0' in metrics


def test_a_disk_that_is_all_but_full_is_trouble(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 << 20))
    assert disk_trouble(tmp_path).startswith("Only 5 MB is free")
