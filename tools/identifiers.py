"""One spelling for each identifier, shared by ingest and by questions."""

import ipaddress
import re
from collections.abc import Callable
from functools import lru_cache

from config.knowledge import ValueFormat

_SEPARATED_MAC = re.compile(r"[0-9a-f]{1,2}(?:[:. -][0-9a-f]{1,2}){5}")
_GROUPED_MAC = re.compile(r"[0-9a-f]{4}[.:-]?[0-9a-f]{2}-?[0-9a-f]{2}[.:-]?[0-9a-f]{4}")
_MAC_LIKE = re.compile(r"[0-9a-fx*]{1,2}(?::[0-9a-fx*]{0,2}){2,5}|[0-9a-fx*]{4}(?:\.[0-9a-fx*]{4}){2}")
_DOMAIN_NAME = re.compile(r"md(\d{1,3}):(\d{1,3})/(\d{1,3})\.(\d{1,3})")
_UNKNOWN = {"", "0x0", "n/a", "none", "null", "<null>", "-", "unknown", "00:00:00:00:00:00", "ff:ff:ff:ff:ff:ff"}


@lru_cache(maxsize=2**16)
def canonical(value_format: ValueFormat, text: str) -> str | None:
    """None when the text is not of this format, or is one of the ways that logs say "unknown"."""
    text = text.strip().lower()
    value = None if text in _UNKNOWN else _FORMATS[value_format](text)
    return None if value in _UNKNOWN else value


def as_mac(text: str) -> str | None:
    if _SEPARATED_MAC.fullmatch(text):
        return ":".join(octet.zfill(2) for octet in re.split(r"[:. -]", text))
    if _GROUPED_MAC.fullmatch(text):
        return bytes.fromhex(re.sub(r"[.:-]", "", text)).hex(":")
    return None


def _as_ip(text: str) -> str | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return None if address.is_unspecified else str(address)


def _as_number(text: str) -> str | None:
    text = text.removesuffix(".0")  # as a spreadsheet saves it
    if not re.fullmatch(r"0x[0-9a-f]{1,16}|[0-9]{1,19}", text):
        return None
    number = int(text, 16 if text.startswith("0x") else 10)
    return str(number) if number else None


def _as_domain_id(text: str) -> str | None:
    if (name := _DOMAIN_NAME.fullmatch(text)) and all(int(part) < 256 for part in name.groups()):
        text = "0x" + bytes(map(int, name.groups())).hex()  # Md100:3/0.0 spells out the bytes of 0x64030000
    if number := _as_number(text):
        return f"0x{int(number):08x}"
    return None if re.fullmatch(r"0x0+|0+", text) else text


def _as_mac_or_name(text: str) -> str | None:
    return as_mac(text) or (None if _MAC_LIKE.fullmatch(text) else text)


_FORMATS: dict[ValueFormat, Callable[[str], str | None]] = {
    "mac": as_mac,
    "ip": _as_ip,
    "domain_id": _as_domain_id,
    "number": _as_number,
    "upper_name": str.upper,
    "lower_name": str.lower,
    "mac_or_name": _as_mac_or_name,
}
