import json
from datetime import UTC, datetime

import pytest

from bot.requests import UploadRequest
from tests.support.feeds import Site
from tests.support.reading import MAC, OTHER_MAC, WRITTEN, read
from tools.feeds.feed import forget_feeds_except
from tools.ingest import files
from tools.query.values import FLEET
from tools.store.engine import Engine, StoreError

A, B = MAC, OTHER_MAC
TEN = datetime(2026, 3, 1, 15, tzinfo=UTC)
UP = {"state": "online", "mac_state": "online", "partial_service": False}
POLLS = [
    "Poll Time,MAC Address,MAC State,US SNR (dB),DS Power (dBmV),Uncorrectables",
    f"2026-03-01 10:00,{A},w-online(pt),35.1,0.0,7",
    f"2026-03-01 10:00,{B},online,30,-2.5,0",
    f"2026-03-02 10:00,{A},offline,0.0,0.0,",
    f"2026-03-02 10:00,{B},online,31,-2.5,4",
]


def stored(operator, columns, table="readings", dataset=None, rest="ORDER BY ALL"):
    sql = f"SELECT {columns} FROM {table} WHERE dataset = {{dataset:String}} {rest}"
    return [tuple(row) for row in operator.service._store.engine.read(sql, {"dataset": dataset or operator.dataset})]


@pytest.mark.parametrize(
    ("header", "row", "reading"),
    [
        (
            "US Rx Power (dBmV),US Tx Power,DS MER",
            "-0.5,42.5,39",
            {"us_rx_power": -0.5, "us_tx_power": 42.5, "ds_mer": 39},
        ),
        ("upstreamSnr,downstream_power_dBmV", "33 dB,+1.5 dBmV", {"us_snr": 33, "ds_power": 1.5}),
        ("Rx Power,Tx Power,SNR", "2,44,38", {"ds_power": 2, "us_tx_power": 44, "ds_mer": 38}),
        ("RxPwr,SNR", "2,28", {"us_rx_power": 2, "us_snr": 28}),
        ("US Power,DS Level (dBµV)", '"45,5",63', {"us_tx_power": 45.5, "ds_power": 3}),
        (
            "docsIf3CmtsCmUsStatusSignalNoise,docsIf3CmtsCmRegStatusValue",
            "351,6",
            UP | {"us_snr": 35.1, "mac_state": "6"},
        ),
        (
            "FEC Corrected,Uncorrectable Codewords,Uncorrectable %",
            '"1,200",3,9',
            {"correcteds": 1200, "uncorrectables": 3},
        ),
        ("Online,US SNR", "true,0", UP | {"mac_state": "true"}),
        ("Status", "p-online(pt)", UP | {"mac_state": "p-online(pt)", "partial_service": True}),
        ("Status,RxPwr", "init(d),0.00", {"state": "offline", "mac_state": "init(d)", "partial_service": False}),
        ("US Channel,SNR", "3,30", {"us_snr": 30, "channel": "3", "direction": "upstream"}),
    ],
)
def test_a_poll_is_read_by_its_headings(tmp_path, header, row, reading):
    log = read(tmp_path, f"Timestamp,MAC,{header}\n2026-03-01 10:00:00,{A},{row}\n")
    assert (log.format, log.records) == ("polls", [])
    assert [(row.time, row.reading, row.labels) for row in log.listings] == [(TEN, reading, {})]


@pytest.mark.parametrize("longest_held", [8_000_000, 10])
def test_a_json_poll_takes_its_envelopes_time_and_has_a_reading_for_each_channel(tmp_path, monkeypatch, longest_held):
    monkeypatch.setattr(files, "MAX_DOCUMENT_LENGTH", longest_held)
    channels = [{"channelId": 1, "snr": 30, "power": 44}, {"channelId": 2, "snr": 31, "power": 45}]
    modems = [{"mac": A, "status": "online", "upstream": channels}, {"mac": B, "downstream": {"power": -1, "mer": 40}}]
    log = read(tmp_path, json.dumps({"polledAt": "2026-03-01T15:00:00Z", "modems": modems}))
    assert [(row.time, row.entities["cm_mac"], row.reading) for row in log.listings] == [
        (TEN, A, UP),
        (TEN, A, {"us_snr": 30, "us_tx_power": 44, "channel": "1", "direction": "upstream"}),
        (TEN, A, {"us_snr": 31, "us_tx_power": 45, "channel": "2", "direction": "upstream"}),
        (TEN, B, {"ds_power": -1, "ds_mer": 40}),
    ]


def test_a_poll_with_no_time_takes_the_files_and_says_so(tmp_path):
    log = read(tmp_path, f"MAC,Node,Vendor,Status,Last Seen\n{A},n1,Acme,online,2025-01-01 10:00\n")
    [row] = log.listings
    assert (row.time, row.reading, row.entities["rpd"], row.labels["Vendor"]) == (WRITTEN, UP, "N1", "Acme")
    assert log.notes == ["Its readings give no time, so they take the time it was saved or sent: 2026-05-31 20:00 EDT."]


def test_what_is_left_out_of_a_poll_is_counted(tmp_path):
    log = read(tmp_path, "\n".join([*POLLS[:2], f"soon,{A},online,1,1,1", f"2026-03-01 11:00,{A},online,351,1,1"]))
    assert [row.reading.get("us_snr") for row in log.listings] == [35.1, None]
    assert log.notes == [
        "Rows with no usable time were left out: 1, the first on line 3.",
        "Levels and counters that no modem could have were left out: 1, the first on line 4.",
    ]


def test_polls_are_stored_once_as_readings_and_never_as_lines(operator):
    assert operator.ingest(POLLS[:3]).files[0].readings == 2
    [file] = operator.ingest(POLLS).files
    assert (file.rows, file.readings, file.duplicates, file.error) == (0, 2, 2, None)
    assert stored(operator, "count()", "events") == [(0,)]
    assert stored(operator, "cm_mac, toDayOfMonth(ts), state, us_snr, ds_power, uncorrectables") == [
        (A, 1, "online", 35.1, 0, 7),
        (A, 2, "offline", None, None, None),
        (B, 1, "online", 30, -2.5, 0),
        (B, 2, "online", 31, -2.5, 4),
    ]


def test_the_latest_readings_keep_each_measures_newest_value(operator):
    operator.ingest([POLLS[0], *POLLS[3:]])
    operator.ingest(POLLS[:3])
    latest = "cm_mac, argMax(state, ts), argMax(us_snr, ts), toDayOfMonth(maxIf(ts, state = 'online')), count()"
    assert stored(operator, latest, "latest_readings FINAL", rest="GROUP BY cm_mac ORDER BY cm_mac") == [
        (A, "offline", 35.1, 1, 2),
        (B, "online", 31, 2, 1),
    ]


def test_a_poll_that_failed_half_way_is_completed_by_ingesting_it_again(operator, monkeypatch):
    insert, days = Engine.insert, []

    def failing(engine, table, rows):
        days.extend([table] * (table == "readings"))
        if len(days) == 2:
            raise StoreError("The disk is full.")
        insert(engine, table, rows)

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "insert", failing)
        assert operator.ingest(POLLS).files[0].error == "The disk is full."
    assert operator.ingest(POLLS).files[0].readings == 2
    assert stored(operator, "count()") == [(4,)]


def test_a_poll_read_in_the_wrong_zone_is_moved(operator):
    operator.ingest(POLLS, timezone="America/New_York")
    operator.ingest(POLLS, timezone="UTC", redate=True)
    assert stored(operator, "toHour(ts)") == [(10,)] * 4
    assert stored(operator, "DISTINCT toHour(ts)", "latest_readings") == [(10,)]


def test_readings_are_copied_once_and_go_with_retention(operator):
    operator.ingest(POLLS)
    copy = f"{operator.dataset}-copy"
    for _ in range(2):
        operator.service._loader.copy(operator.dataset, copy)
    operator.service.forget_lines_before(datetime(2026, 3, 2, tzinfo=UTC), copy)
    assert stored(operator, "cm_mac, toDayOfMonth(ts)", dataset=copy) == [(A, 2), (B, 2)]
    assert stored(operator, "DISTINCT toDayOfMonth(ts)", "latest_readings", copy) == [(2,)]
    assert stored(operator, "count()") == [(4,)]


def test_a_followed_file_that_each_poll_overwrites_gives_them_all(operator):
    site, path = Site(operator), operator.folder / "poll.csv"
    path.write_text("\n".join([*POLLS[:3], ""]))
    try:
        site.follow(operator.folder)
        site.poll(after=30)
        path.write_text("\n".join([POLLS[0], *POLLS[3:], ""]))
        site.poll(after=30)
    finally:
        site.stop()
        forget_feeds_except(operator.service.folder, [])
    assert (stored(operator, "count()"), stored(operator, "count()", "events")) == ([(4,)], [(0,)])


def test_an_uploaded_poll_stays_in_its_thread_and_says_which_time_it_took(operator):
    path = operator.folder / "paste.txt"
    path.write_text("0200.00bb.0001 10.1.0.9 C1/0/2/UB online 7 1.25 2044 1 N\n")
    answer = operator.service.upload(UploadRequest(paths=[path], thread=operator.thread))
    assert (answer.status, answer.headline) == ("answered", "1 reading of state or levels stored.")
    assert "Its readings give no time" in answer.notes[0]
    assert ("02:00:00:bb:00:01",) not in stored(operator, "cm_mac", dataset=FLEET)
