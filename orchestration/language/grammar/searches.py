"""Searches for text: which words ask for one, and where a text with no quotation marks ends."""

from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Match, Rules, Span, Spans, without

_PREPOSITIONS = ("on", "in", "for", "from", "over", "since")
_LEAD_TO_AN_END: tuple[Role, ...] = ("on", "for", "in", "from", "over", "before", "after", "until", "the", "noun")
_ENDS_OF_TEXT: tuple[Role, ...] = (
    "identifier",
    "day",
    "weekday",
    "month",
    "written_date",
    "last",
    "overnight",
    "that",
    "since",
    "between",
)

rules: Rules[Surroundings] = Rules()


def _has_no_object(verb: Span, around: Surroundings) -> bool:
    """ "How many lines match on Saturday?" searches for no further text."""
    rest = around.question[verb.end :].split()
    return verb.words == "mentioned" or (verb.words in ("match", "matches", "mention") and rest[0] in _PREPOSITIONS)


rules.on("(?<= you) search (?= [^ stop]? (if|count|which))")(  # "can you say how many ...?"
    lambda match, _: match.become("show") if match[0].words == "say" else None
)
rules.on("(?<= those|it|speaker) search (?! [^ stop]* (text|regex))")(  # "they say it keeps rebooting"
    lambda match, _: match.become("chatter") if match[0].words == "say" else None
)


@rules.on("(?<! [^ stop comma and you]) show [^ stop speaker]{1,4} article (search|logs|unavailable|unknown)")
def _send_them_a_text(match: Match, around: Surroundings) -> Spans | None:
    is_a_message = match[0].words == "send" and match[-1].words in ("text", "sms", "email", "message")
    return [match[0].but(role="action"), match[-1].but(role="those", value=None)] if is_a_message else None


@rules.on("(it|those) lines", "(faults with|look on) (the|that) lines")
def _a_customers_line(match: Match, around: Surroundings) -> Spans | None:
    """In "her line" and "any trouble with the line?" it is no line of a log."""
    if match[-1].words != "line":
        return None
    if match.has("it", "those"):
        return match[:1] if "person" in match[0].uses else None
    return match.become("diagnose", "card") if match.has("look") or "trouble" in match[0].uses else None


rules.rename("chatter", "(?<= the) part logs")  # "the night log"
rules.rename("chatter", "(?<= chatter|speaker) containing (?! text|regex|code|quoted_identifier)", value=None)


@rules.on("^ [^ logs lines everything kind faults severity column]+ containing (?! text|regex|code|quoted_identifier)")
def _what_people_say(match: Match, around: Surroundings) -> Spans | None:
    """With no word for lines before it, "saying ..." is hearsay and not a text to search for."""
    is_of_people = match.has("unknown", "chatter", "unavailable") or match[-2].words.startswith(("customer", "sub"))
    is_hearsay = match[-1].words.startswith(("saying", "mention")) and is_of_people
    return [*match[:-1], match[-1].but(role="chatter", value=None)] if is_hearsay else None


rules.delete("containing (?= count stop? regex)", "(?<= containing) search (?= stop? text)")
rules.on("containing (?= (on|in|for|from|over)? the? (day|weekday|month|overnight|since|last|identifier))")(
    lambda match, around: match.become("affected") if _has_no_object(match[0], around) else None
)


@rules.on("containing (the|search|stop|logs|lines)* quoted_identifier")
def _quoted_as_text(match: Match, around: Surroundings) -> Spans:
    return [*match[:-1], match[-1].but(role="text", value=match[-1].value.text)]


@rules.on("quoted_identifier")
def _quoted_as_name(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="identifier")]


@rules.on("containing (the|search|stop|logs|lines|for)* code .*")
def _code_as_text(match: Match, around: Surroundings) -> Spans:
    code = match.one("code")
    return [
        span.but(role="text") if span is code else span
        for span in match
        if span is code or not code.start <= span.start < code.end
    ]


rules.delete("code")
rules.on("search (?= identifier|event)")(
    lambda match, _: [match[0].but(role="show"), match[0].but(role="lines")] if match[0].value == "request" else None
)


rules.rename("show", "search (?= (the|all|any)? (logs|lines) (with|for) (kind|faults|severity|event|identifier))")
rules.rename(
    "containing",
    "search (the|all|any)? (logs|lines) (with|for|containing) (?! text|regex|kind|faults|severity|identifier|event)",
    value="request",
)


@rules.on("containing (stop|is)? [^ stop comma]*")
def _unquoted_text(match: Match, around: Surroundings) -> Spans | None:
    """It runs up to the words that lead to an identifier or a time."""
    body = without(match[1:], "stop")
    if match.has("text", "regex"):
        return None
    if (
        not body
        or (match[1].role == "stop" and match[1].words != ":")
        or body[0].role in ("rank", "compare", "count")
        or (len(body) == 1 and body[0].role in ("it", "those", "that"))
        or (match[0].words == "contain" and body[0].role == "noun")
    ):
        return [match[0].but(role="wired"), *match[1:]]  # "how many RPDs does it contain?"
    length = next((i for i, span in enumerate(body) if i and span.role in (*_ENDS_OF_TEXT, "courtesy")), len(body))
    while 1 < length < len(body) and body[length - 1].role in _LEAD_TO_AN_END:
        length -= 1
    texts = {
        end: around.question[body[0].start : body[end - 1].end]
        for end in range(length, 0, -1)
        if end == length or body[end].words in _PREPOSITIONS
    }
    if len(texts) > 1:  # or up to a place that is known only later, as in "... on the LAKE nodes"
        length = next((end for end, text in texts.items() if around.data.has_text(text)), length)
    text = texts[length]
    if " | " in text:
        raise unclear('In a pipeline, put each text in quotation marks, as in grep "MDD" | grep -v "Lost".')
    return [match[0], *Match(body[:length]).become("text", text), *body[length:]]
