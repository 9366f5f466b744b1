"""python -m benchmarks.crashes.run [--kills 50] [--lines 20000] [--seed 1]"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.crashes.kills import Trial


def main() -> None:
    parser = argparse.ArgumentParser(description="Half of the kills go to `ingest`, and half to a followed file.")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--lines", type=int, default=20_000, help="written for each kill")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    is_exact = True
    for work in (Trial.ingest, Trial.follow):
        with tempfile.TemporaryDirectory(prefix="modembot-kills-") as folder:
            trial = Trial(Path(folder), options.seed)
            work(trial, options.kills // 2, options.lines)
            written, stored = trial.written, trial.stored()
        lost, doubled = (written - stored).total(), (stored - written).total()
        print(f"{work.__name__}: {trial.kills} kills, {written.total():,} lines, {lost} lost, {doubled} doubled")
        is_exact &= written == stored
    sys.exit(not is_exact)


if __name__ == "__main__":
    main()
