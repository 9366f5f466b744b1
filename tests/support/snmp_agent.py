"""Net-SNMP's real agent on loopback, serving a simulated CMTS's tables, and a relay that mistreats its packets."""

import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from config.settings import Settings
from tests.support.slack.waiting import wait_until

SNMPD = shutil.which("snmpd", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
needs_snmpd = pytest.mark.skipif(not SNMPD, reason="snmpd is not installed")

STATUS, UPSTREAM = "1.3.6.1.4.1.4491.2.1.20.1.3.1", "1.3.6.1.4.1.4491.2.1.20.1.4.1"
OLDER = "1.3.6.1.2.1.10.127.1.3.3.1"
COMMUNITY, AUTH, PRIVACY = "c0mmunity-s3cret", "auth-s3cret", "privacy-s3cret"
USERS = {"sha": ("SHA", "AES"), "sha2": ("SHA-256", "AES-256"), "cisco": ("SHA", "AES-256-C"), "old": ("MD5", "DES")}
# More communities, which see only a part of the tables.
_VIEWS = {"older-view": [OLDER], "system-view": [], "macs-view": [f"{STATUS}.2"], "state-view": [STATUS]}


def mac(number):
    return f"02:a4:1b:00:00:{number:02x}"


def tables(states):
    """For modems 1, 2 and so on, in these states."""
    for number, state in enumerate(states, 1):
        address = f"octet_str 0x{mac(number).replace(':', '')}"
        yield from (f"{STATUS}.2.{number} {address}", f"{STATUS}.6.{number} integer {state}")
        yield f"{STATUS}.5.{number} octet_str 0x0a0801{number:02x}"
        yield from (f"{OLDER}.2.{number} {address}", f"{OLDER}.9.{number} integer {6 if state == 8 else 1}")
        yield f"{OLDER}.13.{number} integer 301"
        for channel in (1001, 1002):
            yield f"{UPSTREAM}.3.{number}.{channel} integer -15"
            yield f"{UPSTREAM}.4.{number}.{channel} integer {channel - 650}"
            yield f"{UPSTREAM}.9.{number}.{channel} counter 4000000000"


def udp_socket():
    bound = socket.socket(type=socket.SOCK_DGRAM)
    bound.bind(("127.0.0.1", 0))
    return bound


def snmp_settings(*ports, **changes):
    credentials = {} if "snmp_user" in changes else {"snmp_community": COMMUNITY}
    return Settings(snmp_cmts=",".join(f"127.0.0.1:{port}" for port in ports), **credentials | changes)


@contextmanager
def agent(folder, states):
    """Gives its port."""
    with udp_socket() as free:
        port = free.getsockname()[1]
    lines = [f"rocommunity {COMMUNITY} 127.0.0.1", *(f"override .{cell}" for cell in tables(states))]
    for name, (auth, privacy) in USERS.items():
        lines += [f"createUser {name} {auth} {AUTH} {privacy} {PRIVACY}", f"rouser {name} priv"]
    for name, subtrees in _VIEWS.items():
        lines += [f"view {name} included .{subtree}" for subtree in ("1.3.6.1.2.1.1", *subtrees)]
        lines.append(f"rocommunity {name} 127.0.0.1 -V {name}")
    (folder / "agent.conf").write_text("\n".join(lines) + "\n")
    log, modules = folder / "agent.log", "override,vacm_conf,usmConf,system_mib"
    command = [SNMPD, "-f", "-C", "-c", folder / "agent.conf", "-Lf", log, "-I", modules, f"udp:127.0.0.1:{port}"]
    with subprocess.Popen(command, env={"MIBS": "", "SNMP_PERSISTENT_DIR": str(folder / "kept")}) as process:
        try:
            wait_until(lambda: log.exists() and "NET-SNMP version" in log.read_text(), "snmpd to start")
            yield port
        finally:
            process.kill()


@contextmanager
def relay(port, tamper):
    """Gives its own port. `tamper(number, reply)` returns the reply to pass on, or None to lose it."""
    done = threading.Event()

    def pass_on():
        number = 0
        while not done.is_set():
            with suppress(TimeoutError):
                request, poller = front.recvfrom(65535)
                back.sendto(request, ("127.0.0.1", port))
                number += 1
                if reply := tamper(number, back.recv(65535)):
                    front.sendto(reply, poller)

    with udp_socket() as front, udp_socket() as back:
        front.settimeout(0.02)
        back.settimeout(5)
        (thread := threading.Thread(target=pass_on)).start()
        try:
            yield front.getsockname()[1]
        finally:
            done.set()
            thread.join()
