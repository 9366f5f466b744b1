"""What is left of a message without its values, so that messages of one pattern can be counted together."""

import re

_VALUES = re.compile(
    r"""(?P<mac>\b(?:[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2})\b(?!:[0-9a-f]))
      | (?P<time>\b(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?![:\w]))
      | (?P<ip>\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){3,7}(?!\w))
      | (?P<n>\b0x[0-9a-f]+\b|(?<![a-z0-9])\d+(?:[.,/ ]+\d+)*(?!\d))
      | (?P<id>\b(?=(?:[a-z-]{0,30}\d){3})[a-z0-9][a-z0-9-]{5,}\b)""",
    re.I | re.X,
)
_LONGEST = 300


def template_of(message: str) -> str:
    """Words such as T3 and IPv6 stay: they tell one pattern from another."""
    return _VALUES.sub(lambda value: f"<{value.lastgroup}>", " ".join(message[:_LONGEST].split()))
