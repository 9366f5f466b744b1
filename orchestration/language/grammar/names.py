"""Nouns and identifiers: "modem X", "the router's MAC", "the node that X is on"."""

import re
from dataclasses import replace

from config.knowledge import MODEM, MODEM_IP
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Rules, Span, Spans, having, without
from orchestration.language.tagger import Identifier
from tools.query.keys import LABEL, STREET_OF

# Nouns whose entity type depends on the rest of the question.
ANY_IP, ANY_MAC, ANY_DEVICE = LOOSE_NOUNS = ("ip", "mac", "device")
_ADDRESSES = {
    (MODEM, ANY_IP): MODEM_IP,
    (MODEM, ANY_MAC): MODEM,
    ("cpe_mac", ANY_IP): "cpe_ip",
    ("cpe_mac", ANY_MAC): "cpe_mac",
}

rules: Rules[Surroundings] = Rules()

rules.rename("count", "hash of", "hash (?= noun|kind|faults|severity|logs|lines)")
rules.rename("periodic", "(by|per) times")
rules.rename("by", "(?<= split) between (?= the? noun)")


@rules.on("(?<! [^ stop comma dash]) (the|article|speaker)? noun (?= is|has|only|unknown|chatter|show|not|you)")
def _customer_as_person(match: Match, around: Surroundings) -> Spans | None:
    """In "the customer has called twice" it is no word for a modem."""
    return match.become("speaker") if "person" in match[-1].uses else None


rules.on("(?<= address) unknown (?= identifier|number)")(
    lambda match, _: match.become("affix", "end") if match[0].words == "ends" else None
)


@rules.on("address|attribute|column")
def _noun(match: Match, around: Surroundings) -> Spans:
    said = match[0]
    is_amount = said.role == "column" and around.data.catalogue[said.value].is_amount and "values" not in said.uses
    return [said.but(role="noun", uses=said.uses | ({"amount"} if is_amount else set()))]


@rules.on("(?<= which|by|per|rank|number|count) noun", "^ the? noun (?= with)")
def _street(match: Match, around: Surroundings) -> Spans | None:
    """Elsewhere "street" is a word for the address."""
    noun = match[-1]
    if noun.words not in ("street", "streets") or not noun.value.startswith(LABEL):
        return None
    return [*match[:-1], noun.but(value=LABEL + STREET_OF + noun.value.removeprefix(LABEL))]


@rules.on("identifier as the affix", "the? last number (of the noun)? (stop|is)? identifier")
def _end_that_was_read_out(match: Match, around: Surroundings) -> Spans | None:
    """ "1edc as the last 4 of the MAC"."""
    return having(match, "identifier") if match.value("identifier").is_partial else None


@rules.on(
    "noun (that|which|who|is|with|called)* affix (stop|is|as)? [^ stop comma]",
    "affix (stop|is|as)? [^ stop comma]",
)
def _start_or_end_of_a_name(match: Match, around: Surroundings) -> Spans:
    """ "MAC ending in 4723", "nodes that start with NRTH"."""
    typed = re.match(r"[\w:.-]*\w|", around.question[match[-1].start :].lstrip("\"'`"))
    text, noun = typed[0] if typed else "", match.value("noun")
    found = around.data.names_like(**{"prefix" if match.value("affix") == "start" else "suffix": text}) if text else {}
    wanted = (
        noun if noun in around.knowledge.entities else MODEM if noun or MODEM in found else next(iter(found), MODEM)
    )
    named = _all_called(match.become("identifier")[0], text, wanted, found.get(wanted, []))
    return [*(span for span in having(match, "noun") if span.plural), named.but(end=match[-1].start + len(text))]


@rules.on(
    "(unknown|identifier) ((and|or|comma)+ (unknown|identifier))* noun",
    "(?<= on|in|for|from|except|only|switch|narrow) the? unknown",
    "(?<= the) unknown (?= those|unknown|chatter)",
    "(?<= comma) unknown (?= only)",
    "^ unknown (?= sequel|then|$)",
    "^ unknown (?= kind|faults|severity)",
    "unknown (?= chatter)",
    "^ and? unknown (?= (now|only|switch)? stop? $)",
)
def _places_by_prefix(match: Match, around: Surroundings) -> Spans:
    """ "the HRBR nodes", "on HRBR"."""
    return [_by_prefix(span, match.value("noun"), around) for span in match]


@rules.on("unknown|identifier")
def _wildcard(match: Match, around: Surroundings) -> Spans | None:
    is_starred = around.question[match[0].end :].startswith("*") and around.question.count("*") % 2
    return [_by_prefix(match[0], None, around, anywhere=True)] if is_starred else None


@rules.on("identifier unknown")
def _area(match: Match, around: Surroundings) -> Spans | None:
    return match[:1] if match[0].value.is_partial and match[1].words in ("area", "region", "hub") else None


def _by_prefix(span: Span, noun: str | None, around: Surroundings, *, anywhere: bool = False) -> Span:
    """Unless it is starred, the prefix must end where the names' letters give way to digits."""
    text, types = around.question[span.start : span.end], around.knowledge.entities
    is_unseen = span.value is None if span.role == "unknown" else span.role == "identifier" and not span.value.seen_as
    if not is_unseen or len(text) < 2 or not (anywhere or re.fullmatch(r"[A-Za-z][\w-]{0,11}", text)):
        return span
    for entity_type, names in around.data.names_like(prefix=text).items():
        kept = [name for name in names if anywhere or name[len(text) - 1].isalpha() != name[len(text) :][:1].isalpha()]
        is_meant = types[entity_type].is_place and (noun in (None, entity_type) or noun == MODEM)
        if kept and (anywhere or (is_meant and (span.role == "unknown" or len(kept) > 1))):
            return _all_called(span, text, entity_type, kept)
    return span


def _all_called(span: Span, text: str, entity_type: str, names: list[str]) -> Span:
    seen_as = {entity_type: names[0]} if names else {}
    return span.but(
        role="identifier", value=Identifier(text, seen_as, entity_type, is_partial=True, others=tuple(names[1:]))
    )


@rules.on("(?<= the|all) number identifier", "identifier has? comma all number noun combined?")
def _as_many_as_there_are(match: Match, around: Surroundings) -> Spans | None:
    """ "The three GLEN nodes"."""
    named = match.one("identifier")
    return [named] if match.value("number") == len(named.value.others) + 1 > 1 else None


@rules.on(
    "(per|by) of? the? identifier noun",
    "(on|for|in|from|of|to|except|all|not|comma|and|only|narrow|switch) (all|the)* identifier noun",
)
def _noun_after_a_prefix(match: Match, around: Surroundings) -> Spans | None:
    """In "each of the GLEN nodes" they are split by; in "on the GLEN nodes" the noun only says what they are."""
    named, noun = match[-2:]
    if noun.value not in named.value.seen_as or not named.value.is_partial:
        return None
    if (
        match[0].role == "of" and not match[0].start and around.question[noun.end :].startswith(", wh")
    ):  # "of the GLEN nodes, which ...?"
        return [match[0], noun.but(plural=False), named.but(role="on", value=None, end=named.start), named]
    return (
        [match[0], noun, named.but(role="on", value=None, end=named.start), named]
        if match[0].role in ("per", "by")
        else match[:-1]
    )


@rules.on("noun possessive noun")
def _owned_address(match: Match, around: Surroundings) -> Spans | None:
    owned = _ADDRESSES.get((match[0].value, match[2].value))
    if "person" in match[0].uses and match[2].value in (ANY_IP, MODEM, "cpe_mac"):
        owned = "cpe_ip" if match[2].value == ANY_IP else match[2].value
    elif owned == MODEM_IP:
        return None  # the modem may yet turn out to be "that modem"
    return match.become("noun", owned, plural=match[2].plural) if owned else None


@rules.on("^ [^ identifier]* the noun possessive noun [^ identifier]* $")
def _the_modems_own(match: Match, around: Surroundings) -> Spans | None:
    """In "what is the modem's IP?" it is the thread's."""
    at = match.index(match.one("possessive")) - 1
    is_the_modem = match[at].value == MODEM and not match[at].plural and match[at - 1].role == "the"
    return [*match[: at - 1], match[at].but(role="it"), *match[at + 2 :]] if is_the_modem else None


@rules.on("noun has (the|those|it)? noun has")
def _address_that_it_has(match: Match, around: Surroundings) -> Spans | None:
    owned = _ADDRESSES.get((match[-2].value, match[0].value))
    return [match[0].but(value=owned), *match[1:-2], match[-1]] if owned else None


@rules.on("noun of (the|article)? noun (?! identifier)")
def _address_of(match: Match, around: Surroundings) -> Spans | None:
    owned = _ADDRESSES.get((match[-1].value, match[0].value))
    return match.become("noun", owned, plural=match[-1].plural) if owned else None


def _only_labels(noun: Span, identifier: Identifier, around: Surroundings) -> bool:
    """Whether the noun just says what the identifier is, rather than what is asked about it."""
    types = around.knowledge.entities
    if (identifier.is_partial and noun.plural) or (identifier.via and "mac" in noun.words.split()):
        return False
    if noun.value in identifier.seen_as or not identifier.seen_as:
        return noun.value in types or noun.value in LOOSE_NOUNS
    if noun.value in (ANY_IP, ANY_MAC):
        return noun.words == "address" or any(types[name].format.startswith(noun.value) for name in identifier.seen_as)
    is_near_modem = not any(types[name].is_place for name in identifier.seen_as)
    return is_near_modem and not noun.plural and noun.value in (MODEM, ANY_DEVICE, "cpe_mac")


_LABELLED = "(?<! which|count) noun (is|at|with|stop|dash|hash|who|called)? identifier"


@rules.on("(?<= count) noun identifier")
def _labelled_after_count(match: Match, around: Surroundings) -> Spans | None:
    return match[1:] if match[0].value in match[1].value.seen_as and not match[0].plural else None


@rules.on(_LABELLED, _LABELLED)  # twice, for "the modem with IP X"
def _labelled(match: Match, around: Surroundings) -> Spans | None:
    noun, identifier = match[0], match[-1].value
    if not _only_labels(noun, identifier, around) or (noun.plural and not identifier.seen_as and len(match) > 2):
        return None
    called = identifier.called or (noun.value if noun.value in around.knowledge.entities else None)
    return [match[-1].but(value=replace(identifier, called=called))]


@rules.on("(?<! which|count|per|by) noun (of|except|in|not in|is not) stop? identifier", "noun (?= except severity)")
def _field_name(match: Match, around: Surroundings) -> Spans | None:
    """ "RpdName != X", "an IP of X"."""
    noun = match[0]
    is_label = noun.value in match[-1].value.seen_as if match.has("identifier") else noun.value == "severity"
    return without(match[1:], "of", "stop") if is_label and not noun.plural else None


@rules.on("identifier")
def _too_short_for_a_name(match: Match, around: Surroundings) -> Spans | None:
    identifier = match[0].value
    could_be_one = len(identifier.text) > 3 and identifier.text.count("/") < 2  # not "Q4", or "s/a/b"
    is_name = identifier.seen_as or identifier.called or could_be_one
    return None if is_name else [match[0].but(role="unknown")]


@rules.on("(?<! which) identifier noun")
def _labelled_afterwards(match: Match, around: Surroundings) -> Spans | None:
    is_its_type = match[1].value in match[0].value.seen_as
    return match[:1] if is_its_type and (not match[1].plural or _is_all_that_is_said(match, around)) else None


def _is_all_that_is_said(match: Match, around: Surroundings) -> bool:
    """ "GLEN nodes?" only names them."""
    before = re.split("[.,;]", around.question[: match[0].start])[-1].lower().split()
    return match[0].value.is_partial and set(before) <= {"and", "now", "ok", "the"}


@rules.on("(?<! which|count|who|rank|per|by) noun unknown (?= stop|comma|time|$)")
def _unseen_place(match: Match, around: Surroundings) -> Spans | None:
    """A name with no digit in it, as in "node Downtown"."""
    entity = around.knowledge.entities.get(match[0].value)
    text = around.question[match[1].start : match[1].end]
    if not entity or match[0].plural or not entity.is_place or text.islower():
        return None
    return [match[1].but(role="identifier", value=Identifier(text, {}, match[0].value))]


@rules.on("(?<= on|for|from) (the|that|speaker|those)? noun comma identifier", "(those|speaker) noun comma identifier")
def _labelled_across_a_comma(match: Match, around: Surroundings) -> Spans | None:
    noun = match.one("noun")
    return match[-1:] if not noun.plural and _only_labels(noun, match[-1].value, around) else None


@rules.on("(?<! [^ stop comma which the show and]) affected (?= the? (identifier|it|those))")
def _the_account_for(match: Match, around: Surroundings) -> Spans | None:
    """With no subject, "account for" is no verb."""
    account = next((column for column in around.data.catalogue.labels if "account" in column.aliases), None)
    is_a_noun = account and match[0].words == "account for"
    return [match[0].but(role="noun", value=account.key), match[0].but(role="for")] if account and is_a_noun else None


@rules.on("(?<= trait|state) noun")
def _accounts_as_modems(match: Match, around: Surroundings) -> Spans | None:
    """ "Business accounts" are counted as modems, and listed with their numbers."""
    said = match[0]
    is_listed = re.search(r"(?i)\b(?:list|which|show)\b", around.question[: said.start])
    shown = [said.but(role="beside", value=None), said] if is_listed else []
    return [said.but(value=MODEM), *shown] if said.words == "accounts" else None


@rules.on("except identifier")
def _outside_a_house(match: Match, around: Surroundings) -> Spans | None:
    """One stands "outside" an address, and leaves out a node."""
    return [match[0].but(role="at"), match[1]] if match[0].words.startswith("outside") and match[1].value.via else None


rules.rename("chatter", "called")
rules.delete("(?<= the) compare (?= noun|identifier)")  # "the below modems"
rules.delete("(?<= on|for|in|by|of|from|behind|as|with|to|wired) the (?= identifier)")


@rules.on("(?<= logs|lines|kind|faults|severity|noun|count) number (?= identifier|time|that|it)")
def _four_for(match: Match, around: Surroundings) -> Spans | None:
    return match.become("for") if match[0].words == "4" else None


rules.on("show article (?= noun with)")(  # "share a node with X"
    lambda match, _: [match[0].but(role="on"), match[1].but(role="same")] if match[0].words == "share" else None
)


@rules.on("the? same noun (as|with|that|of)? the? (?= identifier|it|that)")
def _same_place(match: Match, around: Surroundings) -> Spans | None:
    return match.become("container", match.value("noun")) if match.value("noun") in around.knowledge.entities else None


@rules.on(
    "(?<= on|for|in|by|from|behind|has) the all? noun (on|to|in)? (that|which|where|of|for|with)? "
    "is? (wired|has)? the? identifier (is? wired? (on|in|to|behind) (?! identifier|time|the|noun)|is? wired)?",
    "(?<= on|for|in|by|from|behind) identifier possessive all? noun",
)
def _place_of(match: Match, around: Surroundings) -> Spans | None:
    """ "on the node that X is on", "for the modem that serves X"."""
    types, noun, identifier = around.knowledge.entities, match.one("noun"), match.one("identifier")
    level = types[noun.value].level if noun.value in types else None
    is_above = level is not None and all((types[name].level or 0) < level for name in identifier.value.seen_as)
    if not is_above:
        return None
    return [noun.but(role="container"), identifier]


rules.delete("(?<= neighbours) on (the|it|that)? same? noun (?! identifier)")


@rules.on("(?<= count|which|any) other (?! noun|event|kind|faults|than|logs|lines)")
def _others(match: Match, around: Surroundings) -> Spans | None:
    return [match[0], match[0].but(role="noun", value=MODEM)] if match[0].plural else None


@rules.on("neighbours")
def _neighbours(match: Match, around: Surroundings) -> Spans:
    word = match[0]
    if not word.plural:
        return []  # "the neighbour, X"
    return [
        word.but(role="other"),
        word.but(role="noun", value=MODEM, plural=True),
        word.but(role="container", value="rpd"),
    ]
