from dataclasses import replace

import pytest

from bot.service import Service


@pytest.fixture
def with_model(plant):
    """Makes an operator of the small plant whose service has other settings."""
    services = []

    def make(client=None, **settings):
        services.append(Service(plant.service.settings.model_copy(update=settings), model=client))
        return replace(plant, service=services[-1])

    yield make
    for service in services:
        service.close()
