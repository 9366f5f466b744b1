"""The reply to "how did you get that?": what each of the asker's words did, and which tools ran."""

from collections.abc import Sequence

from orchestration.answer import Section
from orchestration.language.problems import quoted
from orchestration.report.phrases import listed
from orchestration.report.wording import Wording
from tools.analysis.needs import needs_of
from tools.query.edits import Add, Drop, Edit, Replace
from tools.query.model import Query


def working(query: Query, edits: Sequence[Edit], words: Wording) -> Section:
    steps = [step for edit in edits if (step := _step(edit, words))]
    tools = listed(need.replace("_", " ") for need in needs_of(query))
    return Section(title="How I got that", lines=[*steps, f"Steps run on the stored rows: {tools}."])


def _step(edit: Edit, words: Wording) -> str:
    lead = quoted(edit.words) if edit.words else "I"
    match edit:
        case Add(_, new):
            return f"{lead} kept only: {listed(map(words.condition, new))}."
        case Replace(_, old, new):
            return f"{lead} replaced {listed(map(words.condition, old))} with {listed(map(words.condition, new))}."
        case Drop(_, old):
            return f"{lead} dropped the condition {listed(map(words.condition, old))}."
    return ""
