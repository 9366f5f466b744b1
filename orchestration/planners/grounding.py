"""Checks a model's choices against the operator's words. A valid reply is no evidence of a right one."""

from config.knowledge import Knowledge
from orchestration.language.reader import Reading
from orchestration.planners.model import ModelError
from orchestration.planners.prompts import FILTERS, NO_SUBJECT, OPERATIONS, placeholders, subject_label
from tools.analysis.needs import Need, filter_needs, output_need
from tools.query import Query, View


class UngroundedError(ModelError):
    def __init__(self) -> None:
        super().__init__("the model's plan did not match the words")


class Grounds:
    """What the words support, for a question that the reader could turn into a Query."""

    def __init__(self, reading: Reading, earlier: Query | None, knowledge: Knowledge) -> None:
        assert reading.query
        self._query = reading.query
        self._knowledge = knowledge
        self.filters = placeholders(reading.outline)
        self.subjects = [NO_SUBJECT, *dict.fromkeys(subject_label(name, knowledge) for name in reading.nouns)]
        self.outline = reading.outline
        if earlier and reading.follows_up:
            operation = next(name for name in OPERATIONS if OPERATIONS[name] is earlier.view)
            self.outline = f"(after: {operation} {subject_label(earlier.subject, knowledge)}) {reading.outline}"
            self.subjects.append(subject_label(earlier.subject, knowledge))
        self.subjects = list(dict.fromkeys([*self.subjects, subject_label(self._query.subject, knowledge)]))

    @property
    def carried(self) -> list[Need]:
        """Filters that have no placeholder to choose: those of an earlier turn, or implied by a word such as "worst"."""
        return [need for need in filter_needs(self._query) if need not in map(FILTERS.get, self.filters)]

    def filter(self, name: object) -> Need:
        if name not in self.filters:
            raise UngroundedError
        return FILTERS[str(name)]

    def output(self, operation: object, subject: object) -> Need:
        query = self._query
        view = OPERATIONS.get(str(operation))
        # "T3s on X" with no verb is answered by a count and the latest lines, which serves either reading.
        is_both = view is View.LINES and query.view is View.COUNT and not query.subject and query.limit
        is_same_subject = view is View.LINES or subject == subject_label(query.subject, self._knowledge)
        if not is_both and (view is not query.view or not is_same_subject):
            raise UngroundedError
        return output_need(query)
