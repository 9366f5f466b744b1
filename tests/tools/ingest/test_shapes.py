"""Every shape of file gives the same events."""

import json
import re
from pathlib import Path

import pytest

from config.errors import UserError
from config.knowledge import load_knowledge
from tests.support.log_shapes import EVENTS, EXPORTS, MODEM_LOGS, page
from tests.support.reading import KNOWLEDGE, MAC, OTHER_MAC, T3, WRITTEN, ZONE, entities, kind, local, read
from tools.ingest.documents import ReadOptions, read_live_line

NINE = "2026-03-15 09:05:00"


@pytest.mark.parametrize("shape", MODEM_LOGS)
def test_a_modems_log_in_any_shape(tmp_path, shape):
    log = read(tmp_path, MODEM_LOGS[shape])
    assert (log.events, log.notes) == (EVENTS, [])
    assert [record.message.replace(";I", "; I") for record in log.records] == [
        "No Ranging Response received - T3 time-out",
        "Honoring MDD; IP provisioning mode = IPv6",
        "SYNC Timing Synchronization failure - Loss of Sync",
    ]


@pytest.mark.parametrize("shape", EXPORTS)
def test_an_export_in_any_shape(tmp_path, shape):
    log = read(tmp_path, EXPORTS[shape])
    assert (log.events, log.notes) == ([EVENTS[0], EVENTS[2]], [])
    assert [entities(record).get("cm_ip") for record in log.records] == ["10.0.0.9"] * 2


EVENT = f"CABLEMODEM[Acme]: <82000200> {T3}"
FROM_MODEM = {"cm_mac": MAC, "cm_ip": "10.0.0.9", "cmts": "02:00:00:cc:00:01"}
CPE = {"cpe_mac": "02:00:00:ee:00:01", "cpe_ip": "192.0.2.7"}
DHCPD = "Mar 15 09:05:00 dhcp1 dhcpd[77]: "
KEA = "2026-03-15 09:05:00.000 INFO  [kea-dhcp{}.leases/7.1] "


@pytest.mark.parametrize(
    ("line", "severity", "named"),
    [
        (f"Mar 15 09:05:00 10.0.0.9 {EVENT}", "unknown", FROM_MODEM),
        (f"2026-03-15T09:05:00.000000-04:00 10.0.0.9 local0.crit {EVENT}", "critical", FROM_MODEM),
        (f"2026-03-15 09:05:00\tLocal0.Critical\t10.0.0.9\t{EVENT}", "critical", FROM_MODEM),
        (f"Mar 15 09:05:00 10.0.0.9 Jan  1 00:01:00 {EVENT}", "unknown", FROM_MODEM),
        (f"10.0.0.9 Mar 15 09:05:00 <130>{EVENT}", "critical", FROM_MODEM),
        (f"<130>1 2026-03-15T13:05:00Z 10.0.0.9 CABLEMODEM Acme - - <82000200> {T3}", "critical", FROM_MODEM),
        (
            f'99 <130>1 2026-03-15T13:05:00Z 10.0.0.9 - - - [a@1 RpdName="north1" x="]"][b] {EVENT}',
            "critical",
            FROM_MODEM | {"rpd": "NORTH1"},
        ),
        (f'time="2026-03-15 09:05:00" level=crit host=10.0.0.9 msg="{EVENT}"', "critical", FROM_MODEM),
        (
            "<188>77: cbr8-1: Mar 15 2026 09:05:00.000 EDT: %UBR10000-4-BADTXOFFSET: Bad timing offset -2 detected "
            "for cable modem 0200.00aa.000a.",
            "warning",
            {"cm_mac": MAC, "cmts": "cbr8-1"},
        ),
        (
            "000123: *Mar 15 13:05:00.000 UTC: %CBR-5-UNREGSIDTIMEOUT: CLC3: cdman: <133>CMTS[DOCSIS]: <73000100> "
            "Deleting unregistered Cable Modem 0200.00aa.000a",
            "notice",
            {"cm_mac": MAC},
        ),
        (
            "Mar 15 09:05:00 cbr8-1 2029: Mar 15 09:04:59: %CBR-3-AUTHFAIL: CM Mac Addr <0200.00aa.000a>",
            "error",
            {"cm_mac": MAC, "cmts": "cbr8-1"},
        ),
        ("Mar 15 09:05:00 2029: core1: %LINK-3-UPDOWN: Interface Gi0/1, changed state to down", "error", {}),
        ("Mar 15 09:05:00 06 notc: CM reset; CM-MAC=0200.00aa.000a;", "notice", {"cm_mac": MAC}),
        ("[Sun Mar 15 09:05:00 2026]-WA-CMTS-1: smm6: CM 0200.00aa.000a went offline", "unknown", {"cm_mac": MAC}),
        ("Mar 15 09:05:00 host app: no error was found by CMTS staff", "unknown", {}),
        ("<131>Mar 15 09:05:00 north1 RPD[Acme]: <66070201> Connection lost", "error", {"rpd": "NORTH1"}),
        ("[admin login] from source 192.0.2.2, Sunday, March 15, 2026 09:05:00", "unknown", {}),
        ("15.03.26 09:05:00 Kabel-Internet Synchronisierung beginnt (Training).", "unknown", {}),
        ('2026-03-15T13:05:00Z {"Severity": "WARN", "Message": "x", "RpdName": "n1"}', "warning", {"rpd": "N1"}),
        (f"{DHCPD}DHCPACK on 192.0.2.7 to 02:00:00:ee:00:01 (laptop) via 192.0.2.1", "unknown", CPE),
        (f"{DHCPD}DHCPREQUEST for 192.0.2.7 from 02:00:00:ee:00:01", "unknown", {"cpe_mac": CPE["cpe_mac"]}),
        (
            f"{DHCPD}Lease for 192.0.2.7 circuit-id 0:1:2:3:4:5 remote-id 2:0:0:aa:0:a client 2:0:0:ee:0:1",
            "unknown",
            CPE | {"cm_mac": MAC},
        ),
        (f"{DHCPD}DHCPACK on 10.0.0.9 to {MAC} option-82={MAC}", "unknown", {"cm_mac": MAC, "cm_ip": "10.0.0.9"}),
        (
            KEA.format(4) + "DHCP4_LEASE_ALLOC [hwtype=1 02:00:00:ee:00:01], cid=[01:02:00:00:ee:00:09], tid=0x2: "
            "lease 192.0.2.7 has been allocated for 600 seconds",
            "info",
            CPE,
        ),
        (
            KEA.format(6) + "DHCP6_LEASE_ALLOC duid=[00:01:00:01:2a:2b:2c:2d:02:00:00:ee:00:01], tid=0x2: "
            "lease for address 2001:db8::7 and iaid=1 has been allocated for 600 seconds",
            "info",
            CPE | {"cpe_ip": "2001:db8::7"},
        ),
        (
            "2026-03-15 09:05:00 EDT Address: 192.0.2.7 has been assigned for 1 hrs to a device with hardware address: "
            f"hwtype=1 02:00:00:ee:00:01 connected via relay at address: 192.0.2.1, identified by remote-id: {MAC}",
            "unknown",
            CPE | {"cm_mac": MAC},
        ),
    ],
)
def test_a_line_reads_the_same_in_a_file_and_in_a_feed(tmp_path, line, severity, named):
    [in_file] = read(tmp_path, f"{line}\n").records
    for record in (in_file, read_live_line(line, ReadOptions(zone=ZONE), KNOWLEDGE, WRITTEN)):
        assert (local(record), record.severity, entities(record), record.parsed) == (NINE, severity, named, True)


def test_a_line_that_rsyslog_reduced_counts_for_each_repeat(tmp_path):
    line = f"Mar 15 09:05:00 10.0.0.9 CABLEMODEM[Acme]: message repeated 4 times: [ <82000200> {T3}]"
    [record] = read(tmp_path, line).records
    assert (record.repeats, record.event_id, kind(record)) == (4, 82000200, "t3_timeout")


def test_a_table_of_many_modems_names_them_in_its_columns(tmp_path):
    rows = [f"2026-03-15 09:05,{modem},north1,3,T3 time-out,1200" for modem in (MAC, OTHER_MAC, "")]
    log = read(tmp_path, "\n".join(["Time,Modem MAC,Fiber Node,Level,Event,Count", *rows]))
    assert [entities(record) for record in log.records] == [
        {"cm_mac": MAC, "rpd": "NORTH1"},
        {"cm_mac": OTHER_MAC, "rpd": "NORTH1"},
        {"rpd": "NORTH1"},
    ]
    assert (len(log.identities), log.records[0].repeats) == (3, 1200)


def test_a_virtual_cmts_body_with_a_column_for_each_key(tmp_path):
    row = {"time": NINE, "Severity": "INFO", "Message": "CM-STATUS report", "CmStatusEvent": "kCmEvDsPhyLockFail(2)"}
    log = read(tmp_path, f"{json.dumps(row | {'CmMacAddress': MAC, 'Logger': 'mulpi.Core'})}\n" * 2)
    assert log.events == [(NINE, "info", "lock_loss", MAC)] * 2
    assert "mulpi.Core" in log.records[0].raw


def test_a_kubernetes_node_is_not_a_fibre_node(tmp_path):
    text = f"@timestamp,log,kubernetes.pod_name,node_name,CmMacAddress\n2026-03-15T13:05:00Z,hello,pg-1,worker3,{MAC}\n"
    assert entities(read(tmp_path, text).records[0]) == {"pod": "pg-1", "cm_mac": MAC}


def test_each_modem_in_a_poll_of_many_keeps_its_own_rows(tmp_path):
    rows = [{"time": "2026-03-15T09:05:00", "priority": 6, "text": "Honoring MDD"}]
    log = read(tmp_path, json.dumps([{"logs": rows, "mac_address": modem} for modem in (MAC, OTHER_MAC)]))
    assert ([event[3] for event in log.events], len(log.identities)) == ([MAC, OTHER_MAC], 2)


@pytest.mark.parametrize("wrap", [str, lambda text: page(f"<textarea>{text}</textarea>"), "```\n{}```".format])
def test_a_paste_with_no_priorities(tmp_path, wrap):
    log = read(tmp_path, wrap(f"2026:03:15 09:05:00  | {T3}\nTime Not Established | Honoring MDD\n"))
    assert log.events == [(NINE, "unknown", "t3_timeout", MAC), (None, "unknown", "routine", MAC)]


def test_a_paste_with_no_times(tmp_path):
    log = read(tmp_path, f"(Critical (3))\t{T3}\n(Notice (6))\tHonoring MDD\n")
    assert log.events == [(None, "critical", "t3_timeout", MAC), EVENTS[1]]


def test_a_title_that_looks_like_a_header(tmp_path):
    assert read(tmp_path, f"Log, Monday\n<130>{NINE} 10.0.0.9 {EVENT}\n").events[1:] == EVENTS[:1]


def test_another_programs_log_is_read_a_line_at_a_time(tmp_path):
    log = read(tmp_path, f"{NINE},120 ERROR poll failed(2)\n  at line 3\n{NINE},450 \x1b[32mINFO\x1b[0m done\n")
    assert (log.format, log.notes) == ("text log", [])
    assert [(r.severity, r.parsed) for r in log.records] == [("error", True), ("unknown", False), ("info", True)]


def test_a_spreadsheets_furniture_and_numbers(tmp_path):
    rows = ["sep=;", "Details;;Values;", "Time;Level;Count;Text", "", f"{NINE};3,0;1,2E+03;a b", f"{NINE};3;n/a;c d"]
    log = read(tmp_path, "\r\n".join([*rows, "Total;;1201;"]))
    assert [(r.severity, r.repeats) for r in log.records] == [("critical", 1200), ("critical", 1)]
    assert "not numbers" in log.notes[0]


def test_a_table_with_no_priorities(tmp_path):
    rows = "".join(f"<tr><td>1{day}.03.26</td><td>09:05:00</td><td>Kabel-Internet ist verfügbar</td>" for day in "567")
    log = read(tmp_path, page(f"<table>{rows}</table>"))
    assert [local(record) for record in log.records] == [f"2026-03-1{day} 09:05:00" for day in "567"]


@pytest.mark.parametrize(
    "header",
    [
        "cm_mac,rpd,md_id,cmts,x",
        "MAC Address;Fiber Node;MAC Domain;CMTS Name;Description",
        "Modem\tNode\tMD\tCCAP\tSeen",
    ],
)
def test_an_inventory_in_the_names_that_people_use(tmp_path, header):
    delimiter = next(mark for mark in ",;\t" if mark in header)
    rows = [["0200.00AA.000A", "north1", "0x10", "edge-7", "flat 2"], ["spare", "north1", "", "", ""], [""] * 5]
    log = read(tmp_path, "\n".join(["Modems in March", header, *map(delimiter.join, rows)]))
    [listing] = log.listings
    assert (log.format, listing.time, [*listing.labels.values()]) == ("inventory", WRITTEN, ["flat 2"])
    assert listing.entities == {"cm_mac": "02:00:00:aa:00:0a", "rpd": "NORTH1", "md_id": "0x00000010", "cmts": "edge-7"}
    assert log.notes == ["Rows with no valid modem address were left out: 1, the first on line 4."]


def test_the_manuals_layout_reads_the_manuals_line(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "logs.md").read_text(encoding="utf-8")
    site, line = (re.search(rf"```{language}\n(.*?)```", manual, re.S)[1] for language in ("yaml", "text"))
    (tmp_path / "site.yaml").write_text(site)
    log = read(tmp_path, line, load_knowledge(tmp_path / "site.yaml"))
    assert (log.format, log.events, log.records[0].repeats) == ("site layout poller", [EVENTS[0]], 7)


def test_a_layout_must_say_where_the_message_is(tmp_path):
    (tmp_path / "site.yaml").write_text("layouts: {poller: {pattern: '.*'}}")
    with pytest.raises(UserError, match="needs a group"):
        load_knowledge(tmp_path / "site.yaml")


SENT = f"<130>2026-03-15T09:05:00Z - {EVENT}"
ROW = {"_id": "x", "message": SENT, "hub": "east"}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (f"_id,_source.message,_source.hub\nx,{SENT},east\n", "hub"),
        (f"_raw\thost\thub\n{SENT}\th\teast\n", "hub"),
        (f"{json.dumps(ROW)}\n" * 2, "hub"),
        (
            json.dumps({"hits": {"hits": [{"_id": "x", "_source": {"message": SENT, "site": {"hub": "east"}}}]}}),
            "site.hub",
        ),
        (json.dumps({"fields": list(ROW), "rows": [list(ROW.values())]}), "hub"),
        (json.dumps({"short_message": SENT, "host": "h", "_hub": "east"}), "_hub"),
        (json.dumps({"result": [{"stream": {"hub": "east"}, "values": [["1773579900000000000", SENT]]}]}), "hub"),
        (
            f"<r><result><field k='_raw'><v>{SENT.replace('<', '&lt;')}</v></field>"
            "<field k='hub'><value><text>east</text></value></field></result></r>",
            "hub",
        ),
        (f"Quand,Quoi,Hub\n2026-03-15 09:05:00,{T3},east\n", "hub"),
        (json.dumps([{"quand": "2026-03-15 09:05:00", "quoi": T3, "hub": "east"}]), "hub"),
    ],
)
def test_an_exports_other_columns_are_fields(tmp_path, text, key):
    fields = read(tmp_path, text).records[0].fields
    assert (fields.get(key), fields.get("_id"), fields.get("quoi")) == ("east", None, None)
