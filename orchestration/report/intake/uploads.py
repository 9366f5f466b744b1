"""What a thread is told about its upload."""

from collections.abc import Sequence

from orchestration.answer import Answer
from orchestration.language.upload_talk import ADD_TO_FLEET, ASK_THE_FLEET, BACK_TO_UPLOAD
from orchestration.report.phrases import code, counted, some_names
from tools.ingest.report import FileReport
from tools.query.model import Define

NOTHING_WAS_READ = "This covers the fleet's logs, because nothing that was uploaded here could be read."

_MOST_FILE_NOTES = 6


def introduced(insight: Answer, given: Sequence[FileReport], all_files: Sequence[str]) -> Answer:
    notes = [note for file in given for note in _file_notes(file)]
    if len(notes) > _MOST_FILE_NOTES:
        notes[_MOST_FILE_NOTES - 1 :] = [f"`modembot runs {insight.run_id}` has the rest of what I noticed."]
    scope = (
        f"Questions in this thread cover only {some_names(all_files)}, and fleet-wide answers are unchanged. "
        f"Say “{ASK_THE_FLEET}” to turn to the fleet's logs, or “{ADD_TO_FLEET}”."
    )
    return insight.model_copy(update={"notes": [*notes, *insight.notes, scope]})


def _file_notes(file: FileReport) -> list[str]:
    notes = [f"{code(file.path)}: {note}" for note in file.notes]
    if file.duplicates:
        notes.append(
            f"{code(file.path)}: I had {counted(file.duplicates, 'line')} of it already, and counted those once."
        )
    if file.error:
        notes.insert(0, file.error + (f" I kept the {counted(file.rows, 'line')} before that." if file.rows else ""))
    return notes


def without_insight(files: Sequence[FileReport]) -> str:
    errors = [file.error for file in files if file.error]
    return " ".join([f"{counted(sum(file.rows for file in files), 'row')} added.", *errors[:1]])


def unreadable(files: Sequence[FileReport], failures: Sequence[str], run_id: int) -> Answer:
    first, *others = [file.error for file in files if file.error] + list(failures) or ["No file was given."]
    return Answer(status="failed", headline=first, notes=others[:_MOST_FILE_NOTES], run_id=run_id)


def too_large(names: Sequence[str], limit_mb: int) -> Answer:
    return Answer(
        status="failed",
        headline=f"I read nothing: an upload may be up to {limit_mb:,} MB, which rules out {some_names(names)}. "
        "Compress it with gzip, or load it with `modembot ingest`.",
    )


def scoped(answer: Answer, files: Sequence[str], *, on_fleet: bool) -> Answer:
    query = answer.interpretation
    if answer.status == "not_found" and not on_fleet:
        answer.notes.append(f"I looked only in {some_names(files)}. Begin with “{ASK_THE_FLEET}” to look there.")
    elif answer.status == "not_found" or (query and not isinstance(query, Define)):
        covered = "the fleet's logs, not the upload" if on_fleet else f"only the upload {some_names(files)}"
        answer.notes.append(f"This covers {covered}.")
    return answer


def turned(files: Sequence[str], *, to_fleet: bool) -> Answer:
    if to_fleet:
        headline = f"Questions here now cover the fleet's logs. Say “{BACK_TO_UPLOAD}” to return."
        return Answer(status="answered", headline=headline)
    return Answer(status="answered", headline=f"Questions here now cover only {some_names(files)}.")


def added_to_fleet(report: FileReport, files: Sequence[str]) -> Answer:
    already = f" It had {report.duplicates:,} of them already." if report.duplicates else ""
    lines = f": {counted(report.rows + report.duplicates, 'line')}" if report.rows + report.duplicates else ""
    return Answer(status="answered", headline=f"The fleet now has {some_names(files)}{lines}.{already}")


def not_added(cause: str) -> Answer:
    return Answer(
        status="failed", headline=f"I couldn't add all of it to the fleet. {cause} Asking again adds the rest."
    )


def which_logs() -> Answer:
    return Answer(
        status="clarify",
        headline="One answer can cover the upload or the fleet, but not both. Ask each in turn, or add this first.",
        examples=[ASK_THE_FLEET, ADD_TO_FLEET],
    )
