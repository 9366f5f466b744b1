"""Every role that a span can have. The type checker holds code to this list, and `as_role` holds rules and data."""

from typing import Literal, cast, get_args

# fmt: off
Role = Literal[
    "",  # beyond either end of the question
    # From a token's shape, or from the catalogue
    "word", "stop", "comma", "dash", "instant", "offset", "written_date", "written_clock", "text", "code",
    "quoted_identifier", "regex", "command", "identifier", "event_id", "kind", "noun", "column", "value", "ambiguous",
    "zone",
    # From vocabulary.yaml
    "count", "aggregate", "share", "which", "who", "where", "when", "show", "rank", "offender", "sorted", "split",
    "bucket", "per", "by", "periodic", "sample", "beside", "latest", "earliest", "more", "export", "rate", "define",
    "help", "diagnose", "explain", "look", "changed", "returned", "repair", "usual", "healthy", "unknown", "logs",
    "column_word", "presence", "nonzero", "affix", "completion", "code_word", "lines", "in_logs", "everything",
    "attribute", "address", "faults", "failing", "severity", "containing", "search", "and", "or", "but", "both",
    "combined", "also", "add", "only", "narrow", "not", "except", "excluded", "leave", "out", "down", "compare",
    "or_more", "or_fewer", "worse_than", "repeatedly", "times", "number", "one", "single", "ordinal", "hash", "order",
    "soon", "afterwards", "any_order", "each_other", "recurring", "day", "weekday", "month", "part", "meridiem",
    "overnight", "tonight", "weekend", "recently", "clock", "oclock", "unit", "half", "few", "last", "ago", "since",
    "onwards", "before", "after", "until", "start_of", "around", "between", "now", "then", "shift", "all_time", "those",
    "it", "that", "same", "there", "neighbours", "other", "switch", "back", "correction", "apology", "how", "drop",
    "filter", "everywhere", "afresh", "agree", "article", "the", "all", "any", "of", "at", "in", "under", "on",
    "behind", "over", "for", "from", "to", "with", "as", "is", "equals", "wise", "than", "detail", "distinct", "later",
    "total", "called", "quarter", "has", "possessive", "affected", "wired", "speaker", "you", "because", "thanks",
    "greeting", "chatter", "courtesy", "closing", "interjection", "filler", "action", "unavailable", "unsupported",
    "versus", "restrictor", "if", "cause", "began", "ended", "lasting", "extreme", "mttr", "state", "went_offline",
    "levels", "level_word", "free_of", "storm", "everyone", "reverse",
    # Made by the grammar
    "silent", "event", "trait", "unseen", "time", "point", "date", "duration", "day_of_month", "against", "either_side",
    "bounds", "ordering", "sequel", "context", "definition", "row", "container", "whichever", "which_one", "undo",
    "alone", "not_only", "ticket",
    # From commands.yaml, and made by the grammar of commands
    "us", "here", "alert", "tell", "watch", "every", "digest", "deliver", "set_up", "schedule", "make", "manage",
    "mute", "snooze", "unmute", "maintenance", "no_alerts", "acknowledge", "listing", "of_month", "tomorrow", "next",
    "moves", "feed", "incident", "multiple", "in_zone", "timing",
]
# fmt: on
_ROLES = frozenset(get_args(Role))


def as_role(name: str) -> Role:
    if name not in _ROLES:
        raise ValueError(f"{name} is not a role")
    return cast(Role, name)
