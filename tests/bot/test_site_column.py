"""A column that a site file declares can be asked about and watched, with no other change."""

from datetime import timedelta

from benchmarks.accuracy.truth import NOW
from tests.support.findings import logged, modem
from tests.support.hosted_site import hosted_site

SITE_FILE = r"""
columns:
  temperature:
    label: temperature
    plural: temperatures
    type: number
    unit: C
    patterns: ['Board at ([0-9]+) C']
  fan:
    label: fan
    plural: fans
    patterns: ['fan (left|right)']
"""
HOT, COOL = modem(1, 0), modem(1, 1)


def readings(path, time, *triples):
    lines = (logged(time, mac, times, f"Board at {heat} C, fan {fan}") for mac, heat, fan, times in triples)
    path.write_text("\n".join(line for some in lines for line in some) + "\n")
    return path


def test_it_is_filtered_grouped_ranked_and_watched(tmp_path, monkeypatch):
    (tmp_path / "site.yaml").write_text(SITE_FILE)
    monkeypatch.setenv("MODEMBOT_SITE_FILE", str(tmp_path / "site.yaml"))
    with hosted_site(tmp_path / "data") as site:
        earlier = NOW - timedelta(hours=3)
        site.ingest(readings(tmp_path / "a.log", earlier, (HOT, 90, "left", 2), (COOL, 40, "right", 3)))
        assert site.ask("how many lines where temperature is over 80?")["value"] == 2
        assert site.ask("lines by fan")["rows"] == [{"fan": "right", "count": 3}, {"fan": "left", "count": 2}]
        hottest = site.ask("which modem has the highest temperature?")
        assert hottest["text"].startswith(f"Modem {HOT} has the highest maximum temperature: 90 C")

        assert "temperature is more than 80" in site.order("tell me when temperature goes above 80").headline
        site.ingest(readings(tmp_path / "b.log", NOW, (COOL, 80, "right", 100)))
        assert site.beat(2) == {}
        site.ingest(readings(tmp_path / "c.log", NOW + timedelta(minutes=2), (HOT, 81, "left", 1)))
        [alert] = site.beat(3).values()
        assert alert.answer.headline == "Alert: 1 event where temperature is more than 80 in the hour to 13:03."
