"""python -m benchmarks.crashes.run [--kills 50] [--lines 5000] [--seed 1]"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.crashes.kills import Trial


def main() -> None:
    parser = argparse.ArgumentParser(description="Half of the kills go to `ingest`, and half to a followed file.")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--lines", type=int, default=5000, help="written for each kill")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    def is_exact(work: Callable[[Trial, int, int], None]) -> bool:
        with tempfile.TemporaryDirectory(prefix="modembot-kills-") as folder:
            trial = Trial(Path(folder), options.seed)
            work(trial, options.kills // 2, options.lines)
            written, stored = trial.written, trial.stored()
        lost, doubled = (written - stored).total(), (stored - written).total()
        counts = f"{trial.kills} kills, {written.total():,} lines, {lost} lost, {doubled} doubled"
        print(f"{work.__name__}: {counts}", flush=True)
        return written == stored

    with ThreadPoolExecutor() as threads:
        sys.exit(not all(threads.map(is_exact, (Trial.ingest, Trial.follow))))


if __name__ == "__main__":
    main()
