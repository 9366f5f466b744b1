"""python -m benchmarks.feeds.run: times lines from being written, or sent, until an answer counts them."""

import random
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from bot.requests import AskRequest
from bot.service import Service
from config.settings import HostAndPort, Settings

_LINES = 20
_EVENT = "CABLEMODEM[DOCSIS]: <82000200> No Ranging Response received - T3 time-out;CM-MAC=02:00:00:aa:00:0a;"


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="modembot-feeds-") as folder:
        log, anywhere = Path(folder, "modems.log"), HostAndPort("127.0.0.1", 0)
        settings = Settings(data_dir=Path(folder, "data"), planner="rules", follow=(log,), syslog_address=anywhere)
        with Service(settings) as service, log.open("ab", buffering=0) as file:
            feeds, stop = service.feeds(), threading.Event()
            assert feeds.listener
            running = threading.Thread(target=feeds.run, args=[stop])
            running.start()
            try:
                with (
                    socket.create_connection(feeds.listener.address) as tcp,
                    socket.socket(type=socket.SOCK_DGRAM) as udp,
                ):
                    udp.connect(feeds.listener.address)
                    for name, write in {"file": file.write, "UDP": udp.send, "TCP": tcp.send}.items():
                        waits = [_wait_after(write, service) for _ in range(_LINES)]
                        print(f"{name}: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s")
            finally:
                stop.set()
                running.join()


def _wait_after(write: Callable[[bytes], object], service: Service) -> float:
    def count() -> float:
        return service.ask(AskRequest(question="how many T3s?")).value or 0

    before = count()
    time.sleep(random.random() / 2)  # anywhere in the feed's cycle
    started = time.monotonic()
    write(f"<130>{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} - {_EVENT}\n".encode())
    while count() == before:
        time.sleep(0.05)
    return time.monotonic() - started


if __name__ == "__main__":
    main()
