import json

import pytest

from config.knowledge import load_knowledge
from tests.support.reading import MAC, OTHER_MAC, read

A, B = MAC, OTHER_MAC
ROWS = [{"mac": A, "Vendor": "Acme", "Address": "1 Elm St"}, {"mac": B, "Vendor": "", "Address": "2 Oak Ave"}]
BARE = [{"Vendor": row["Vendor"], "Address": row["Address"]} for row in ROWS]
SHAPES = {
    "CSV": f"MAC,Vendor,Address\n{A},Acme,1 Elm St\n{B},N/A,2 Oak Ave",
    "Excel's CSV": f'\ufeffsep=;\r\n"MAC";"Vendor";"Address";\r\n{A};Acme;"1 Elm\nSt";\r\n{B};;2 Oak Ave;\r\n;;;\r\n',
    "UTF-16 TSV": f"Vendor\tModem\tAddress\nAcme\t{A}\t1 Elm St\n\t{B}\t2 Oak Ave\n".encode("utf-16"),
    "aligned": f"MAC Address        Vendor  Address\n-----  ---  ---\n{A}  Acme    1 Elm St\n{B}          2 Oak Ave\n",
    "aligned, with a gap": f"MAC                Vendor  Address\n\n{A}  Acme    1 Elm St\n{B}  -       2 Oak Ave\n",
    "database": f" mac | Vendor | Address\n---+---+---\n {A} | Acme | 1 Elm St\n {B} |  | 2 Oak Ave\n(2 rows)\n",
    "JSON": json.dumps(ROWS, indent=1),
    "JSON in an envelope": json.dumps({"status": "ok", "time": "2026-03-01T10:00:00Z", "data": {"modems": ROWS}}),
    "JSON by address": json.dumps({A: BARE[0], B: BARE[1]}),
    "JSON columns": json.dumps({"columns": list(ROWS[0]), "rows": [list(row.values()) for row in ROWS]}),
    "JSON Lines": "\n".join(map(json.dumps, ROWS)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_an_inventory_in_any_shape(tmp_path, shape):
    log = read(tmp_path, SHAPES[shape])
    assert (log.format, log.records, log.notes) == ("inventory", [], [])
    assert [(row.entities, row.labels, row.reading) for row in log.listings] == [
        ({"cm_mac": A}, {"Vendor": "Acme", "Address": "1 Elm St"}, {}),
        ({"cm_mac": B}, {"Vendor": "", "Address": "2 Oak Ave"}, {}),
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("State,Status,Power", "NY,Active,12V"),
        ("Install Date,Technician", "2026-03-01 10:00,Pat Lee"),
        ("Last Seen,Description,Vendor", "2026-03-01 10:00,Corner shop,Acme"),
        ("Modem,Package,Notes", "CM600,Gold,reboots often"),
    ],
)
def test_headings_with_another_meaning_elsewhere_are_labels(tmp_path, header, row):
    others = ",".join(["x"] * len(row.split(",")))
    log = read(tmp_path, f'MAC,Account,{header}\n{A},="007",{row}\n{B},8,{others}\n')
    assert log.listings[0].labels == {"Account": "007"} | dict(zip(header.split(","), row.split(","), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        f"Time,MAC,Vendor,Description\n2026-03-01 10:00:00,{A},Acme,Cable is loose\n",
        f"Time,MAC,Alarm\n2026-03-01 10:00:00,{A},Cable is loose\n",
        f"Time,MAC,Vendor,Alarm\n2026-03-01 10:00:00,{A},Acme,No Ranging Response received - T3 time-out\n",
        f"Time,MAC,US SNR,DS Power,Message\n2026-03-01 10:00:00,{A},30,1,Cable is loose\n",
        json.dumps({"mac": A, "model": "X", "log": [["2026-03-01 10:00:00", "Critical (3)", "Cable is loose"]] * 2}),
    ],
)
def test_a_table_of_modems_with_event_text_and_a_time_is_events(tmp_path, text):
    log = read(tmp_path, text)
    assert (log.listings, log.records[0].time.isoformat()) == ([], "2026-03-01T15:00:00+00:00")


def test_a_site_entity_with_no_level_is_a_label(tmp_path):
    (tmp_path / "site.yaml").write_text("entities: {tap: {label: tap, plural: taps, columns: [tap id]}}")
    [row] = read(tmp_path, f"MAC,Node,Tap ID\n{A},n1,T-7\n", load_knowledge(tmp_path / "site.yaml")).listings
    assert (row.entities, row.labels) == ({"cm_mac": A, "rpd": "N1"}, {"Tap ID": "T-7"})


def test_a_row_whose_cells_have_shifted_is_left_out_without_being_quoted(tmp_path):
    log = read(tmp_path, f"MAC,Address,Vendor\n{A},1 Elm St, Apt 2,Acme\n{B},2 Oak Ave,Acme\n")
    assert [row.entities["cm_mac"] for row in log.listings] == [B]
    assert log.notes == ["Rows with more cells than there are headings were left out: 1, the first on line 2."]
