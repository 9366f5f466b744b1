"""python -m benchmarks.fuzz.run -max_total_time=600, from a checkout, with atheris installed."""

import gzip
import importlib
import sys
import tempfile
import zipfile
from pathlib import Path

_LINES = [
    '2026-03-15T09:05:00.1Z stdout F {"Severity": "INFO", "Message": "x", "SfIds": "[ 4 ]", {broken}',
    "<188>7: cbr8: *Mar 15 09:05:00.0 EDT: %UBR10000-4-BADTXOFFSET: cable modem 0200.00aa.000a.",
    '<130>1 - 10.0.0.9 CABLEMODEM - - [a@1 b="c"] message repeated 2 times: [ <82000200> x (event count 3',
    "Mar 15 09:05:00 a dhcpd: DHCPACK on 192.0.2.7 to 02:00:00:ee:00:01 remote-id 2:0:0:aa:0:a",
    'time="3/4/26 9:05 PM" level=crit msg="x"',
    "03150905~warn~3~a site's own layout",
    "modem,node,cmts\n02:00:00:aa:00:0a,north1,edge-7",
]


def _write_seeds(folder: Path) -> None:
    shapes = importlib.import_module("tests.support.log_shapes")
    for number, text in enumerate([*_LINES, *shapes.MODEM_LOGS.values(), *shapes.EXPORTS.values()]):
        (folder / str(number)).write_text(text, encoding="utf-8")
    (folder / "gzip").write_bytes(gzip.compress(_LINES[0].encode()))
    (folder / "utf-16").write_text(_LINES[-1], encoding="utf-16")
    with zipfile.ZipFile(folder / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.log", _LINES[1])


def main() -> None:
    atheris = importlib.import_module("atheris")
    with atheris.instrument_imports(include=["tools"]):
        from benchmarks.fuzz.parsers import read_anything

    with tempfile.TemporaryDirectory() as scratch:
        seeds, path = Path(scratch, "seeds"), Path(scratch, "input")
        seeds.mkdir()
        _write_seeds(seeds)

        def try_one(data: bytes) -> None:
            path.write_bytes(data)
            read_anything(path)

        atheris.Setup([sys.argv[0], "-timeout=10", *sys.argv[1:], str(seeds)], try_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
