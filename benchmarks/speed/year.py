"""Stores the large plant's syslog once for each month of a year, and times questions as the store passes 100M lines."""

import argparse
import time
from pathlib import Path
from statistics import median

from benchmarks.speed import product
from benchmarks.speed.plant import NOW, Plant

_QUESTIONS = (
    "show the logs for {modem}",
    "how many faults on {rpd} in the last 24 hours?",
    "which RPD is {address} on?",
    "top 10 modems by T3s",
    "what happened in the last 24 hours?",
)


def _write_in_month(source: Path, month: int, target: Path) -> None:
    with source.open("rb") as lines, target.open("wb") as shifted:
        while block := lines.read(2**23) + lines.readline():
            shifted.write(block.replace(f">{NOW:%Y-%m}-".encode(), f">{NOW.year}-{month:02}-".encode()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(".bench"), help="needs about 12 GB")
    plant = Plant(parser.parse_args().folder, 200_000, 23)
    plant.write()
    product.start(plant.root / "year.data", afresh=True)
    lines, _ = product.ingest(plant.export)
    copy = plant.root / "month.log"
    for month in range(1, NOW.month + 1):
        _write_in_month(plant.syslog, month, copy)
        started = time.process_time()
        rows, seconds = product.ingest(copy)
        lines += rows
        cost = f"{rows / seconds:,.0f} lines/s, {(time.process_time() - started) / rows * 1e6:.1f} µs of CPU a line"
        print(f"{lines:,} lines: {cost}, peak {product.peak_bytes() / 1e9:.2f} GB", flush=True)
    copy.unlink()
    product.wait_for_merges()
    print(f"{product.stored_bytes() / 1e9:.1f} GB on disk, peak {product.peak_bytes() / 1e9:.2f} GB")
    modems = plant.some_modems(7)
    for question in _QUESTIONS:
        asked = [question.format(modem=m.mac, rpd=m.first_place.rpd, address=m.cpes[0].ip) for m in modems]
        answers, times = zip(*map(product.ask, asked), strict=True)
        print(f"{median(times) * 1000:,.0f} ms  {question}  {answers[0].headline}", flush=True)
    product.close()


if __name__ == "__main__":
    main()
