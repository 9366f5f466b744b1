"""Polls as devices print them."""

from datetime import UTC, datetime

import pytest

from tests.support.reading import MAC, OTHER_MAC, T3, WRITTEN, kind, read
from tools.ingest.pasted_polls import looks_like_poll

A, B = MAC, OTHER_MAC
DOTTED = "0200.00aa.000a"
ROW = f"{DOTTED} 10.1.0.9   C1/0/2/UB   w-online(pt)   7   -1.25  2044  1  N"


def state(word, is_online=True, is_partial=False):
    return {"state": "online" if is_online else "offline", "mac_state": word, "partial_service": is_partial}


def readings(log):
    return [{name: value for name, value in row.reading.items() if name != "interface"} for row in log.listings]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (ROW, state("w-online(pt)") | {"us_rx_power": -1.25}),
        (f" --More-- \b\b\b   \b\b\b{ROW}\n" + "\n" * 200, state("w-online(pt)") | {"us_rx_power": -1.25}),
        (
            f"{DOTTED} 10.1.0.9 C1/0/2/p p-online 812!-4.50 2044 1 N",
            state("p-online", True, True) | {"us_rx_power": -4.5},
        ),
        (f"{DOTTED} --- C1/0/2/U1 init(r2) 7 0.00 2044 0 N", state("init(r2)", False)),
        (f"Cable4/0/U1 7  online  2810  *0.75  5  1  10.1.0.9  {DOTTED}", state("online") | {"us_rx_power": 0.75}),
        (f"{DOTTED} 10.1.0.9 2/3.0/0* 0/1/4* online(pt) 31 0.2 2310 1 yes", state("online(pt)") | {"us_rx_power": 0.2}),
        (f"12/4-3/1  16x4  Operational 3.0  100M/10M  1  {DOTTED}  10.1.0.9", state("Operational")),
        (f"{DOTTED}  Cable1/0/U2  3  8800  41  0  *12  !17  May 30 07:10:00", {"flaps": 17}),
        (
            f"{DOTTED} C1/0/2/U3 7 46.50 33.20 2044 ----- 39.80 atdma* 1.1",
            {"direction": "upstream", "channel": "3", "us_tx_power": 46.5, "us_snr": 33.2, "ds_mer": 39.8},
        ),
        (
            "Interface  MAC Address  Prim  Previous  Offline  Rx  Rx\n"
            f"C1/0/2/U1  {DOTTED}  7  online(pt)  May 30 07:10:00  0.25  31.0",
            state("offline", False),
        ),
    ],
)
def test_a_row_of_a_cmts_command(tmp_path, text, reading):
    log = read(tmp_path, f"hub1#show cable modem\n{text}\nhub1#\n")
    assert (log.format, log.records, readings(log)) == ("CMTS command output", [], [reading])
    assert (log.listings[0].entities["cm_mac"], log.listings[0].time) == (A, WRITTEN)
    assert looks_like_poll(text)


def test_a_captured_session_gives_its_time_its_readings_and_its_log(tmp_path):
    logged = f"May 30 08:00:00: %UBR10000-4-BADTXOFFSET: Bad timing offset for cable modem {DOTTED}"
    lines = [
        "Time source is NTP, 09:30:00.000 EDT Sat May 30 2026",
        ROW,
        f"{DOTTED} C1/0 what 1",
        "hub1#sh log",
        logged,
    ]
    log = read(tmp_path, "\n".join(lines) + "\n")
    [row] = log.listings
    assert (row.time, row.entities["cm_ip"]) == (datetime(2026, 5, 30, 13, 30, tzinfo=UTC), "10.1.0.9")
    assert [record.raw for record in log.records] == [logged]
    assert "Rows in no layout that I know were left out: 1, the first on line 3." in log.notes


def test_an_arris_detail_is_one_reading_and_its_devices_are_no_modems(tmp_path):
    text = f"""May 30 09:30:00
4/1-1/0  CM {DOTTED} (Acme) D3.0 State=Operational D1.1/atdma PrimSID=5 FiberNode= west4
Timing Offset=900  Rec Power=-0.50 dBmV usPartialServMask=0x00000004
 CPE  0200.00ee.0001 IPv4=192.0.2.7
4/1-1/0  CM 0200.00aa.000b (Acme) D3.0 State=Operational D1.1/atdma PrimSID=6
Timing Offset=900  usPartialServMask=0x00000000
"""
    log = read(tmp_path, text)
    assert [row.entities for row in log.listings] == [{"cm_mac": A, "rpd": "WEST4"}, {"cm_mac": B}]
    assert readings(log) == [state("Operational", True, True) | {"us_rx_power": -0.5}, state("Operational")]
    assert (log.records, log.listings[1].time) == ([], datetime(2026, 5, 30, 13, 30, tzinfo=UTC))


def test_rpds_are_stored_as_rpds(operator):
    rows = [("1", "online", "Pri", "west4"), ("1", "online", "Aux", "west4"), ("2", "init(gcp)", "Pri", "west5")]
    path = operator.folder / "rpds"
    path.write_text(
        "".join(f"0200.00dd.000{n}  10.2.0.{n}  Te1/1/3  {s}  {r}  Act  {name}\n" for n, s, r, name in rows)
    )
    assert [operator.ingest_paths(path).files[0].readings for _ in range(2)] == [2, 0]
    data = operator.service.dataset(operator.dataset)
    sql = "SELECT rpd, state, rpd_state FROM rpd_readings WHERE dataset = {dataset:String} ORDER BY rpd"
    assert data.read(sql, {"dataset": data.name}) == [("WEST4", "online", "online"), ("WEST5", "offline", "init(gcp)")]
    assert (data.names("rpd"), data.names("cm_mac")) == (["WEST4", "WEST5"], [])


IF3 = "1.3.6.1.4.1.4491.2.1.20.1"
WALKS = {
    "by name": """DOCS-IF3-MIB::docsIf3CmtsCmRegStatusMacAddr.7 = STRING: 2:0:0:aa:0:a
DOCS-IF3-MIB::docsIf3CmtsCmRegStatusValue.7 = INTEGER: registrationComplete(6)
DOCS-IF3-MIB::docsIf3CmtsCmRegStatusValue.8 = INTEGER: other(1)
DOCS-IF3-MIB::docsIf3CmtsCmUsStatusRxPower.7.1001 = INTEGER: -.5 dBmV
DOCS-IF3-MIB::docsIf3CmtsCmUsStatusSignalNoise.7.1001 = INTEGER: 35.1 dB
DOCS-IF3-MIB::docsIf3CmtsCmUsStatusUncorrectables.7.1001 = Counter32: 4000000000
DOCS-IF31-MIB::docsIf31CmtsCmRegStatusPartialSvcState.7 = INTEGER: partialSvcUsOnlyImpaired(4)
""",
    "by number": f""".{IF3}.3.1.2.7 = Hex-STRING: 02 00 00 AA 00 0A
.{IF3}.3.1.6.7 = INTEGER: 6
.{IF3}.3.1.6.8 = INTEGER: 1
iso{IF3[1:]}.4.1.3.7.1001 = INTEGER: -5
SNMPv2-SMI::enterprises.4491.2.1.20.1.4.1.4.7.1001 = INTEGER: 351
.{IF3}.4.1.9.7.1001 4000000000
.1.3.6.1.4.1.4491.2.1.28.1.3.1.9.7 = INTEGER: 4
""",
}


@pytest.mark.parametrize("walk", WALKS)
def test_a_walk_of_a_cmts(tmp_path, walk):
    log = read(tmp_path, WALKS[walk])
    assert (log.records, [row.entities for row in log.listings]) == ([], [{"cm_mac": A}] * 2)
    assert readings(log) == [
        state("registrationComplete", True, True),
        {"direction": "upstream", "channel": "1001", "us_rx_power": -0.5, "us_snr": 35.1, "uncorrectables": 4 * 10**9},
    ]
    assert log.notes[0] == "Modems whose MAC address is not in the walk were left out: 1. Walk that column too."
    assert looks_like_poll(WALKS[walk])


def test_a_walk_of_a_modem_gives_its_levels_and_its_log(tmp_path):
    text = f"""IF-MIB::ifPhysAddress.1 = STRING: {B}
IF-MIB::ifPhysAddress.2 = STRING: {A}
DOCS-IF-MIB::docsIfDownChannelId.3 = INTEGER: 21
DOCS-IF-MIB::docsIfDownChannelPower.3 = INTEGER: -32
DOCS-IF-MIB::docsIfSigQUncorrectables.3 = Counter32: 5
DOCS-IF-MIB::docsIfSigQExtUncorrectables.3 = Counter64: 4294967301
DOCS-CABLE-DEVICE-MIB::docsDevEvFirstTime.1 = STRING: 2026-3-15,9:5:0.0
DOCS-CABLE-DEVICE-MIB::docsDevEvText.1 = STRING: {T3}
"""
    log = read(tmp_path, text)
    assert (list(map(kind, log.records)), log.listings[0].entities) == (["t3_timeout"], {"cm_mac": A})
    assert readings(log) == [
        {"direction": "downstream", "channel": "21", "ds_power": -3.2, "uncorrectables": 4294967301}
    ]


PAGE = [
    ["Downstream Bonded Channels"],
    ["Channel", "Lock Status", "Modulation", "Channel ID", "Frequency", "Power", "SNR", "Corrected", "Uncorrectables"],
    ["1", "Locked", "QAM256", "17", "555000000 Hz", "-2.1 dBmV", "38.6 dB", "12", "3"],
    ["2", "Not Locked", "Unknown", "0", "0 Hz", "0.0 dBmV", "0.0 dB", "0", "0"],
    ["Upstream Bonded Channels"],
    ["Channel", "Lock Status", "US Channel Type", "Channel ID", "Symbol Rate", "Frequency", "Power"],
    ["1", "Locked", "ATDMA", "4", "5120 Ksym/sec", "30600000 Hz", "47.3 dBmV"],
]
SIDEWAYS = [
    ["Downstream"],
    ["Channel ID", "17"],
    ["Signal to Noise Ratio", "38.6 dB"],
    ["Power Level", "-2.1 dBmV"],
    ["Upstream"],
    ["Channel ID", "4"],
    ["Power Level", "47.3 dBmV"],
    ["Signal Status (Codewords)"],
    ["Channel ID", "17"],
    ["Total Correctable Codewords", "12"],
    ["Total Uncorrectable Codewords", "3"],
]
LOG = [
    ["Time", "Priority", "Description"],
    ["Sun Mar 15 09:05:00 2026", "Critical (3)", T3],
    ["Sun Mar 15 09:06:00 2026", "Critical (3)", T3],
]
CHANNELS = [
    {
        "direction": "downstream",
        "channel": "17",
        "ds_power": -2.1,
        "ds_mer": 38.6,
        "correcteds": 12,
        "uncorrectables": 3,
    },
    {"direction": "upstream", "channel": "4", "us_tx_power": 47.3},
]


def pasted(rows, between):
    return "".join(f"{between.join(cells)}\n" for cells in rows)


def saved(rows):
    return "<html><table>" + "".join(f"<tr><td>{'</td> <td>'.join(cells)}</td></tr>\n" for cells in rows) + "</table>"


SHAPES = {
    "tabs": pasted(PAGE, "\t"),
    "aligned": pasted(PAGE, "   "),
    "single spaces": pasted(PAGE, " "),
    "a cell on each line": pasted(PAGE, "\n"),
    "a channel in each column": pasted(SIDEWAYS, "\t"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_status_page_pasted_above_its_log(tmp_path, shape):
    log = read(tmp_path, f"Cable Modem Status\n{SHAPES[shape]}\nEvent Log\n" + pasted(LOG, "\t"))
    assert (readings(log), log.listings[0].entities) == (CHANNELS, {"cm_mac": A})
    assert log.identities == read(tmp_path, pasted(LOG, "\t")).identities
    assert len(log.records) == 2
    assert looks_like_poll(SHAPES[shape])


@pytest.mark.parametrize("shape", [saved, lambda rows: pasted(rows, "\t")])
def test_a_status_page_alone_has_its_own_clock_and_the_stated_modem(tmp_path, shape):
    log = read(tmp_path, shape([*PAGE, ["Current System Time: Sun Mar 15 09:05:00 2026"]]), modem=B)
    assert (log.records, log.notes, readings(log)) == ([], [], CHANNELS)
    assert (log.listings[0].time, log.listings[0].entities) == (datetime(2026, 3, 15, 13, 5, tzinfo=UTC), {"cm_mac": B})


def test_levels_that_name_no_modem_are_stored_as_no_modems(operator):
    [file] = operator.ingest(SHAPES["tabs"]).files
    assert (file.readings, file.error) == (2, None)
    assert file.notes[0] == "It names no modem, so its readings belong to none. For such a file, give --modem."


@pytest.mark.parametrize(
    ("text", "is_poll"),
    [
        (f"MAC,State\n{A},offline", True),
        (f"{DOTTED} on C1/0/2 is offline?", False),
        (f"{DOTTED} on C1/0/2 went offline again", False),
        (f"check these, please\n{A}, {B}", False),
        ("which channel has the lowest power and SNR in dBmV", False),
    ],
)
def test_a_question_is_no_poll(text, is_poll):
    assert looks_like_poll(text) is is_poll
