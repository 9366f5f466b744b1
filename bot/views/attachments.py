"""The files that follow a Slack message into its thread."""

from typing import NamedTuple

from bot.views.slack import needs_csv
from bot.views.spreadsheet import as_csv
from bot.views.table import printable
from bot.views.text import unmarked
from orchestration.answer import Answer
from orchestration.report.phrases import counted, cut


class Attachment(NamedTuple):
    filename: str
    title: str
    content: bytes


def attachments(answer: Answer) -> list[Attachment]:
    name = f"modembot-{answer.run_id}" if answer.run_id else "modembot"
    files = []
    if answer.chart and answer.chart.times:
        from bot.views.chart import as_png  # matplotlib takes a second to load

        files.append(Attachment(f"{name}.png", _title(answer.chart.title), as_png(answer.chart)))
    if needs_csv(answer):
        files.append(Attachment(f"{name}.csv", counted(len(answer.rows), "row"), as_csv(answer)))
    return files


def _title(text: str) -> str:
    """Slack does not say whether it reads <...> in a file's title."""
    return cut(unmarked(printable(text)).replace("<", "(").replace(">", ")"), 150).strip() or "Chart"
