"""A read-only SNMP session with one CMTS. No message here quotes the library's, which might hold a secret."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from gufo import snmp
from gufo.snmp.sync import SnmpSession

from config.errors import UserError
from config.settings import HostAndPort, Settings, variable_for

_AUTH_KEYS = {
    "md5": snmp.Md5Key,
    "sha": snmp.Sha1Key,
    "sha224": snmp.Sha224Key,
    "sha256": snmp.Sha256Key,
    "sha384": snmp.Sha384Key,
    "sha512": snmp.Sha512Key,
}
_PRIVACY_KEYS = {"des": snmp.DesKey, "aes": snmp.Aes128Key, "aes192": snmp.Aes192Key, "aes256": snmp.Aes256Key}
_SHORTEST_PASSWORD = 8  # RFC 3414
_TRIES = 3
_VALUES_IN_A_REPLY = 30  # these fit in one Ethernet frame
_UPTIME = "1.3.6.1.2.1.1.3.0"

Result = TypeVar("Result")


class PollError(UserError):
    pass


class StoppedError(Exception):
    """`serve` is stopping."""


def snmp_user(settings: Settings) -> snmp.User | None:
    """None for v2c. Raises if the credentials are incomplete."""
    auth, privacy = settings.snmp_auth_password, settings.snmp_privacy_password
    if bool(settings.snmp_user) == bool(settings.snmp_community):
        raise UserError("To poll a CMTS, set either MODEMBOT_SNMP_COMMUNITY for v2c or MODEMBOT_SNMP_USER for v3.")
    if not settings.snmp_user:
        if auth or privacy:
            raise UserError(
                "SNMP v2c has no passwords. Unset them, or set MODEMBOT_SNMP_USER in place of the community."
            )
        return None
    if privacy and not auth:
        raise UserError("SNMP v3 can't encrypt without authenticating. Set MODEMBOT_SNMP_AUTH_PASSWORD too.")
    for setting, password in (("snmp_auth_password", auth), ("snmp_privacy_password", privacy)):
        if password and len(password) < _SHORTEST_PASSWORD:
            raise UserError(f"{variable_for(setting)} is too short. SNMP v3 needs {_SHORTEST_PASSWORD} characters.")
    auth_key = _AUTH_KEYS[settings.snmp_auth_protocol]
    privacy_key = _PRIVACY_KEYS[settings.snmp_privacy_protocol.removesuffix("c")]
    is_ciscos = settings.snmp_privacy_protocol.endswith("c")
    return snmp.User(
        settings.snmp_user,
        auth_key=auth_key(os.fsencode(auth.get_secret_value())) if auth else None,
        priv_key=privacy_key(os.fsencode(privacy.get_secret_value())) if privacy else None,
        key_expansion=snmp.KeyExpansion.Cisco if is_ciscos else snmp.KeyExpansion.Blumenthal,
    )


class Session:
    """For one poll. It has one request out at a time, to spare the CMTS's processor."""

    def __init__(self, cmts: HostAndPort, settings: Settings, seconds: float, stop: threading.Event) -> None:
        self._settings, self._stop = settings, stop
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        self._has_answered = False
        community = settings.snmp_community.get_secret_value() if settings.snmp_community else ""
        address, user = _address_of(cmts), snmp_user(settings)
        self._session = self._request(
            partial(SnmpSession, address, cmts.port, community, user=user, timeout=settings.snmp_timeout)
        )
        self._request(self._session.refresh)

    def uptime(self) -> int | None:
        """None if the CMTS does not show it."""
        ticks = self._request(partial(self._session.get_many, [_UPTIME])).get(_UPTIME)
        self._has_answered = True
        return ticks if isinstance(ticks, int) else None

    def walk(self, column: str) -> Iterator[tuple[str, snmp.ValueType]]:
        """Each row's index and value."""
        cells, seen = self._session.getbulk(column, _VALUES_IN_A_REPLY), set()
        while cell := self._request(lambda: next(cells, None)):
            if (index := cell[0][len(column) + 1 :]) in seen:
                raise PollError("Its SNMP agent goes round in circles. Report that to the CMTS's vendor.")
            seen.add(index)
            yield index, cell[1]

    def _request(self, send: Callable[[], Result]) -> Result:
        for _ in range(_TRIES):
            if self._stop.is_set():
                raise StoppedError
            if time.monotonic() > self._deadline:
                raise PollError(
                    f"It is too slow: the poll was not done in {self._seconds:g} s. Raise MODEMBOT_SNMP_POLL_MINUTES."
                )
            try:
                return send()
            except (TimeoutError, BlockingIOError):  # v3's first exchange times out with the second
                continue
            except snmp.SnmpAuthError:
                raise PollError(f"It refused the credentials. Check {self._credentials}.") from None
            except OSError:
                raise PollError("It can't be reached. Check MODEMBOT_SNMP_CMTS, and that its agent is on.") from None
            except (snmp.SnmpError, ValueError, RuntimeError):
                raise PollError(f"Its reply can't be read. Check the port, and {self._credentials}.") from None
        if self._has_answered:
            raise PollError("It stopped answering. Check its load, or raise MODEMBOT_SNMP_TIMEOUT.")
        # An agent ignores a request with a wrong community, so that looks like a dead one.
        raise PollError(f"It does not answer. Check that it is up and lets this host poll, and {self._credentials}.")

    @property
    def _credentials(self) -> str:
        return (
            "MODEMBOT_SNMP_USER, its passwords and protocols" if self._settings.snmp_user else "MODEMBOT_SNMP_COMMUNITY"
        )


def _address_of(cmts: HostAndPort) -> str:
    """IPv4 if it has both, since agents often listen on that alone."""
    try:
        found = socket.getaddrinfo(cmts.host, cmts.port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError):
        raise PollError("Its name is not known. Check MODEMBOT_SNMP_CMTS, and DNS.") from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])
