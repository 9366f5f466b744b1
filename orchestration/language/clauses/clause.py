"""A run of spans between two pauses, and what can be said of it on its own."""

from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, Stretch, having, role_at, without

ASKING: tuple[Role, ...] = (
    *("count", "which", "who", "where", "when", "rank", "split", "periodic", "versus"),
    *("diagnose", "definition", "export", "aggregate", "share", "context", "lasting", "mttr", "extreme", "explain"),
)
EDITING: tuple[Role, ...] = ("switch", "drop", "undo", "narrow", "except", "add", "back", "reverse")
FILTERS: tuple[Role, ...] = ("identifier", "event", "time", "row", "bounds", "ambiguous", "trait", "unseen", "state")
SUBSTANCE: tuple[Role, ...] = (
    *FILTERS,
    "noun",
    "logs",
    "lines",
    "in_logs",
    "everything",
    "unavailable",
    "levels",
    "mttr",
)
TALK: tuple[Role, ...] = ("speaker", "chatter", "because")
STRANGE: tuple[Role, ...] = ("unknown", "unavailable", "unsupported", "action", "down", "chatter", "state")

_LEAD_IN: tuple[Role, ...] = (
    "and",
    "but",
    "also",
    "you",
    "speaker",
    "the",
    "article",
    "only",
    "to",
    "is",
    "switch",
    "help",
)
_YES_OR_NO = Pattern("^ (and|but|also|you|not)* (is|has|any)")
_STATEMENT = Pattern(
    "^ (?! time possessive|and? the? (noun|those) that) (and|but|also)? (the|article|it|that)? "
    "(noun|it|that|identifier|those|unknown|time)+ (is|has|possessive)"
)


class Clause(Stretch):
    def first(self, *skipping: Role) -> Role:
        return role_at(without(self, *skipping), 0)

    @property
    def opening(self) -> Role:
        """Its first role after "and can you ..."."""
        return self.first(*_LEAD_IN)

    @property
    def is_plain(self) -> bool:
        return not self.has(*STRANGE)

    @property
    def is_statement(self) -> bool:
        return bool(_STATEMENT.search(self))

    @property
    def is_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.search(self))

    @property
    def names_a_group(self) -> bool:
        return any(noun.plural for noun in having(self, "noun"))

    @property
    def is_wish(self) -> bool:
        return any("wish" in verb.uses for verb in having(self, "show"))

    @property
    def is_restricted_wish(self) -> bool:
        """ "I only care about ...", but not "I just need a figure"."""
        return self.is_wish and any(word.words != "just" or self.has("noun", "those") for word in having(self, "only"))

    @property
    def is_report(self) -> bool:
        """ "we split a node last week", "the customer read me the sticker"."""
        if self.first("and", "but", "the") != "speaker" or self.has("you", *EDITING):
            return False
        return not self.has("show") or not (self.is_plain or self.is_wish)

    @property
    def is_only_a_diagnosis(self) -> bool:
        return self.has("diagnose") and not self.has("count", "rank", "split", "periodic", "logs", "lines")

    @property
    def is_only_a_time(self) -> bool:
        return self.has("time") and not without(self, "time", "on", "in", "for", "over", "from", "the", "zone", "and")

    @property
    def could_ask(self) -> bool:
        return self.first() not in ("because", "if", "restrictor") and not self.is_report

    @property
    def asks(self) -> bool:
        if not self.could_ask:
            return False
        if self.has("definition") or (self.has("state") and not without(self, "state", "now", "or", "and")):
            return True
        if self.has("lasting") or (self.has("when") and self.has("began", "ended")):
            return True
        if self.opening in (*ASKING, "show"):
            is_apposition = [span.role for span in self] == ["which", "is", "identifier"]
            stands_alone = having(without(self, "diagnose"), *ASKING, "those", "number", "more")
            return not is_apposition and (self.has(*SUBSTANCE) or (self.is_plain and bool(stands_alone)))
        if self.has(*ASKING, "show"):
            only_states = self.is_statement and not self.has("count", "which", "rank")
            return not only_states and (self.is_plain or (self.has(*SUBSTANCE) and not self.has(*TALK)))
        if self[0].words in ("got", "had", "been"):  # "got any T3s?", but "got a router here"
            return self.is_plain and self.has(*FILTERS, "any") and self.has(*SUBSTANCE)
        return self.is_yes_or_no and self.has(*SUBSTANCE)
