import pytest

from tests.bot.operations.serving import Serve
from tests.support.command import modembot
from tests.support.small_plant import SMALL_PLANT


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """One `serve` without Slack. Its folder's path is too long for a socket's address, and is open to other users."""
    root = tmp_path_factory.mktemp("operations")
    (data_dir := root / ("long-" * 25) / "data").mkdir(parents=True, mode=0o755)
    (root / "plant.log").write_text("\n".join(SMALL_PLANT))
    (root / "live.log").touch()
    environment = {
        "MODEMBOT_HEALTH_ADDRESS": "0",
        "MODEMBOT_LOG_FORMAT": "json",
        "MODEMBOT_FOLLOW": str(root / "live.log"),
    }
    with Serve(data_dir, **environment) as serve:
        assert modembot("ingest", root / "plant.log", "--data-dir", data_dir).returncode == 0
        serve.live_log = root / "live.log"
        yield serve
