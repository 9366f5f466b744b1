"""Runs the installed command."""

import subprocess
import sys
from pathlib import Path

MODEMBOT = Path(sys.executable).with_name("modembot")


def modembot(*arguments, stdin="", **options):
    done = subprocess.run(
        [MODEMBOT, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        **options,
    )
    assert "Traceback" not in done.stderr
    return done
