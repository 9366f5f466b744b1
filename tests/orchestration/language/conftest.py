import pytest

from tests.support.labelled_plant import INVENTORY, LINES
from tests.support.operator import Operator


@pytest.fixture(scope="session")
def _labelled_plant(service, tmp_path_factory):
    operator = Operator(service, "labelled", tmp_path_factory.mktemp("labelled"))
    operator.ingest(LINES)
    operator.ingest(INVENTORY, name="inventory.csv")
    return operator


@pytest.fixture
def labelled(_labelled_plant):
    return _labelled_plant.in_new_thread()
