"""Severity levels, and the ways that logs spell them."""

from config.knowledge import Severity

# In syslog's order: a level's index is its number.
LEVELS: tuple[Severity, ...] = ("emergency", "alert", "critical", "error", "warning", "notice", "info", "debug")

_SPELLINGS: dict[str, Severity] = {level: level for level in LEVELS} | {
    "emerg": "emergency",
    "panic": "emergency",
    "fatal": "critical",
    "crit": "critical",
    "err": "error",
    "warn": "warning",
    "information": "info",
    "informational": "info",
    "trace": "debug",
}


def severity_named(word: str) -> Severity:
    return _SPELLINGS.get(word.strip().lower(), "unknown")


def or_worse(level: Severity) -> tuple[Severity, ...]:
    return LEVELS[: LEVELS.index(level) + 1]


def or_milder(level: Severity) -> tuple[Severity, ...]:
    return LEVELS[LEVELS.index(level) :]
