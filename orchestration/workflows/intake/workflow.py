"""The intake workflow: from files to a first insight."""

from pathlib import Path
from zoneinfo import ZoneInfo

from orchestration.machine.states import END, State, Transition
from orchestration.machine.workflow import Workflow
from orchestration.report.intake.first_insight import FirstInsight
from orchestration.report.intake.first_questions import first_questions
from orchestration.workflows.intake.context import IntakeContext, IntakeDeps
from tools.ingest.report import FileReport
from tools.profile.domain import domain_of
from tools.profile.patterns import patterns_of
from tools.profile.profile import profile_of

IntakeState = State[IntakeContext, IntakeDeps]


def _has_something_to_describe(context: IntakeContext) -> bool:
    has_new_lines = any(file.rows for file in context.files)
    return context.wants_insight and bool(context.files_read if context.is_upload else has_new_lines)


class Ingest(IntakeState):
    """Detects each file's format, and stores the lines that are new."""

    name = "ingest"
    transitions = (
        Transition("profile", "there is something to describe", _has_something_to_describe),
        Transition(END, "nothing was added, or no insight is wanted"),
    )

    def execute(self, context: IntakeContext, deps: IntakeDeps) -> IntakeContext:
        files = deps.loader.load(context.paths, context.dataset, context.options, deps.progress)
        if context.is_upload:
            files = [_without_folders(file, context.paths) for file in files]
        return context.but(files=files)


def _without_folders(file: FileReport, paths: list[Path]) -> FileReport:
    """Where an upload was put on its way here means nothing to whoever gave it."""
    for folder in {f"{path.parent}/" for path in paths}:
        file.path, file.error = file.path.removeprefix(folder), file.error and file.error.replace(folder, "")
    return file


class ProfileState(IntakeState):
    """Measures the span, sources, severities, entities, gaps and unparsed share."""

    name = "profile"
    optional = True
    transitions = (
        Transition("detect_patterns", "there are lines", lambda context: context.profile),
        Transition("initial_insight", "there is only an inventory, or it failed"),
    )

    def execute(self, context: IntakeContext, deps: IntakeDeps) -> IntakeContext:
        profile = profile_of(deps.portion(context))
        return context.but(profile=profile if profile.lines else None)


class DetectPatterns(IntakeState):
    """Finds the commonest message templates, and bursts of faults."""

    name = "detect_patterns"
    optional = True
    transitions = (Transition("infer_domain", "always"),)

    def execute(self, context: IntakeContext, deps: IntakeDeps) -> IntakeContext:
        assert context.profile
        return context.but(patterns=patterns_of(deps.portion(context), context.profile.lines))


class InferDomain(IntakeState):
    """Works out what kind of log it is, and which fields are which entities."""

    name = "infer_domain"
    optional = True
    transitions = (Transition("initial_insight", "always"),)

    def execute(self, context: IntakeContext, deps: IntakeDeps) -> IntakeContext:
        assert context.profile
        return context.but(domain=domain_of(deps.portion(context), context.profile.lines))


class InitialInsight(IntakeState):
    """Says what is in the logs and what they can't show, and suggests questions."""

    name = "initial_insight"
    transitions = (
        Transition("wait_for_operator", "it was given in a thread", lambda context: context.is_upload),
        Transition(END, "it was given on the command line"),
    )

    def execute(self, context: IntakeContext, deps: IntakeDeps) -> IntakeContext:
        data, zone = deps.store.dataset(context.dataset), context.options.zone
        insight = FirstInsight(
            context.files_read, context.profile, context.patterns, context.domain, data.knowledge, zone
        )
        answer = insight.answer(is_upload=context.is_upload)
        answer.notes += [f"I skipped the step {error.state}. {error.message}" for error in context.errors]
        if context.profile:
            now = context.now.astimezone(ZoneInfo(zone))
            candidates = first_questions(context.profile, context.patterns, data, zone)
            # A site's own vocabulary, or an odd name in the logs, could make one unreadable.
            answer.examples = [text for text in candidates if not deps.reader.read(text, None, now, data).problem]
        return context.but(answer=answer)


class WaitForOperator(IntakeState):
    """Waits for the thread's first question, which the question workflow then answers."""

    name = "wait_for_operator"
    waits = True
    transitions = (Transition(END, "the operator asked"),)

    def execute(self, context: IntakeContext, deps: IntakeDeps) -> IntakeContext:
        return context.but(first_question=context.reply)


INTAKE = Workflow(
    "intake",
    IntakeContext,
    [Ingest(), ProfileState(), DetectPatterns(), InferDomain(), InitialInsight(), WaitForOperator()],
)
