import pytest

from tests.support.feeds import Site
from tools.feeds.feed import forget_feeds_except


@pytest.fixture
def site(operator):
    site = Site(operator)
    yield site
    site.stop()
    forget_feeds_except(operator.service.folder, [])


@pytest.fixture
def log(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs" / "modems.log"
