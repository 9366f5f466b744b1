"""Finds the words that ask for a write-up. The rest of the message says what it is of, and the grammar reads that."""

import re
from typing import NamedTuple

from tools.lazy_regex import lazy_regex
from tools.query.model import Diagnosis

CLAUSE_START = r"(?:^|(?<=[.?!,;:\n])|(?<=\s-)|(?<=\band )|(?<=\bthen ))\s*"
LEAD_IN = (
    r"(?:(?:ok(?:ay)?|k|alright|right|great|thanks|hey|hi|yes|now|then|and|so|also|just|please|pls|plz|kindly|modembot"
    r"|(?:can|could|would|will) (?:you|u)|go ahead and|let'?s|help me|i(?: need| want|'d like) you to)[ ,]+)"
    r"{0,5}"
)
_FILING = r"open|raise|file|log|cut|submit|put in"
_WRITING = r"write|draft|word|type|prepare|prep|compose|put together"
_VERB = (
    rf"(?:{_WRITING}|make|create|generate|produce|build|fill (?:in|out)|whip|"
    rf"knock|draw|work|give|gimme|get|do|run|pull|show|print|post|send|start|redo|rewrite|{_FILING}|"
    r"(?:(?:i|we) )?(?:need|want|could use)|(?:i|we)(?:'d| would) like|(?:can|could|may) (?:i|we) (?:get|have|see)|"
    r"where(?:'s| is)|time for)(?: (?:me|us|up|out))* "
)
_ARTICLE = (
    r"(?:(?:an?|the|some|another|my|our|that|this) )?"
    r"(?:(?:quick|short|brief|full|new|nice|simple|plain|english|language|friendly|draft|"
    r"final|updated|fresh|copy[- ]paste)[ -]){0,3}"
)
_ENDS = (
    r"(?=\s*(?:$|[.?!,;:]|-\s|(?:for|on|about|of|re|regarding|to|from|since|covering|over|in|at|with|so|that|i|we|"
    r"vs|versus|against|compared|where|leaving|except|between|before|"
    r"please|pls|plz|now|again|thanks|ready|this|last|today|yesterday)\b))"
)
_IT = r"(?:it|this|that)(?: one| outage| incident)?"

_TICKET = (
    r"(?:(?:trouble|dispatch|repair|maintenance|incident|outage|noc|service|field|plant|vendor|truck[- ]roll|jira|"
    r"job|work|fault|problem|support|tech|truck|servicenow|snow|remedy|escalation|tier ?\d|p\d) )*"
    r"(?:ticket|tkt|escalation|work order|write[- ]?up)"
)
_PART = (
    r"(?:text|notes?|body|summary|description|draft|write[- ]?up|e-?mail|message|blurb|paragraph|details|wording|"
    r"something|status update)"
)
_TICKET_TEXT = rf"(?:{_TICKET}(?: {_PART})?|(?:dispatch|tech|technician|truck roll) (?:notes?|summary))"
_SYSTEM = r"(?:jira|servicenow|remedy|zendesk|pagerduty)"
_WORKER = r"(?:(?:field|line|plant|maintenance|on-?call) )?(?:tech|technician|engineer|contractor|installer)s?"
_FIXER = rf"(?:{_WORKER}|dispatch|osp|field(?: ops| team| guys| crew)?|crew|on-?call|tier ?\d|vendor)"
_INTO_A_TICKET = rf"(?:(?:for|in|into|on|as) (?:{_ARTICLE}{_TICKET_TEXT}|{_SYSTEM})|(?:for|to) (?:the |our )?{_FIXER})"

_CUSTOMER = r"(?:customer|cust|cx|subscriber|sub|caller|client|resident)s?"
_CUSTOMERS = (
    rf"(?:(?:the|this|that|our|an?|these|those|affected|angry) )*(?:{_CUSTOMER}|people|folks)"
    r"(?: (?:who (?:are )?)?(?:call|calls|calling|ask|asking)(?: in)?| on the (?:line|phone))?"
)
_WE = r"(?:i|we|care|support|(?:the |our )?(?:agents?|csrs?|reps?|call cent(?:er|re)|help ?desk))"
_WORDS = (
    r"(?:(?:status )?update|message|note|notice|summary|explanation|wording|version|text|script|blurb|statement|"
    r"reply|response|answer|sms|e-?mail|comms|notification|advisory|talking points|something|sentences?|"
    r"(?:two|2|a couple of|a few) (?:plain )?"
    r"(?:sentences|lines|words))"
)
_TELL = r"(?:tell|telling|say to|saying to|send(?: to)?|read(?: out)? to|give(?: to)?)"

_REPORT = r"(?:report|summary|review|recap|round-?up|run-?down|wrap-?up|score ?card|numbers|stats|kpis|metrics)"
_TOPIC = r"(?:(?:ops|operations|plant|network|noc|outage|incident|availability|reliability|performance|status|kpi) )*"
_WEEK = r"(?:this|last|the last|the past|past) (?:week|month)"
# Whom it is for, and where it will go, change nothing in it.
_READER = (
    rf"(?:{_WORKER}|dispatch|noc|osp|field(?: ops| techs?| guys)?|crew|truck roll|plant (?:ops|maintenance)|"
    r"maintenance|tier ?\d|level \d|l[123]|engineering|vendor|headend|on-?call|management|manager|boss|director|execs?|"
    r"leadership|supervisor|jira|servicenow|snow|remedy|isp|provider|care|(?:next|day|night|morning|incoming) "
    r"(?:shift|crew|team)|meeting|ops review)"
)
_HAND_OVER = r"(?:hand[- ]?(?:over|off)|pass[- ]?(?:down|on)|turn[- ]?over|change[- ]?over)"


class _Form(NamedTuple):
    name: Diagnosis
    pattern: re.Pattern[str]
    is_bare: bool  # it only names the document, so it may be a heading: "weekly report: top 5 nodes"


def _forms(name: Diagnosis, *, asking: tuple[str, ...], naming: tuple[str, ...]) -> list[_Form]:
    """A group called `of` holds words that say what it is of."""
    asked = (*asking, *(f"{_VERB}{_ARTICLE}{noun}{_ENDS}" for noun in naming))
    return [
        _Form(name, lazy_regex(rf"{CLAUSE_START}(?P<all>{LEAD_IN}(?:{pattern}))(?![\w'-])", re.IGNORECASE), is_bare)
        for patterns, is_bare in ((asked, False), ([f"{_ARTICLE}{noun}{_ENDS}" for noun in naming], True))
        for pattern in patterns
    ]


# Every form of a write-up has one of its cues, so most questions never compile the forms.
_CUES = {
    name: lazy_regex(cue, re.IGNORECASE)
    for name, cue in {
        Diagnosis.CUSTOMER_NOTE: rf"\b(?:{_CUSTOMER}|people|folks|tell|say|send|read|care|cent|agents|csrs|ivr|"
        r"page|notif|notice|advisory|announce|recording|status update)",
        Diagnosis.WEEKLY_REPORT: r"weekly|monthly|week'?s|report|score|kpis|review|end.of|how (?:did|have|was)|"
        r"(?:the|our) week\b",
        Diagnosis.DIGEST: rf"{_HAND_OVER}|shift|crew|team",
        Diagnosis.TICKET: r"ticket|tkt|escalat|work order|write|type|dispatch|tech|truck|crew|field|osp|call|"
        rf"tier|vendor|report|engineer|contractor|installer|{_SYSTEM}",
    }.items()
}
_FORMS = [
    *_forms(
        Diagnosis.CUSTOMER_NOTE,
        asking=(
            r"what (?:should|does|do we put on) the (?:ivr|status page|recording)(?: say)?",
            rf"(?:tell me )?what(?:'s| is| do| should| can| shall| would| are)? (?:{_WE} )?(?:should |can |to |be )?"
            rf"{_TELL} (?:{_CUSTOMERS}|them|him|her)",
            rf"what (?:do|does|should|can|shall) {_WE} say(?=\s*(?:$|[.?!]|about))",
            rf"(?:how (?:do|should|can|would) {_WE} )?(?:explain|put|say|word|phrase|reword|rewrite|summari[sz]e|write)"
            rf"(?: {_IT}| (?P<of>the [^.?!,]+?))?(?: up)?(?: in (?:plain|simple) \w+)? (?:to|for) {_CUSTOMERS}",
            rf"(?:(?:explain|put|say|give me) {_IT} )?in {_CUSTOMER}(?:[- ]\w+)? (?:terms|words|language|speak)",
            # Asked for with any other verb, a status update is a question about the plant.
            rf"(?:{_WRITING})(?: me| us| up)* {_ARTICLE}status update(?! (?:for|to) {_CUSTOMERS})"
            rf"(?![^.?!]*\b(?:for|to) (?:(?:the|our|my|an?) )?(?:{_READER}|{_TICKET})\b){_ENDS}",
        ),
        naming=(
            rf"{_CUSTOMER}(?:[- ](?:facing|friendly|ready))? {_WORDS}",
            rf"{_WORDS}(?: (?:that )?(?:{_WE} (?:can|could)|to) {_TELL}| for| to) {_CUSTOMERS}",
            r"(?:outage|service) (?:notice|notification|advisory|announcement)",
            rf"{_WORDS} for (?:the )?(?:care|call cent(?:er|re)|agents|csrs|ivr|status page)(?: team)?",
        ),
    ),
    *_forms(
        Diagnosis.WEEKLY_REPORT,
        asking=(
            rf"how (?:did|have) we (?:do|done) (?P<of>{_WEEK})",
            r"how (?:was|did) (?:the|our) week(?: go)?",
            r"(?:sum up|summari[sz]e|recap|wrap up|write up) (?:the|our) week",
        ),
        naming=(
            rf"(?:(?P<of>{_WEEK})'?s )?(?:weekly|monthly|week'?s|end[- ]of[- ](?:the )?(?:week|month)) "
            rf"{_TOPIC}{_REPORT}",
            rf"(?P<of>{_WEEK})'?s {_TOPIC}(?:report|score ?card|kpis)",
            rf"{_TOPIC}(?:report|score ?card|kpis) (?:for|of|on) (?:the week|(?P<of>{_WEEK}))",
            r"(?:week|month) in review",
            rf"week[- ](?:over|on)[- ]week {_REPORT}",
            r"(?<=the )weekly(?=[.?! ]*$)",
        ),
    ),
    *_forms(
        Diagnosis.DIGEST,
        asking=(
            r"what (?:does|should) the (?:next|day|night|morning|incoming) (?:shift|crew|team) (?:need to )?know",
            rf"what (?:do|should) (?:i|we) (?:tell the (?:next|day|night|morning) shift|hand (?:over|off)|"
            rf"pass (?:on|down)|put in the {_HAND_OVER})",
            r"(?:write up|wrap up|sum up|summari[sz]e) (?:my|the|our|this) shift",
        ),
        naming=(
            rf"(?:(?:end[- ]of[- ])?shift )?{_HAND_OVER}(?: (?:report|notes?|summary|log|e-?mail|text|write[- ]?up))?",
            r"(?:end[- ]of[- ])?shift (?:report|notes|log|write[- ]?up|change (?:report|notes|summary))",
        ),
    ),
    *_forms(
        Diagnosis.TICKET,
        asking=(
            rf"(?:write|type) (?:{_IT}|(?P<of>[^.?!,]{{1,60}}?)) up(?: {_INTO_A_TICKET})?",
            rf"write[- ]?up(?= {_IT}| the (?!{_TICKET})| \S*\d| yesterday| today| last)",
            r"(?!(?:i |we )?(?:need|want) it for)"  # that only says why another question is asked
            rf"(?:{_VERB}|(?:turn|put|summari[sz]e|format|word) ){_IT}(?: together)? {_INTO_A_TICKET}",
            rf"make {_IT} an? {_TICKET}",
            rf"summari[sz]e (?P<of>[^.?!,]{{1,60}}?) {_INTO_A_TICKET}",
            rf"{_VERB}{_ARTICLE}{_PART} (?:of|about) (?P<of>[^.?!,]{{1,60}}?) {_INTO_A_TICKET}",
            rf"(?:{_WRITING})(?: me| up)* {_ARTICLE}(?:incident|outage) report{_ENDS}",
            r"write up what (?:we know|we have|happened|you found)",
            rf"what (?:(?:do|should|can|shall) (?:i|we) |to )(?:put|write|say|paste) {_INTO_A_TICKET}",
            rf"what (?:goes|should go) {_INTO_A_TICKET}",
            r"what (?:do|should) (?:i|we) tell (?:dispatch|the (?:tech|technician|crew|field team))",
            rf"ticket {_IT}(?: up)?{_ENDS}",
            r"escalate",
        ),
        naming=(
            rf"{_PART}(?: (?:that )?(?:(?:i|we) can|to) (?:paste|put|copy))? {_INTO_A_TICKET}",
            _TICKET_TEXT,
            rf"{_SYSTEM} {_PART}",
            rf"(?P<of>\S*\d\S*(?: outage)?) {_TICKET_TEXT}",
        ),
    ),
]

_BESIDE_THE_POINT = lazy_regex(
    rf"\s*\b(?:(?:so )?(?:that )?(?:(?:i|we) can|ready to|to) (?:copy|paste|send|forward)(?: it)?(?: (?:in|into|to) "
    rf"(?:the |our |a )?\w+)?|(?:for|to) (?:(?:the|our|my|an?) )?{_READER}(?: team)?(?= *(?:$|[.?!,;]|(?:for|on|"
    r"about|since|from|please)\b))|for (?:me|us)|please|pls|plz|thanks|again|now|"
    r"(?:vs\.?|versus|against|compared (?:to|with)) (?:last week|the (?:previous week|week before))|"
    r"(?:with|including) (?:the |a |its |all )?(?:chart|evidence|levels|notes|details|acks))\b",
    re.IGNORECASE,
)
_FOR_CUSTOMERS = lazy_regex(rf" (?:for|to) {_CUSTOMERS}(?=[.?! ]*$)", re.IGNORECASE)
_SINCE_MY_SHIFT = lazy_regex(
    r"\bsince (?:i|we|(?:my|the|our) shift) (?:started|began|left|came (?:on|in)|got in|took over|clocked \w+)(?: at)?"
    r"(?= \S)",
    re.IGNORECASE,
)
_ANOTHER_SENTENCE = lazy_regex(r"[.?!]\s+\w")
_ANOTHER_QUESTION = lazy_regex(
    r"\b(?:how|which|what|who|when|why|show|list|count|top|any|is|are|was|did|says?|said|by|per|opened|closed)\b",
    re.IGNORECASE,
)


class WriteUpRequest(NamedTuple):
    name: Diagnosis
    before: str  # the message on either side of the request
    after: str
    is_bare: bool = False
    is_monthly: bool = False
    verb: str = ""  # if it asks to open or escalate a ticket, rather than to write one


def single_spaced(text: str) -> str:
    """The forms are written so, and would take minutes over a few thousand blanks."""
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def request_in(text: str) -> WriteUpRequest | None:
    """None for "I'll write the ticket" or "I need it for the weekly report", which ask for no write-up."""
    text = single_spaced(text)
    cued = {name for name, cue in _CUES.items() if cue.search(text)}
    for form in _FORMS:
        if form.name not in cued or not (found := form.pattern.search(text)):
            continue
        said, before = found["all"].lower(), text[: found.start("all")]
        after = f" {found.groupdict().get('of') or ''}".rstrip() + text[found.end("all") :]
        goes_on = _ANOTHER_SENTENCE.search(after) or _ANOTHER_QUESTION.search(before + after.partition(" where ")[0])
        if form.is_bare and goes_on:
            continue
        if form.name is Diagnosis.CUSTOMER_NOTE and "status update" in said:
            after = _FOR_CUSTOMERS.sub("", after)
        filing = re.search(rf"\b(?:{_FILING}|escalate)\b", said) if form.name is Diagnosis.TICKET else None
        return WriteUpRequest(
            form.name,
            before,
            _SINCE_MY_SHIFT.sub("since", _BESIDE_THE_POINT.sub("", after)),
            form.is_bare,
            is_monthly="month" in said,
            verb=filing[0] if filing else "",
        )
    return None
