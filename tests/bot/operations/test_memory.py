import weakref

import pyarrow as pa

from bot.operations.memory import trim


def test_an_array_that_only_a_cycle_holds_is_freed():
    cycle = [pa.array(range(1000))]
    cycle.append(cycle)
    array = weakref.ref(cycle[0])
    del cycle
    trim()
    assert array() is None
