"""Loads the simulated plant and scores question sets on it with `modembot eval`."""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from benchmarks.accuracy.truth import NOW, ZONE, cases, simulation

SETS = sorted((Path(__file__).parent / "questions").glob("*.yaml"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options are passed to `modembot eval`.")
    parser.add_argument("--set", type=Path, action="append", dest="sets", help="a question set; all unless given")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth thread")
    options, passed_on = parser.parse_known_args()
    asked = (case for path in options.sets or SETS for case in cases(path))
    threads = [list(turns) for _, turns in groupby(asked, key=lambda case: case["thread"])][:: options.every]
    with tempfile.TemporaryDirectory() as scratch:
        logs, questions = Path(scratch, "logs"), Path(scratch, "questions.jsonl")
        simulation().write(logs)
        questions.write_text("".join(json.dumps(case) + "\n" for turns in threads for case in turns))
        modembot = str(Path(sys.executable).with_name("modembot"))
        shared = ["--data-dir", f"{scratch}/data", "--timezone", ZONE.key]
        subprocess.run([modembot, "ingest", logs, *shared], check=True, stdout=subprocess.DEVNULL)
        sys.exit(subprocess.call([modembot, "eval", questions, "--now", NOW.isoformat(), *shared, *passed_on]))


if __name__ == "__main__":
    main()
