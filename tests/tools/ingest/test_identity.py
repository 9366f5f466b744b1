"""Which rows are one event, and whose they are."""

import json

import pytest

from config.errors import UserError
from tests.support.log_shapes import EXPORTS, MODEM_LOGS
from tests.support.reading import MAC, MDD, OTHER_MAC, SYNC, T3, read

UNDATED = ("Time Not Established", "Critical (3)", SYNC)
# Three outages, each of which logs the same undated rows.
RING = [row for day in (14, 15, 16) for row in (UNDATED, UNDATED, (f"3/{day}/2026 9:00", "Notice (6)", MDD))]


def pasted(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("dropped", range(4))
def test_overlapping_polls_of_a_ring_buffer_count_each_row_once(tmp_path, order, dropped):
    first, second = (read(tmp_path, pasted(order(rows))) for rows in (RING[:6], RING[dropped:]))
    assert (first.identities | second.identities).total() == len(RING)


def test_a_log_is_the_same_saved_as_a_page_or_pasted(tmp_path):
    shapes = ["table with a header", "script calls", "JSON Lines", "paste with wrapped text", "Markdown table"]
    assert len({frozenset(read(tmp_path, MODEM_LOGS[shape]).identities) for shape in shapes}) == 1


def test_two_modems_identical_rows_stay_separate(tmp_path):
    ours, theirs = read(tmp_path, pasted(RING)), read(tmp_path, pasted(RING).replace(MAC, OTHER_MAC))
    assert not ours.identities & theirs.identities


def test_a_count_that_grows_between_polls_is_the_same_row(tmp_path):
    def poll(index, count, last):
        row = {"Index": index, "FirstTime": "2026-03-15T09:00:00", "LastTime": last, "Counts": count, "Text": T3}
        return read(tmp_path, json.dumps([{f"docsDevEv{name}": cell for name, cell in row.items()}]))

    early, late = poll(7, 2, "2026-03-15T09:01:00"), poll(3, 35, "2026-03-15T11:00:00")
    assert early.identities == late.identities
    assert (early.records[0].repeats, late.records[0].repeats) == (2, 35)


def test_one_line_is_one_event_in_any_exporters_file(tmp_path):
    shapes = ["Splunk CSV", "Splunk JSON Lines", "Elasticsearch response", "Docker json-file", "a list of lines"]
    assert len({frozenset(read(tmp_path, EXPORTS[shape]).identities) for shape in shapes}) == 1


@pytest.mark.parametrize("text", [pasted(RING).replace(MAC, "XX:XX:XX:XX:XX:XX"), "<130>Mar 15 09:00:00 host x: T3\n"])
def test_a_stated_modem_is_given_the_rows_that_name_none(tmp_path, text):
    ours, theirs = (read(tmp_path, text, modem=modem) for modem in ("0200.00AA.000A", OTHER_MAC))
    assert {event[3] for event in ours.events} == {MAC}
    assert not ours.identities & theirs.identities


def test_a_stated_modem_does_not_take_anothers_rows(tmp_path):
    log = read(tmp_path, pasted(RING[:3]), modem=OTHER_MAC)
    assert [event[3] for event in log.events] == [MAC, MAC, OTHER_MAC]
    assert MAC in log.notes[0]


def test_a_stated_modem_must_be_an_address(tmp_path):
    with pytest.raises(UserError, match="--modem needs a MAC address"):
        read(tmp_path, pasted(RING), modem="kitchen")


def test_a_log_that_names_no_modem_says_so(tmp_path):
    assert "--modem" in read(tmp_path, pasted(RING[2:3])).notes[0]


def test_a_row_is_given_to_no_modem_when_the_file_names_two(tmp_path):
    log = read(tmp_path, pasted(RING[:3]).replace(MAC, OTHER_MAC, 1))
    assert [event[3] for event in log.events] == [OTHER_MAC, MAC, None]


def test_one_modems_syslog_with_no_sender_is_all_that_modems(tmp_path):
    log = read(tmp_path, f"<130>CABLEMODEM[Acme]: <82000200> {T3}\n<133>CABLEMODEM[Acme]: {MDD}\n")
    assert [event[3] for event in log.events] == [MAC, MAC]


def _log(template):
    return "".join(template.format(time=f"2026-03-15T09:0{n}:00Z", text=T3) for n in range(3))


GROWING = {
    "syslog": _log("<130>{time} 10.0.0.9 CABLEMODEM[Acme]: <82000200> {text}\n"),
    "container": _log('{time} stdout F {{"Message": "{text}"}}\n'),
    "quoted CSV": "_time,_raw\n" + _log('{time},"{text}"\n'),
    "bare CSV": "time,level,message\n" + _log("{time},3,{text}\n"),
    "JSON Lines": _log('{{"time": "{time}", "message": "{text}"}}\n'),
    "JSON": "[" + _log('{{"time": "{time}", "message": "{text}"}},')[:-1] + "]",
    "paste": _log("{time}\nCritical (3)\n{text}\n"),
    "page": "<table>" + _log("<tr><td>{time}</td><td>3</td><td>{text}</td></tr>") + "</table>",
}


@pytest.mark.parametrize("shape", GROWING)
def test_a_last_row_cut_anywhere_is_not_a_second_event_beside_the_whole_one(tmp_path, shape):
    text = GROWING[shape]
    whole = read(tmp_path, text).identities
    assert whole.total() == 3
    for length in range(text.index("2026-03-15T09:02"), len(text), 3):
        cut = read(tmp_path, text[:length])
        assert cut.identities <= whole, text[:length]
        assert cut.identities.total() >= 2


def test_a_row_that_was_left_out_is_reported(tmp_path):
    assert "cut off in line 3" in read(tmp_path, GROWING["syslog"][:-30]).notes[0]


@pytest.mark.parametrize("shape", GROWING)
def test_a_whole_last_row_needs_no_newline(tmp_path, shape):
    assert len(read(tmp_path, GROWING[shape].rstrip()).records) == 3
