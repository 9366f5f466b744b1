"""What the model is shown. Never log text, and never an identifier.

Every call starts with the same messages, so that the server's prompt cache holds them.
"""

from collections.abc import Iterable, Mapping, Sequence

from orchestration.planners.model import Message
from tools.query.catalogue import Catalogue
from tools.query.keys import FIELD, LABEL, is_entity

NOTHING = "none"
_MOST_NAMES, _LONGEST_NAME = 25, 40  # Ollama silently cuts a prompt that outgrows its context

_INSTRUCTIONS = """You turn cable operators' messages into the short commands of a tool that reads modem logs, \
polls and incidents. The tool could not read the message. Words in [brackets] are unknown to it: never write those. \
Drop them if they are only talk, or else say them in the tool's own words. Drop stories and reasons.
Commands: count X, list X, top N X by Y, show lines, percent of X, average X, what is the X of Y, when was the last X, \
when did X start, when did X end, how long did X last, what happened, how is X doing, is X online, who needs a truck, \
write a ticket, X then Y within N minutes, by X, only X, what about X.
Whether a customer's trouble is in the home or the plant is always: how is X doing.
Keep every name (A1, A2), time, number, event and condition. Add none. Say "it" or "those" only in a follow-up.
Write one command, or one a line if several things are asked. For an order or another subject, write: none"""

# What the model is told of a message, the message with a star around each condition to keep, and its plain wording.
EXAMPLES = (
    ("A1: node", "morning! boss is after a tally of *T4s* that *A1* [bagged] on *Friday*", "count T4s on A1 on Friday"),
    ("A1: modem", "[florist] at *A1* is [livid], card [reader] keeps [conking] out. down to us?", "how is A1 doing"),
    ("", "[Dentist] ate my morning. did anything [nasty] go down *since 3am*?", "what happened since 3am"),
    ("follow-up to incidents", "and when did that [mess] [fizzle]", "when did it end"),
    ("", "which modems were [plagued] by *reboots* *this week*", "list modems with reboots this week"),
    ("A1: node", "is anybody on *A1* without a [pulse] at the moment? names pls", "list offline modems on A1"),
    ("follow-up to a count", "[dice] that up by *vendor*, I [smell] a pattern", "by vendor"),
    ("", "can you [text] the customers an [apology]", NOTHING),
    ("A1: modem", "up the [pole] for *A1*, read me off the *MER* would you", "what is the MER of A1"),
    ("follow-up to a list", "ok and of that [crowd], the tally that's [breathing]", "how many of those are online"),
    ("A1: node", "*T3* total *yesterday*? and has *A1* had an *outage*", "count T3s yesterday\ncount outages on A1"),
    ("", "what [stretch] of time was *Monday*'s *outage*, [door to door]", "how long did the outage on Monday last"),
    ("", "which node [wears the crown] for *sync losses*, *last 3 days*", "top node by sync losses in the last 3 days"),
    ("follow-up to a list", "who [built] that one", "what is its vendor"),
    ("A1: modem", "A1 is asking at what point they [kicked the bucket]", "since when is A1 offline"),
    ("A1: node; follow-up to a count", "[righto], how does *A1* [fare]? same sum", "what about A1"),
    ("A1: Vendor", "*A1* [kit], sans the *offline* ones, how big a [herd]", "count A1 modems that are not offline"),
    ("follow-up to a list", "she gets [stutter] on calls. visit, or is the network to blame", "how is it doing"),
    ("", "what went [haywire] *Tuesday* *between 4 and 5pm*", "what happened on Tuesday between 4 and 5pm"),
    ("A1: field value", "lines with *A1*, the [freshest] one, what's the [stamp]", "when was the last line with A1"),
    ("follow-up to incidents", "how wide was the [blast radius]", "how many modems were affected"),
    ("A1: node", "how many are [cranking] *tx power* past *50* on *A1*?", "count modems on A1 with tx power above 50"),
    ("follow-up to a list", "grab where each of them lives so I can [mail something]", "what are their addresses"),
    ("", "two [idle vans] till 4, which houses have [perennial] wiring trouble", "who needs a truck"),
    ("follow-up to a count", "no no, I'm after modems, not a count of events", "how many modems"),
    ("follow-up to a list", "[zap] it and [wake] the on-call", NOTHING),
    ("A1: Model; follow-up to a count", "*A1* next, to [weigh] against that", "what about A1"),
    ("", "the [auditor's] form has a box for *outages* in *March*. what goes in it?", "count outages in March"),
    ("", "[hunch]: *T4* and, [further along], a *reboot*. how many do that?", "count modems with a T4 then a reboot"),
    ("follow-up to a card", "is the thing [talking] to us as we [speak]", "is it online"),
    ("follow-up to incidents", "one [patch] of town, or some other [thread]?", "what do they have in common"),
    ("A1: modem", "*A1* is [fretting]. anything [iffy] with her line, [indoors] or out?", "how is A1 doing"),
    ("follow-up to incidents", "[bundle] that into ticket [prose] for the [gang]", "write a ticket"),
    ("", "*three* modems with the [plumpest] *T3* totals *today*", "top 3 modems by T3s today"),
    ("follow-up to a count", "enough [sums], let me [eyeball] them", "show the lines"),
    ("A1: modem", "how far did the *SNR* of *A1* [sag] on *Sunday*", "minimum SNR of A1 on Sunday"),
    ("follow-up to a list", "[provided] the second came inside *20 minutes*", "within 20 minutes"),
    ("follow-up to incidents", "and the [guilty] channel?", "which channel"),
    ("A1: node; follow-up to a table", "*A1* [hogs] the [chart], lose it", "without A1"),
    ("", "who [slid] from a *T3* into a *T4* in *5 minutes*", "list modems with a T3 then a T4 within 5 minutes"),
    ("A1: field value", "which node [churns] out the most *A1*? count lines", "top node by lines with A1"),
    (
        "A1: node",
        "for how many minutes did *A1* [languish] on *Monday*",
        "how long did the outage on A1 on Monday last",
    ),
    ("follow-up to a count", "[peek] at *Friday* by its [lonesome]", "only Friday"),
)


def fixed_part(catalogue: Catalogue, team_words: Iterable[str] = ()) -> list[Message]:
    def names(prefix: str) -> list[str]:
        return [column.name for column in catalogue.discovered.values() if column.key.startswith(prefix)]

    site = {"Labels of modems": names(LABEL), "Fields of lines": names(FIELD), "The team's words": list(team_words)}
    known = (
        f"\n{title}: {', '.join(word[:_LONGEST_NAME] for word in sorted(words)[:_MOST_NAMES])}."
        for title, words in site.items()
        if words
    )
    messages = [{"role": "system", "content": _INSTRUCTIONS + "".join(known)}]
    for told, message, plain in EXAMPLES:
        request = restating(told, message.replace("*", ""), message.split("*")[1::2])
        messages += [request, {"role": "assistant", "content": plain}]
    return messages


def about(handles: Mapping[str, str], thread: str, catalogue: Catalogue) -> str:
    """`thread` is only the sort of the last answer. Shown its conditions, a model copies some and loses others."""
    names = [f"{handle}: {_sort_of(column, catalogue)}" for handle, column in handles.items()]
    return "; ".join(names + [f"follow-up to {thread}"] * bool(thread))


def restating(told: str, message: str, conditions: Sequence[str] = ()) -> Message:
    keep = f"\nKeep: {', '.join(conditions)}" * bool(conditions)
    return {"role": "user", "content": f"({told}) " * bool(told) + message + keep}


def _sort_of(column: str, catalogue: Catalogue) -> str:
    if column.startswith(LABEL) or (column and is_entity(column)):
        return "node" if column == "rpd" else catalogue[column].label[:_LONGEST_NAME]
    return "field value" if column.startswith(FIELD) else "text"


def choosing(subject: str, found: Sequence[str], options: Sequence[str]) -> Message:
    steps = "".join(f"\n- {step}" for step in found) or " nothing yet"
    goal = f"find the cause of the trouble at one {subject}, and how far it reaches"
    task = f"New task: {goal}.\nFound:{steps}\nPick the best next step: {' | '.join(options)}"
    return {"role": "user", "content": task}
