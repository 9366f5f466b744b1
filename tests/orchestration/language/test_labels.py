"""Questions about the columns of an inventory."""

import pytest

from tests.orchestration.language.replies import answered, modems, table
from tests.support.small_plant import A, B, C, syslog


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("how many Arris modems?", 2),
        ("how many T3s on arris modems?", 4),
        ("how many T3s on business modems?", 1),
        ("how many T3s on residential Arris modems?", 3),
        ("how many T3s on modems that are not Arris?", 2),
        ("how many T3s on Netgear modems?", 0),
        ("how many T3s at 14 Alder St?", 1),
        ("how many T3s for account 8100200301?", 3),
        ("how many T3s for the modem ending in 000c?", 2),
        ("how many T3s on NORTH*?", 5),
        ("how many T3s on the SOUTH nodes?", 1),
    ],
)
def test_a_label_or_part_of_a_name_filters(labelled, question, count):
    assert labelled.count(question) == count


@pytest.mark.parametrize(
    ("question", "keys", "rows"),
    [
        ("T3s by vendor", ("Vendor", "count"), [("Arris", 4), ("Hitron", 2)]),
        ("modems by service tier", ("Service Tier", "count"), [("Residential", 3), ("Business", 1)]),
        ("which vendor has the most faults?", ("Vendor", "count"), [("Arris", 7)]),
        (f"what vendor is {C}?", ("cm_mac", "Vendor"), [(C, "Hitron")]),
        (
            "which modems had T4s, with their node and address?",
            ("cm_mac", "rpd", "Address"),
            [(A, "NORTH1", "12 Alder St"), (B, "NORTH1", "14 Alder St")],
        ),
    ],
)
def test_a_label_groups_and_is_shown(labelled, question, keys, rows):
    assert table(labelled.ask(question), *keys) == rows


def test_a_modem_is_found_by_its_account(labelled):
    assert modems(labelled.ask("which modem is account 8100200303?")) == [C]


def test_a_label_narrows_a_follow_up(labelled):
    assert answered(labelled.say("how many T3s?", "only Hitron")).value == 2


@pytest.mark.parametrize(
    ("question", "word"), [("how many T3s on Motorola modems?", "Motorola"), ("modems by firmware", "firmware")]
)
def test_what_no_inventory_has_is_named_and_never_counted(labelled, question, word):
    answer = labelled.ask(question)
    assert answer.status != "answered"
    assert word in answer.headline


def test_modems_are_split_by_the_street_of_their_address(labelled, operator):
    assert table(labelled.ask("T3s by street"), "street", "count") == [("Alder St", 4), ("Birch Ave", 2)]
    homes = ['"112 Mill St, Apt 4"', "9b Mill St #2", "7 Stephen Rd"]
    operator.ingest([syslog("2026-11-04T09:00", A)])
    operator.ingest(["MAC Address,Address", *map(",".join, zip((A, B, C), homes, strict=True))], "inventory.csv")
    assert table(operator.ask("how many modems per street?"), "street", "count") == [("Mill St", 2), ("Stephen Rd", 1)]


def test_a_label_that_is_looked_up_by_an_ip_is_in_the_headline(labelled):
    assert "Arris" in labelled.ask("what vendor is 10.9.0.1?").headline
