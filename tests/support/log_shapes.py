"""The same three events, as modems of many makes and the tools around them write them. All model-written."""

import json

from tests.support.reading import MAC, MDD, SYNC, T3

EVENTS = [
    ("2026-03-15 09:05:00", "critical", "t3_timeout", MAC),
    (None, "notice", "routine", MAC),
    ("2026-03-16 21:30:00", "warning", "sync_loss", MAC),
]
_WORDED = [
    ("Sun Mar 15 09:05:00 2026", "Critical (3)", T3),
    ("Time Not Established", "Notice (6)", MDD),
    ("Mon Mar 16 21:30:00 2026", "Warning (5)", SYNC),
]
_NUMBERED = [
    ("03/15/2026 09:05:00", "82000200", "3", T3),
    ("01/01/1970 00:01:10", "2436694061", "6", MDD),
    ("03/16/2026 21:30:00", "84000500", "5", SYNC),
]
_EUROPEAN = [
    ("15.03.26", "09:05:00", "critical", T3),
    ("01.01.70", "01:00:10", "notice", MDD),
    ("16.03.26", "21:30:00", "warning", SYNC),
]
_SPLIT = [
    ("09:05:00", "Sun Mar 15 2026", "Critical (3)", T3),
    ("Time Not Established", "", "Notice (6)", MDD),
    ("21:30:00", "Mon Mar 16 2026", "Warning (5)", SYNC),
]
_SNMP_TIMES = ["2026-3-15,9:5:0.0", "1970-1-1,0:1:10.0", "2026-3-16,20:30:0.0,-5:0"]
_SNMP_OCTETS = ["07 EA 03 0F 09 05 00 00 ", "00 00 01 01 00 00 00 00 ", "07 EA 03 11 01 1E 00 00 2B 00 00 "]


def each(rows, template, between=""):
    return between.join(template.format(*row, n=number) for number, row in enumerate(rows, 1))


def objects(rows, *keys, **extra):
    return [dict(zip(keys, row, strict=True)) | extra for row in rows]


def page(body):
    status = "<table><tr><td>Current System Time</td><td>Tue Mar 17 08:00:00 2026</td></tr></table>"
    return f"<!DOCTYPE html><html><head><title>Status</title></head><body>{status}{body}<p>&copy; 2026</body></html>"


def _walk(prefixes, times, time_type):
    columns = [
        [f"{time_type}: {time}" for time in times],
        ["Counter32: 1"] * 3,
        ["INTEGER: critical(3)", "INTEGER: 6", "INTEGER: warning(5)"],
        [f'STRING: "{row[3]}"' for row in _NUMBERED],
    ]
    cells = zip(prefixes, columns, strict=True)
    return "".join(f"{prefix}.{n} = {value}\n" for prefix, column in cells for n, value in enumerate(column, 1))


MODEM_LOGS = {
    "table with a header": page(
        "<table><tr><th>Time<th>Priority<th>Description" + each(_WORDED, "<tr><td>{}<td><b>{}</b><td>{}") + "</table>"
    ),
    "table with no header": page(
        "<table>" + each(_NUMBERED, "<tr><td>{n}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>") + "</table>"
    ),
    "table with the text first": page(
        "<table>" + each(_WORDED, "<tr><td>{2}</td><td>{0}</td><td>{1}</td></tr>") + "</table>"
    ),
    "table in Polish": page(
        "<table><tr><td>Data</td><td>Godzina</td><td>Poziom</td><td>Opis</td></tr>"
        + each(_EUROPEAN, "<tr><td>{}</td><td>{}</td><td>{}</td><td>&nbsp;{}</td></tr>")
        + "</table>"
    ),
    "grid of divs": page(each(_WORDED, '<div class="row"><div>{}</div><div><span>{}</span></div><div>{}</div></div>')),
    "text area": page("<textarea>" + each(_WORDED, "{}  {}  {}\n") + "</textarea>"),
    "lines with breaks": page(each(_WORDED, "{} {} {}<br>")),
    "script arrays": page("<script>var log = [" + each(_NUMBERED, "['{}', {}, {}, '{}'],\n") + "];</script>"),
    "script calls": page("<script>// it's drawn here\n" + each(_WORDED, 'addRow("{}", "{}", "{}");\n') + "</script>"),
    "script objects": page("<script>x = [" + each(_WORDED, "{{time: '{}', level: '{}', desc: '{}'}},") + "]</script>"),
    "script string": page("<script>var tagValueList = '3|" + each(_WORDED, "{}|{}|{}|") + "';</script>"),
    "script of one flat list": page("<script>a = new Array(" + each(_WORDED, '"{}","{}","{}"', ",") + ");</script>"),
    "JSON in a script string": page(
        f"<script>JSON.parse({json.dumps(json.dumps(objects(_WORDED, 'time', 'level', 'text')))})</script>"
    ),
    "XML in a script string": page(
        "<script>x = '<t>"
        + each(_WORDED, r"<tr><docsDevEvTime>{}<\/docsDevEvTime><docsDevEvLevel>{}<\/docsDevEvLevel>"
            r"<docsDevEvText>{}<\/docsDevEvText><\/tr>")
        + "<\\/t>';</script>"
    ),
    "XML elements": "<?xml version='1.0'?><log>"
    + each(_EUROPEAN, "<e><prior>{2}</prior><text><![CDATA[{3}]]></text><time>{0} {1}</time><t>5</t></e>")
    + "</log>",
    "XML attributes": "<log>" + each(_NUMBERED, '<event time="{}" id="{}" level="{}" text="{}"/>') + "</log>",
    "XML text with attributes": "<log>" + each(_WORDED, '<event time="{}" level="{}">{}</event>') + "</log>",
    "JSON list": json.dumps(objects(_NUMBERED, "time", "type", "priority", "event", index=1)),
    "JSON envelope": json.dumps(
        {"error": "ok", "message": "all values retrieved", "time": "2026-03-17T08:00:00Z"}
        | {"data": {"LogTbl": objects(_WORDED, "Time", "Level", "Description", __id="1")}},
        indent=2,
    ),
    "JSON with a date and a clock": json.dumps({"data": {"log": objects(_EUROPEAN, "date", "time", "level", "msg")}}),
    "JSON with unknown keys": json.dumps({"rows": objects(_WORDED, "c1", "c2", "c3")}),
    "JSON rows as lists": json.dumps({"log": _EUROPEAN}),
    "JSON keyed by index": json.dumps(dict(enumerate(objects(_WORDED, "time", "priority", "text")))),
    "JSON with a joined string": json.dumps({"Reply": {"List": each(_SPLIT, "{}^{}\n^{}^{}", "}-{"), "Result": "OK"}}),
    "JSON with an indexed string": json.dumps({"List": each(_SPLIT, "0^{}^{}^{}^{}", "}-{")}),
    "JSON with trailing commas": "[" + each(_WORDED, '{{"time": "{}", "level": "{}", "text": "{}",}},\n') + "]",
    "JSON Lines": "\n".join(map(json.dumps, objects(_WORDED, "timestamp", "priority", "message"))),
    "paste with tabs": "Event Log\nTime\tPriority\tDescription\n" + each(_WORDED, "{}\t{}\t{}\n"),
    "paste with spaces": "Time Priority Description\n" + each(_WORDED, "{} {} {}\n") + "Clear Log\n",
    "paste with an index": "No. Time Type Priority Event\n" + each(_NUMBERED, "{n} {} {} {} {}\n"),
    "paste with two times": each(_WORDED, "{0}  {0}  {1}  {2}\n"),
    "paste with the priority first": each(_WORDED, "{1} {0} {2}\n"),
    "paste with the text first": each(_WORDED, "{2}\t{0}\t{1}\n"),
    "paste with a cell on each line": "Time\nPriority\nDescription\n" + each(_WORDED, "{}\n{}\n{}\n\n"),
    "paste with broken times": "Time\tPriority\tDescription\n" + each(_SPLIT, " {}\n{}\t {}\t {}\n"),
    "paste with wrapped text": each(_WORDED, "{} {} {}\n").replace("- ", "-\n").replace("mode ", "mode\n"),
    "paste with the text on the line before": "Event Time Level\n" + each(_WORDED, "{2}\n{0}\n{1}\n"),
    "paste with labels": each(_WORDED, "Time: {}\nPriority: {}\nDescription: {}\n\n"),
    "JSON under a command": "$ curl modem/log\n" + json.dumps(objects(_WORDED, "time", "level", "text"), indent=1),
    "paste on one line": each(_WORDED, "{} {} {}", " "),
    "paste with error codes": "Mar 15 2026 09:05:00 3-Critical R02.0 " + T3 + "\nJan 01 1970 00:00:12 6-Notice "
    f"I401.0 {MDD}\nMar 16 2026 21:30:00 5-Warning T05.0 {SYNC}\n",
    "aligned table": "Date Time            Event ID    Level  Description\n" + "-" * 60 + "\n"
    + each(_NUMBERED, "{:21}{:12}{:7}{}\n"),
    "Markdown table": "| Time | Priority | Description |\n|---|---|---|\n" + each(_WORDED, "| {} | {} | {} |\n"),
    "CSV": "Date,Time,Severity,Message\n" + each(_EUROPEAN, "{},{},{},{}\n"),
    "CSV with unquoted semicolons": "Zeit;Priorität;Beschreibung\n" + each(_WORDED, "{};{};{}\n"),
    "CSV with no header": each(_WORDED, '"{}","{}","{}"\n'),
    "CSV with unknown names": "Czas,Poziom,Opis\n" + each(_WORDED, "{},{},{}\n"),
    "paste with bracketed priorities": each(_WORDED, "{} ({}) {}\n"),
    "snmptable": " docsDevEvFirstTime docsDevEvLastTime docsDevEvCounts docsDevEvLevel docsDevEvId docsDevEvText\n"
    + each([(time, *row[2:]) for time, row in zip(_SNMP_TIMES, _EUROPEAN, strict=True)],
        " {0} {0} 1 {1} 90000001 {2}\n"),
    "JSON keyed by OID": json.dumps({
        f"1.3.6.1.2.1.69.1.5.8.1.{column}.{n}": cell
        for n, (time, row) in enumerate(zip(_SNMP_OCTETS, _NUMBERED, strict=True))
        for column, cell in ((2, "$" + time.replace(" ", "").lower()), (5, row[2]), (7, row[3]))
    }),
    "snmpwalk by name": _walk(
        [f"DOCS-CABLE-DEVICE-MIB::docsDevEv{name}" for name in ("FirstTime", "Counts", "Level", "Text")],
        _SNMP_TIMES,
        "STRING",
    ),
    "snmpwalk by number": _walk([f"iso.3.6.1.2.1.69.1.5.8.1.{n}" for n in (2, 4, 5, 7)], _SNMP_OCTETS, "Hex-STRING"),
}  # fmt: skip

_TIMES = ["2026-03-15T13:05:00.000Z", "2026-03-17T01:30:00.000Z"]
_BODIES = [f"CABLEMODEM[Acme]: <82000200> {T3}", f"CABLEMODEM[Acme]: <84000500> {SYNC}"]
_LINES = [f"<{pri}>{time} 10.0.0.9 {body}" for pri, time, body in zip((130, 132), _TIMES, _BODIES, strict=True)]
_PARTS = list(zip(_TIMES, (2, 4), _BODIES, strict=True))
_SPLUNK = [{"_time": time, "_raw": line, "host": "collector"} for time, line in zip(_TIMES, _LINES, strict=True)]
_HITS = [{"_id": "x", "_source": {"@timestamp": row["_time"], "message": row["_raw"]}, "sort": [1]} for row in _SPLUNK]


def _json_lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


EXPORTS = {
    "Splunk CSV": '"_time",host,"_raw"\n' + each([row.values() for row in _SPLUNK], '"{0}",{2},"{1}"\n'),
    "Splunk JSON Lines": _json_lines({"preview": False, "result": row} for row in _SPLUNK),
    "Splunk JSON": json.dumps({"messages": [], "fields": [{"name": "_raw"}], "results": _SPLUNK}),
    "Splunk rows": json.dumps({"fields": list(_SPLUNK[0]), "rows": [list(row.values()) for row in _SPLUNK]}),
    "Splunk XML": "<results>"
    + each([(row["_time"], row["_raw"].replace("<", "&lt;")) for row in _SPLUNK],
        "<result><field k='_time'><value><text>{}</text></value></field><field k='_raw'><v>{}</v></field></result>")
    + "</results>",
    "Elasticsearch response": json.dumps({"took": 3, "hits": {"total": {"value": 2}, "hits": _HITS}}, indent=1),
    "Elasticsearch pages": "".join(json.dumps({"hits": {"hits": [hit]}}, indent=1) for hit in _HITS),
    "Elasticsearch dump": _json_lines(_HITS),
    "Elasticsearch bulk": _json_lines(line for hit in _HITS for line in ({"index": {"_id": "x"}}, hit["_source"])),
    "Elasticsearch fields": json.dumps([{"_id": "x", "fields": {"message": [line]}} for line in _LINES]),
    "Graylog CSV": "timestamp,source,level,message\n" + each(_PARTS, "{0},10.0.0.9,{1},{2}\n"),
    "Graylog JSON": json.dumps(
        {"query": "*", "messages": [{"message": row, "index": "g_0"}
            for row in objects(_PARTS, "timestamp", "level", "message", source="10.0.0.9")]}
    ),
    "GELF": _json_lines(
        objects([(1773579900.0, *_PARTS[0][1:]), (1773711000, *_PARTS[1][1:])], "timestamp", "level", "short_message",
            host="10.0.0.9")
    ),
    "journald": _json_lines(
        objects([("1773579900000000", "2", T3), ("1773711000000000", "4", SYNC)], "__REALTIME_TIMESTAMP", "PRIORITY",
            "MESSAGE", _HOSTNAME="10.0.0.9", SYSLOG_IDENTIFIER="CABLEMODEM")
    ),
    "Docker json-file": _json_lines({"log": f"{line}\n", "stream": "stdout", "time": _TIMES[0]} for line in _LINES),
    "Loki": json.dumps({"data": {"result": [{"stream": {}, "values": [["1773579900000000000", x] for x in _LINES]}]}}),
    "a list of lines": json.dumps(_LINES, indent=1),
    "one quoted column": "message\n" + each(zip(_LINES), '"{}"\n'),
    "syslog on one line": " ".join(_LINES),
}  # fmt: skip
