import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.knowledge import load_knowledge
from tests.support.reading import read
from tools.ingest.classifier import Classifier
from tools.ingest.entities import EntityFinder
from tools.ingest.formats.text import read_line
from tools.ingest.timestamps import TimeReader
from tools.severity import LEVELS

TIMES = TimeReader(ZoneInfo("Europe/Berlin"), written_by=datetime(2026, 1, 10, tzinfo=UTC))
KNOWLEDGE = load_knowledge()
CLASSIFIER, FINDER = Classifier(KNOWLEDGE), EntityFinder(KNOWLEDGE)
MAC = "02:00:00:aa:00:0a"
EVENT = f"<82000200> No Ranging Response received - T3 time-out;CM-MAC={MAC};CM-VER=3.1;"


def entities(line):
    record = read_line(line, TIMES)
    return FINDER.find(record.fields, record.raw)


@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("<130>2026-01-05T10:00:00.250+02:00 10.0.0.9 CABLEMODEM[DOCSIS]: ", "2026-01-05T08:00:00.250Z"),
        ("<130>2026-01-05,9:00:00.4 10.0.0.9 CABLEMODEM[Acme]: ", "2026-01-05T08:00:00.400Z"),
        ("<130>Jan  5 09:00:00 10.0.0.9 CABLEMODEM[DOCSIS]: ", "2026-01-05T08:00Z"),
        ("<130>Dec 30 09:00:00 10.0.0.9 CABLEMODEM[DOCSIS]: ", "2025-12-30T08:00Z"),
        ("<130>1 2026-01-05T08:00:00Z 10.0.0.9 CABLEMODEM - - - ", "2026-01-05T08:00Z"),
        ("<130>1970-01-01T00:01:00Z 10.0.0.9 CABLEMODEM[DOCSIS]: ", None),
        ("<130>10.0.0.9 CABLEMODEM[DOCSIS]: ", None),
    ],
)
def test_docsis_syslog_under_each_header(header, time):
    record = read_line(header + EVENT, TIMES)
    assert record.time == (time and datetime.fromisoformat(time))
    assert (record.severity, record.event_id) == ("critical", 82000200)
    assert record.message == "No Ranging Response received - T3 time-out"
    assert entities(header + EVENT) == {"cm_mac": [MAC], "cm_ip": ["10.0.0.9"]}


def test_a_cmts_line_names_its_sender_and_may_repeat():
    line = f"<132>2026-01-05,09:00:00.1 Edge-7 CMTS[DOCSIS]: <73055400> partial;CM-MAC={MAC};(event count 12, last"
    assert read_line(line, TIMES).repeats == 12
    assert entities(line) == {"cm_mac": [MAC], "cmts": ["edge-7"]}


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ('{"CmMacAddress": "0200.00AA.000A", "MdId": "Md16:2/0.0"}', {"cm_mac": [MAC], "md_id": ["0x10020000"]}),
        ('{"Severity": "DEBUG", saving {x}/MD/{268566528}/CM/' + MAC + "}", {"cm_mac": [MAC], "md_id": ["0x10020000"]}),
        ('{"CmMacAddress": "", "MdId": "0x0", "RpdName": "N/A", "SfIds": []}', {}),
        ('{"CmMacAddress": "XX:XX:XX:XX:XX:XX", "CMTS-MAC": "00:XX:XX:XX:XX:0a", "CpeIpAddress": "0.0.0.0"}', {}),
        (
            '{"SfIds": "[ 43 0x2a ]", "CpeIpAddress": "2001:DB8:0::01"',
            {"sf_id": ["43", "42"], "cpe_ip": ["2001:db8::1"]},
        ),
        ('{"Set":"{"RpdName":"north1", "n":[1]}"}', {"rpd": ["NORTH1"]}),
    ],
)
def test_entities_are_found_in_valid_and_broken_json(body, found):
    assert entities(f"2026-01-05T08:00:00.123456789Z stdout F {body}") == found


def test_an_export_prefers_the_lines_own_time_to_its_date_column(tmp_path):
    lines = [
        "_source.date,_source.log,_source.pod_name\n",
        '"Jan 5, 2026 @ 03:00:00.000","2026-01-05T08:00:00Z stdout F {""Severity"": ""WARN""}",pg-1\n',
        '"Jan 5, 2026 @ 09:00:01.500",no time here,pg-2\n',
    ]
    first, second = read(tmp_path, "".join(lines), zone="Europe/Berlin").records
    assert (first.time.isoformat(), first.severity, first.fields["pod_name"]) == (
        "2026-01-05T08:00:00+00:00",
        "warning",
        "pg-1",
    )
    assert (second.time.isoformat(), second.position) == ("2026-01-05T08:00:01.500000+00:00", 3)


@pytest.mark.parametrize(
    ("message", "event_id", "kind"),
    [
        (
            "Started Unicast Maintenance Ranging \u2013 No Response received \u2013 T3\u00a0time-out",
            84000100,
            "t3_timeout",
        ),
        ("words that no catalogue has", 84000100, "sync_loss"),
        ("Cable Modem Reboot due to T4 timeout", 0, "reboot"),
        ("CM State is NotUpstreamPartialService", 0, "recovery"),
        ("CM State is UpstreamPartialService", 0, "partial_service"),
        ("CM-STATUS message sent. Event Type Code: 9; Chan ID: N/A", 74010100, "battery"),
        ("CM-STATUS message sent. Event Type Code: 24; Chan ID: 3", 74010100, "recovery"),
        ("CM-STATUS report: kCmEvDsPhyLockFail(2)", 0, "lock_loss"),
        ("Scheduled a reboot check", 0, "other"),
    ],
)
def test_the_text_decides_the_kind_and_then_the_id(message, event_id, kind):
    assert CLASSIFIER.classify(message, event_id)[0] == kind


def test_every_catalogued_event_is_of_its_own_kind():
    kinds = {event_id: CLASSIFIER.classify(event.text, event_id)[0] for event_id, event in KNOWLEDGE.events.items()}
    assert kinds == {event_id: event.kind for event_id, event in KNOWLEDGE.events.items()}


FRAGMENTS = [
    "<13>",
    "Feb 29 ",
    "2026-13-45T99:00",
    "2026-01-05T08:00:00Z",
    " stdout F ",
    "{",
    '"',
    "\\",
    "CM-MAC=",
    "CMTS[",
    ":",
    "[",
    " ",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=12).map("".join))
def test_any_line_is_kept_whole(line):
    record = read_line(line, TIMES)
    assert record.raw == line
    assert all(all(values) for values in FINDER.find(record.fields, record.raw).values())


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2090, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.integers(0, 191),
    st.binary(min_size=6, max_size=6).filter(lambda octets: len(set(octets)) > 1),
    st.sampled_from([lambda b: b.hex(":"), lambda b: b.hex("-").upper(), lambda b: b.hex(".", 2), bytes.hex]),
)
def test_a_syslog_line_gives_back_what_was_put_in(time, priority, octets, spell):
    line = f"<{priority}>{time.isoformat()} host CABLEMODEM[DOCSIS]: <68000100> text;CM-MAC={spell(octets)};"
    record = read_line(line, TIMES)
    assert (record.time, record.severity) == (time, LEVELS[priority % 8])
    assert entities(line) == {"cm_mac": [octets.hex(":")]}


@given(
    st.dictionaries(
        st.from_regex(r"[A-Z][a-z]{1,8}", fullmatch=True), st.from_regex(r"[\w ,:]{0,20}", fullmatch=True), min_size=1
    )
)
def test_broken_json_gives_the_same_fields_as_valid_json(fields):
    line = f"2026-01-05T08:00:00Z stdout F {json.dumps(fields, ensure_ascii=False)}"
    assert read_line(line, TIMES).fields == read_line(line[:-1] + ", and loose words", TIMES).fields == fields


WORDINGS = {
    "recovery": [
        "CM exited partial service",
        "Partial service cleared",
        "DS partial service restored to full",
        "Recovered from T4 timeout",
        "MDD Recovery following MDD Loss",
    ],
    "partial_service": [
        "partial-service mode entered",
        "CM is in partial mode",
        "CM has not recovered from partial service",
    ],
    "t3_timeout": ["T3-timeout", "16 consecutive T3 timeouts while trying to range"],
    "t4_timeout": ["Reinit MAC: T4_EXPIRED", "kCmEvT4Timeout", "T4 timer expired"],
    "sync_loss": ["Sync lost", "Modem lost sync"],
    "mdd_timeout": ["Lost MDD"],
    "lock_loss": ["FEC lock lost", "Loss of QAM/FEC lock"],
    "tftp_failure": ["TFTP download failed"],
    "reboot": ["Modem rebooted", "CM reboot due to T4 timeout"],
    "other": ["T3 timeouts: 0", "No T3 timeouts seen", "NTP peer lost sync", "Login failed, reboot required"],
}


@pytest.mark.parametrize("kind", WORDINGS)
def test_a_vendors_own_wording_and_the_end_of_a_fault(kind):
    assert {text: CLASSIFIER.classify(text, 0)[0] for text in WORDINGS[kind]} == dict.fromkeys(WORDINGS[kind], kind)
