from datetime import UTC, datetime

import pytest

from tests.support.small_plant import A, B, vcmts
from tools.query.catalogue import Discovered
from tools.store import discovery
from tools.store.discovery import discover


def found(operator):
    return {column.key: column for column in discover(operator.service._store.engine, operator.dataset)}


def summary_rows(operator):
    sql = "SELECT count() FROM column_values WHERE dataset = {dataset:String}"
    return operator.service._store.engine.read(sql, {"dataset": operator.dataset})[0][0]


@pytest.fixture(params=["at ingest", "from stored lines"])
def columns(request, operator):
    def look():
        if request.param == "from stored lines":
            operator.service._store.column_values.rebuild_fields(operator.dataset)
        return found(operator)

    return look


def test_each_field_has_its_values_and_whether_they_are_numbers(operator, columns):
    operator.ingest([vcmts("2026-11-03T10:00", UcId="0x29", Logger="a.B", Note="", Gain="-1.5")])
    operator.ingest([vcmts("2026-11-03T10:01", UcId="7", Logger="12", Note="", Gain="")])
    assert [columns()[f"field:{name}"] for name in ("UcId", "Logger", "Note", "Gain")] == [
        Discovered("field:UcId", True, ("0x29", "7"), False),
        Discovered("field:Logger", False, ("12", "a.B"), False),
        Discovered("field:Note", False, (), False),
        Discovered("field:Gain", True, ("-1.5",), False),
    ]


@pytest.mark.parametrize(("count", "has_more"), [(500, False), (501, True)])
def test_up_to_500_values_are_all_kept(operator, columns, count, has_more):
    operator.ingest([vcmts("2026-11-03T10:00", Seq=str(n)) for n in range(count)])
    column = columns()["field:Seq"]
    assert (len(column.values), column.has_more_values, column.is_number) == (500, has_more, True)


def test_one_word_long_after_the_sample_is_full_makes_a_field_no_number(operator, columns):
    operator.ingest([vcmts("2026-11-03T10:00", Seq=str(n)) for n in range(2000)])
    operator.ingest([vcmts("2026-11-03T10:01", Seq=seq) for seq in [*map(str, range(2000, 4000)), "none"]])
    assert not columns()["field:Seq"].is_number


def test_the_summary_stops_growing(operator, monkeypatch):
    monkeypatch.setattr(discovery, "MOST_FIELDS", 20)

    def feed(turn):
        operator.ingest([vcmts("2026-11-03T10:00", Id=f"r{turn}-{n}", **{f"k{turn}x{n}": "1"}) for n in range(600)])

    feed(0)
    before = summary_rows(operator)
    operator.service._store.column_values.forget()  # as a restart does
    feed(1)
    assert len(found(operator)) == 20
    assert 500 < summary_rows(operator) <= before


def test_values_go_with_the_last_line_that_has_them(operator):
    operator.ingest(
        [
            vcmts("2026-11-01T10:00", CmMacAddress=A, Account="111", Gone="x", sysDescr="old box"),
            vcmts("2026-11-01T10:00", CmMacAddress=B, Account="222"),
            vcmts("2026-11-05T10:00", CmMacAddress=B, Account="222", sysDescr="new box"),
        ]
    )
    operator.service.forget_lines_before(datetime(2026, 11, 3, tzinfo=UTC), operator.dataset)
    left = found(operator)
    assert (left["field:Account"].values, left["label:sysDescr"].values) == (("222",), ("new box",))
    assert not {"field:Gone", "field:sysDescr"} & left.keys()
    operator.ingest([vcmts("2026-11-06T10:00", Account="111")])
    assert found(operator)["field:Account"].values == ("111", "222")
