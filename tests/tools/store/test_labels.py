import os
from datetime import UTC, datetime

import pytest

from tests.support.small_plant import A, B, C, syslog
from tools.store import labels
from tools.store.bindings import Bindings
from tools.store.discovery import discover
from tools.store.labels import current_labels, find_label_values
from tools.store.upkeep import drop_datasets

BILLING = [
    "MAC Address,Account,Address,Vendor",
    f"{A},8155-10-0001,12 Mill Street,Acme",
    f'{B},8155100002,"112 Mill St., Apt 4",Acme Labs',
    f"{C},8155100003,7 Millbrook Avenue,",
]


def values(operator, label, dataset=None):
    bindings = Bindings(dataset or operator.dataset)
    sql = f"SELECT modem, value FROM {current_labels(bindings, label)}"
    return dict(map(tuple, operator.service._store.engine.read(sql, bindings.values)))


def discovered(operator, dataset=None):
    return {found.key: found.values for found in discover(operator.service._store.engine, dataset or operator.dataset)}


def saved_on(operator, day, lines):
    path = operator.folder / f"{day}.csv"
    path.write_text("\n".join(lines))
    os.utime(path, (datetime(2026, 10, day, tzinfo=UTC).timestamp(),) * 2)
    return operator.ingest_paths(path)


def version(time, modem, number):
    return syslog(time, modem).replace("CM-VER=3.1", f"CM-VER={number}")


def test_an_inventory_that_names_no_place_gives_labels_and_known_modems(operator):
    [file] = operator.ingest(BILLING).files
    assert (file.format, file.rows, file.placed) == ("inventory", 0, 3)
    assert values(operator, "vendor") == {A: "Acme", B: "Acme Labs"}
    assert operator.service.dataset(operator.dataset).names("cm_mac") == [A, B, C]
    assert list(discovered(operator)) == ["label:Account", "label:Address", "label:Vendor"]


def test_the_later_inventory_wins_under_the_first_spelling_whichever_is_read_first(operator):
    saved_on(operator, 2, ["mac,Service Tier", f"{A},Gold", f"{B},"])
    saved_on(operator, 1, ["mac,service_tier", f"{A},Tin", f"{B},Tin", f"{C},Lead"])
    assert values(operator, "SERVICE-TIER") == {A: "Gold", C: "Lead"}
    assert discovered(operator) == {"label:Service Tier": ("Gold", "Lead")}
    assert find_label_values(operator.service.dataset(operator.dataset), ["tin"]) == {}


@pytest.mark.parametrize("is_reread", [False, True])
def test_a_modems_latest_word_counts_unless_an_inventory_has_one(operator, is_reread):
    operator.ingest([version("2026-11-03T10:00", A, "3.1"), version("2026-11-03T09:00", A, "3.0")])
    operator.ingest([version("2026-11-03T08:00", modem, "2.0") for modem in (A, B, C)])
    saved_on(operator, 1, ["mac,cm ver", f"{B},4.0", f"{C},"])
    if is_reread:
        labels.reread_self_reported(operator.service._store.engine, operator.service._knowledge, operator.dataset)
    assert values(operator, "CM-VER") == {A: "3.1", B: "4.0", C: "2.0"}
    assert find_label_values(operator.service.dataset(operator.dataset), ["3.1"]) == {"3.1": {"label:CM-VER": ["3.1"]}}
    assert [key for key in discovered(operator) if "VER" in key.upper()] == ["label:CM-VER"]


def test_phrases_find_values_by_whole_words(operator):
    operator.ingest(BILLING)
    phrases = [
        "mill st",
        "12 MILL ST.",
        "millbrook ave",
        "acme",
        "labs",
        "8155100001",
        "8155 100 002",
        "mil",
        "?",
        "'%",
    ]
    assert find_label_values(operator.service.dataset(operator.dataset), phrases) == {
        "mill st": {"label:Address": ["112 Mill St., Apt 4", "12 Mill Street"]},
        "12 MILL ST.": {"label:Address": ["12 Mill Street"]},
        "millbrook ave": {"label:Address": ["7 Millbrook Avenue"]},
        "acme": {"label:Vendor": ["Acme"]},
        "labs": {"label:Vendor": ["Acme Labs"]},
        "8155100001": {"label:Account": ["8155-10-0001"]},
        "8155 100 002": {"label:Account": ["8155100002"]},
    }


def test_a_phrase_finds_a_bounded_number_of_values(operator, monkeypatch):
    monkeypatch.setattr(labels, "MOST_MATCHES", 1)
    operator.ingest(BILLING)
    found = find_label_values(operator.service.dataset(operator.dataset), ["mill", "acme"])
    assert found == {"mill": {"label:Address": ["112 Mill St., Apt 4"]}, "acme": {"label:Vendor": ["Acme"]}}


def test_retention_takes_what_old_lines_said_and_leaves_the_inventory(operator):
    saved_on(operator, 1, BILLING)
    operator.ingest([version("2026-11-01T10:00", A, "3.0"), version("2026-11-05T10:00", B, "3.1")])
    operator.service.forget_lines_before(datetime(2026, 11, 3, tzinfo=UTC), operator.dataset)
    assert (values(operator, "CM-VER"), len(values(operator, "Account"))) == ({B: "3.1"}, 3)


def test_labels_are_copied_with_an_upload_and_dropped_with_it(operator):
    operator.ingest(BILLING)
    copy = f"{operator.dataset}-copy"
    operator.service._loader.copy(operator.dataset, copy)
    drop_datasets(operator.service._store, [operator.dataset])
    assert (values(operator, "Vendor"), discovered(operator)) == ({}, {})
    assert values(operator, "Vendor", copy) == {A: "Acme", B: "Acme Labs"}
    assert discovered(operator, copy)["label:Vendor"] == ("Acme", "Acme Labs")
