"""`modembot runs`, `workflow` and `reference`. None opens the log store, so all work beside `serve`."""

import json
from typing import TYPE_CHECKING, Annotated, Any, Literal
from zoneinfo import ZoneInfo

import typer

from bot.cli.options import DataDir, Timezone
from config.errors import UserError
from config.settings import load_settings

if TYPE_CHECKING:
    from orchestration.machine.workflow import Workflow
    from orchestration.runs.journal import Run


def runs(
    run_id: Annotated[
        int | None, typer.Argument(help="Show this run's trace.", metavar="[RUN]", min=1, max=2**62)
    ] = None,
    missed: Annotated[bool, typer.Option("--missed", help="Only questions that were not understood.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=2**62, help="How many of the latest to list.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each run.")] = False,
    data_dir: DataDir = None,
    timezone: Timezone = None,
) -> None:
    """List the latest runs, or show one's trace."""
    from bot.views.table import printable
    from config.data_folder import DataFolder
    from orchestration.runs.journal import RunJournal

    settings = load_settings(data_dir=data_dir, timezone=timezone)
    journal = RunJournal(DataFolder(settings.data_dir))
    found = journal.latest(limit, only_misses=missed) if run_id is None else list(filter(None, [journal.trace(run_id)]))
    if run_id and not found:
        raise UserError(f"There is no run {run_id}. `modembot runs` lists them.")
    if not found and not as_json:
        print("No questions were missed." if missed else "No runs yet.")
    for run in reversed(found):
        lines = (
            [run.model_dump_json()] if as_json else map(printable, _describe(run, ZoneInfo(settings.timezone), missed))
        )
        print(*lines, sep="\n")


def _describe(run: "Run", zone: ZoneInfo, missed: bool) -> list[str]:
    outcome = "waiting" if run.status == "waiting" else run.outcome
    started = f"{run.started_at.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    cost = f"{run.planner or '-':6}  {run.elapsed_ms or 0:>6.0f} ms"
    lines = [f"{run.id:>5}  {started}  {outcome or run.status:9}  {cost}  {run.asker or '-'}  {run.input[:200]}"]
    if run.summary and (missed or run.steps or run.outcome in ("refused", "ingested")):
        lines.append(f"       {run.summary}")
    for step in run.steps:
        lines.append(
            f"  {step.state} -> {step.target or 'failed'}  ({step.elapsed_ms:.1f} ms)  {step.error or ''}".rstrip()
        )
        for key, value in step.changes.items():
            is_restatement = key == "restatement" and value
            lines += (
                _restatement(value) if is_restatement else [f"      {key}: {json.dumps(value, ensure_ascii=False)}"]
            )
    return lines


def _restatement(restatement: dict[str, Any]) -> list[str]:
    source = "remembered" if restatement.get("is_remembered") else "model wrote"
    written = [f"      {source}: {restatement['instead_of']}"] if restatement.get("instead_of") else []
    outcomes = {"run": "passed", "offer": "only offered, as it", "refuse": "refused, as it"}
    return [
        f"      model saw: {restatement['wording']}",
        *written,
        *(f"      {'shortened to' if written else source}: {question}" for question in restatement["questions"]),
        *(
            f"      check, {check['name']}: {outcomes[check.get('verdict', 'run')]} {check.get('found', '')}".rstrip()
            for check in restatement.get("checks", ())
        ),
    ]


def workflow(
    name: Annotated[Literal["question", "intake"] | None, typer.Argument(help="Only this one.")] = None,
    mermaid: Annotated[
        bool, typer.Option("--mermaid", help="Print a Mermaid diagram, by default of the question's.")
    ] = False,
    data_dir: DataDir = None,
    timezone: Timezone = None,
) -> None:
    """Print the states that a question, and a file, go through."""
    from orchestration.workflows.intake.workflow import INTAKE
    from orchestration.workflows.question.workflow import QUESTION

    workflows: dict[str, Workflow[Any, Any]] = {"question": QUESTION, "intake": INTAKE}
    if mermaid:  # one diagram, so that it can be piped to a renderer
        print(workflows[name or "question"].as_mermaid())
    else:
        print(*(workflows[each].as_text() for each in ([name] if name else workflows)), sep="\n\n")


def reference(data_dir: DataDir = None, timezone: Timezone = None) -> None:
    """Print the equipment, kinds of event and columns that can be asked about, in Markdown."""
    from bot.views import reference as view
    from config.knowledge import load_knowledge

    print(view.reference(load_knowledge(load_settings(data_dir=data_dir, timezone=timezone).site_file)))
