"""Finds the messages that tell the bot something to keep, or ask what it has kept."""

import re
from dataclasses import dataclass

from orchestration.language.writeups.requests import CLAUSE_START, LEAD_IN, single_spaced
from tools.lazy_regex import lazy_regex


@dataclass(frozen=True)
class AddNote:
    text: str
    subject: str = ""  # such as " on NRTH03A01"; the thread's if there is none
    is_implied: bool = False  # it only reports progress, and is a note if its thread is about an incident


@dataclass(frozen=True)
class Acknowledge:
    subject: str = ""


@dataclass(frozen=True)
class ShowNotes:
    subject: str = ""
    asks_who: bool = False
    asks_of_dispatch: bool = False  # of a ticket or a crew, which only a note could tell


@dataclass(frozen=True)
class RemoveNote:
    pass


@dataclass(frozen=True)
class DefineWord:
    word: str
    meaning: str
    is_outright: bool  # as "X means Y" is not: that may be talk
    overrides: bool = False


@dataclass(frozen=True)
class ListWords:
    word: str = ""  # if it asks what one means


@dataclass(frozen=True)
class ForgetWord:
    word: str
    is_outright: bool


NoteTalk = AddNote | Acknowledge | ShowNotes | RemoveNote
WordTalk = DefineWord | ListWords | ForgetWord


def _pattern(*forms: str) -> list[re.Pattern[str]]:
    return [lazy_regex(rf"{LEAD_IN}(?:{form})(?:,? please)?[.?! ]*", re.IGNORECASE | re.DOTALL) for form in forms]


# Every form has one of these, so most questions never compile the forms.
_NOTE_CUE = lazy_regex(
    r"\b(?:note|ack|snoozed|claimed|record|log (?:that|it|this)|update|status|fyi|jot|down:|who|"
    r"any ?(?:one|body)|some ?(?:one|body)|done|"
    r"ticket|tkt|case|wo|inc-?\d|chg|tt|et[ar]\b|crew|tech|truck|splicer|contractor|vendor|generator|field team|paged|"
    r"root cause|escalated)",
    re.IGNORECASE,
)
_WORD_CUE = lazy_regex(
    r"\b(?:says?|types?|writes?|asks?|talks?|mean|stands?|short|name|(?:re-?|un)?defin|alias|call|word|term|vocab|"
    r"glossary|jargon|lingo|forget|remove|delete|unlearn|from now|stop using|what(?:'s| is) \S+(?: \S+){0,2}$)",
    re.IGNORECASE,
)
_SUBJECT = r"(?P<subject> (?:on|for|to|about|against|re) [^\n]{1,120}?)"
_THEN = r"(?::\s|\s-+\s|, | that | saying |\n)"
_NOTE = r"(?:(?:incident|shift|hand-?over|quick) )?note"
_ADDING = _pattern(
    rf"(?:add|make|leave|put|attach|keep|take|save|log|record) (?:an? |this )?{_NOTE}(?: of)?{_SUBJECT}?{_THEN}"
    r"\s*(?P<text>\S.*)",
    rf"{_NOTE}{_SUBJECT}(?::\s|\s-+\s)\s*(?P<text>[^?]+)",
    rf"{_NOTE}s?\s*[:,-]\s*(?P<text>[^?]+)",
    r"(?:noted|(?:log|note|record) (?:it|this)|(?:jot|note|write)(?: this| that)? down)\s*:\s*(?P<text>[^?]+)",
    r"add to the notes\s*[:,-]\s*(?P<text>[^?]+)",
    r"(?:add|note|record|log) \"(?P<text>[^\"]+)\"(?: as a note| to the notes)?" + f"{_SUBJECT}?",
)
_REMARKING = _pattern(  # which may as well lead up to a question
    r"for the record\s*[:,-]?\s*(?P<text>.+)",
    r"(?:note down|jot down|note(?! (?:on|for|says?|said)\b)|(?:record|log)(?= that))(?: that)? (?P<text>.+)",
)
_TICKET_NUMBER = (
    r"(?:(?:ticket|tkt|case|work order|wo)(?: number| no\.?| ?#)?(?: is)?:? #?[a-z-]*\d{3,}|(?:inc|chg|tt)-?\d{3,})"
)
_OPENED = r"(?:opened|open|raised|created|filed|logged|cut|submitted|closed|assigned|updated|escalated|booked|covers)"
_OF_A_TICKET = lazy_regex(
    rf"\b{_TICKET_NUMBER}(?: (?:is|was|has been))? {_OPENED}\b|\b{_OPENED}(?: an?)? {_TICKET_NUMBER}"
    rf"|\b(?:ticket is|booked\b[^.?]*) {_TICKET_NUMBER}",
    re.IGNORECASE,
)
_OF_PROGRESS = lazy_regex(
    rf"^{_TICKET_NUMBER}\W*$|^(?:update|status|fyi):|"
    r"\b(?:crew|tech|technician|truck|splicer|contractor|vendor|generator|field team)s?"
    r"(?: (?:is|are|was|were|has been|have been|now))* (?:sent|dispatched|rolled|rolling|paged|called|booked|arrived|"
    r"en ?route|on ?site|on (?:the|their|his|her|its) way|found|confirm\w*|report\w*|says?)\b|\b(?:sent|dispatched|"
    r"rolled|paged) (?:an? |the )?(?:crew|tech|truck|splicer|on-?call)|"
    r"\b(?:et[ar]:? (?:is |now )?\d+|root cause(?= is| was|:)|escalated to)\b",
    re.IGNORECASE,
)
_ASKS_SOMETHING = lazy_regex(
    rf"\?|{CLAUSE_START}{LEAD_IN}(?:how|which|what|who|when|where|why|show|list|count|top|any|is|are|was|were|did|do|"
    r"does|has|have|check|look|pull|give|get|find|tell|let|watch|write|draft|need|compare|"
    r"(?:text|e-?mail|message|notify|call|ring) (?:him|her|them|the|all))\b",
    re.IGNORECASE,
)
_ANYONE = r"(?:any|some) ?(?:one|body)"
_ACKED = r"(?:ack(?:'?e?d)?|acknowledged?)"
_OF_THE_RECORD = lazy_regex(
    rf"\b(?:{_ACKED}|acks|snoozed|note[sd]?|for the record|jot)\b|\bdown:|\b{_ANYONE} (?:owns?|claimed)\b",
    re.IGNORECASE,
)
_OF_A_PROTOCOL = lazy_regex(r"\b(?:dhcp|lease|request|renew|tftp|reg)", re.IGNORECASE)  # which has acks of its own
_OBJECT = r"(?P<subject>(?: [^\n]{1,120}?)??)(?: yet| already| so far)?"
_THIS = r"(?P<subject> (?:it|this|that|the (?=outage|incident|alert))(?: ?(?:one|outage|incident|alert))?)"
_WHO = _pattern(
    rf"who(?:'s| has| have)? (?:{_ACKED}|snoozed|claimed){_OBJECT}",
    rf"who(?:'s| is)? (?:working(?: on)?|handling|dealing with|looking (?:at|into)){_OBJECT}",
    rf"who(?:'s| has)? (?:took|taken|got|picked up|owns|owning){_THIS}",
    r"whose is(?P<subject> this(?: one)?)",
    r"who(?:'s| is) on(?P<subject> this(?: one| outage| incident| alert)?)",
    rf"(?:(?:has|did|is) )?{_ANYONE} (?:{_ACKED}|working(?: on)?|handling|looking (?:at|into)){_OBJECT}",
    rf"(?:(?:has|did|does) )?{_ANYONE} (?:pick(?:ed)?|taken?|owns?|got|claimed){_THIS}(?: up| on)?(?: yet)?",
    rf"(?:is )?{_ANYONE} on{_THIS}(?: yet)?",
    rf"(?:is|was|has|when was)(?P<subject> [^\n]{{1,80}}?)(?: been)? {_ACKED}(?: yet)?(?:,? (?:and )?by whom?)?",
)
_SHOWING = _pattern(
    r"(?:(?:show|list|give|read|get)(?: me)? |what (?:are|were) |(?:are there |do we have |got )?any |what )?"
    r"(?:(?:the|all|our|my|incident|latest) )*(?:notes|acks|acknowledge?ments)(?: (?:are there|do we have))?"
    r"(?P<subject>(?: (?:on|for|about|from|since) [^\n]{1,120}?| today| yesterday)?)(?: yet| so far)?",
    rf"what(?:'s| has| was| have we)(?: been)? (?:noted|done(?= so far| about))(?: so far)?{_SUBJECT}?(?: so far)?",
)
_OF_DISPATCH = _pattern(
    rf"(?:is there|do we have) (?:an? )?(?:ticket|eta)(?: open| opened| already| yet)*{_SUBJECT}?(?: yet)?",
    rf"what(?:'s| is| was) the (?:ticket(?: number| no| id| #)?|eta){_SUBJECT}?",
    rf"(?:has|was) (?:an? |the )?(?:crew|tech|truck|ticket)(?: been)? (?:sent|dispatched|{_OPENED})"
    rf"{_SUBJECT}?(?: yet)?",
)
_ACKNOWLEDGING = _pattern(r"(?:ack|acknowledge)(?P<subject>(?: [^\n?]{1,80}?)??)", r"acked|acknowledged")
_REMOVING = _pattern(r"(?:delete|remove|scratch|strike|undo|erase|forget) (?:my|the|that|this)(?: last| latest)? note")

_WORD = (
    r"(?:the (?:word|term|phrase) )?(?P<word>\"[^\"\n]{1,40}\"|'[^'\n]{1,40}'|[^\s,=?]*[^\s,:=?](?: [^\s,:=?]+){0,3}?)"
)
_FROM_NOW = r"(?:(?:from now on|going forward|in future|remember(?: that)?|fyi|for us|around here|here)[,:]? )?"
_MEANING = r"(?P<meaning>[^\n]+?)(?:,? from now on)?"
_DEFINING = _pattern(
    rf"{_FROM_NOW}(?:when|whenever|if) (?:i|we|someone|anyone|people) (?:says?|types?|writes?|asks? (?:about|for)|"
    rf"talks? about) {_WORD},? (?:(?:i|we|they) mean|(?:it|that) means|read (?:it|that) as|use):? {_MEANING}",
    rf"(?P<again>re-?)?define {_WORD}(?: as| to mean| to be| ?[=:]) {_MEANING}",
    rf"from now on,? (?:by )?{_WORD}(?: ?=| is| are|,? (?:i|we) mean) {_MEANING}",
    rf"by {_WORD},? (?:i|we) mean (?P<meaning>[^\n]+?),? from now on",
    rf"let {_WORD} (?:mean|stand for) {_MEANING}",
    rf"(?:alias|new word:?|add (?:the |a )?word:?) {_WORD}(?: as| for| to| means| meaning| ?=) {_MEANING}",
    rf"(?:we )?call (?P<meaning>(?:these|those)(?: \w+)?? (?:nodes|rpds|modems)|these|those|them) (?!back){_WORD}",
)
_EQUATING = _pattern(rf"{_FROM_NOW}{_WORD} (?:means|stands for|is short for|is our (?:word|name) for):? {_MEANING}")
_WORDS = r"(?:words|terms|definitions|vocabulary|vocab|aliases|glossary|shorthand|jargon|lingo)"
_LISTING = _pattern(
    r"(?:(?:list|show|show me|what are|what's|what is) )?(?:all )?(?:the )?"
    rf"(?:(?:our|my|team(?:'s)?|custom|own|defined|saved) )+{_WORDS}",
    r"(?:list|show|show me) (?:all )?(?:the )?(?:words|definitions|aliases)",
    rf"(?:what|which) {_WORDS} (?:have|did) (?:i|we) (?:defined?|taught you|teach you|set up|added?)",
    rf"(?:what|which) (?:(?:custom|team) )?{_WORDS} (?:are defined|do we have|do you know)",
    rf"what (?:does|do|is) {_WORD} (?:mean|stand for|defined as)(?: here| again| to you)?",
    rf"(?:what do (?:i|we) mean by|what(?:'s| is)|define) {_WORD}",
)
_FORGETTING = _pattern(
    r"(?:forget|remove|delete|drop|unlearn|clear) (?:the |our |my )?(?:team )?(?P<outright>word|term|alias|"
    rf"(?:definition|meaning) (?:of|for)) {_WORD}",
    rf"(?P<outright>undefine|unlearn) {_WORD}",
    rf"(?:forget(?: about| what)?|remove|delete|stop using) {_WORD}"
    rf"(?: means| from (?:our|the|my) (?:team )?{_WORDS})?",
)


def note_talk_in(text: str) -> NoteTalk | None:
    if not _NOTE_CUE.search(text := single_spaced(text)):
        return None
    if _match(_REMOVING, text) is not None:
        return RemoveNote()
    for patterns in (_WHO, _SHOWING, _OF_DISPATCH):
        if (found := _match(patterns, text)) is not None and not _OF_A_PROTOCOL.search(text):
            return ShowNotes(found.get("subject", ""), patterns is _WHO, patterns is _OF_DISPATCH)
    if found := _match(_ADDING, text):
        return AddNote(
            found["text"].strip().strip('"'), re.sub(r"^ (?:to|against)\b", " for", found.get("subject", ""))
        )
    if (found := _match(_ACKNOWLEDGING, text)) is not None:
        return Acknowledge(found.get("subject", ""))
    if (found := _match(_REMARKING, text)) and "?" not in text and not _ASKS_SOMETHING.search(found["text"]):
        return AddNote(found["text"])
    is_progress = (_OF_PROGRESS.search(text) or _OF_A_TICKET.search(text)) and not _ASKS_SOMETHING.search(text)
    return AddNote(text, is_implied=True) if is_progress else None


def is_for_the_record(text: str) -> bool:
    """Even with no mention. "Crew is on the way" is for people, but a ticket's number is kept."""
    return bool(_OF_THE_RECORD.search(text) or (_OF_A_TICKET.search(text) and "?" not in text))


def word_talk_in(text: str) -> WordTalk | None:
    if not _WORD_CUE.search(text := single_spaced(text)):
        return None
    if found := _match(_DEFINING, text):
        return DefineWord(_bare(found["word"]), found["meaning"], is_outright=True, overrides="again" in found)
    if (found := _match(_LISTING, text)) is not None:
        return ListWords(_bare(found.get("word", "")))
    if found := _match(_FORGETTING, text):
        return ForgetWord(_bare(found["word"]), "outright" in found)
    if "?" not in text and (found := _match(_EQUATING, text)):
        return DefineWord(_bare(found["word"]), found["meaning"], is_outright=False)
    return None


def _match(patterns: list[re.Pattern[str]], text: str) -> dict[str, str] | None:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)
    return found and {name: words for name, words in found.groupdict().items() if words}


def _bare(word: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", " ".join(word.strip("\"'`*_").lower().split()))
