import shutil
import subprocess

import pytest

from tests.bot.slack.plant_logs import syslog
from tests.bot.slack.serving import MODEMBOT, Bot, clean_environment
from tests.support.slack.fake import FakeSlack


@pytest.fixture(scope="session")
def new_loaded_folder(tmp_path_factory):
    """Makes data folders that hold the logs. They are ingested once, and copied."""
    root = tmp_path_factory.mktemp("slack")
    (root / "plant.log").write_text(syslog())
    command = [MODEMBOT, "ingest", root / "plant.log", "--data-dir", root / "data", "--timezone", "UTC"]
    subprocess.run(command, env=clean_environment(), check=True, timeout=60)
    return lambda: shutil.copytree(root / "data", tmp_path_factory.mktemp("serve") / "data", symlinks=True)


@pytest.fixture(scope="module")
def shared_bot(new_loaded_folder):
    with FakeSlack() as slack, Bot(slack, new_loaded_folder()) as bot:
        yield bot


@pytest.fixture
def bot(shared_bot):
    """One running `serve` for all of a module's tests. Each starts its own threads."""
    yield shared_bot
    unmet = [fault for faults in shared_bot.slack.api.faults.values() for fault in faults]
    shared_bot.slack.api.faults.clear()
    assert unmet == []


@pytest.fixture
def slack(bot):
    return bot.slack
