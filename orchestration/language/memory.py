"""What a thread remembers: its last Query and the names in its last answer, never a transcript."""

from datetime import timedelta

from pydantic import AwareDatetime, BaseModel

from config.knowledge import MODEM, MODEM_IP
from orchestration.answer import Answer
from tools.diagnosis.case import underlying
from tools.diagnosis.incident import WHOLE_PLANT
from tools.query.catalogue import Catalogue
from tools.query.edits import Edits
from tools.query.keys import LABEL, is_entity
from tools.query.model import Diagnosis, Form, HitBy, Is, Query, Select, form_of, is_topology, of_kind, values_of
from tools.query.released import StoredQuery, StoredScope
from tools.query.values import MAX_ROWS, Window


class RememberedRows(BaseModel):
    subject: str
    names: list[str]
    is_whole: bool


class IncidentRef(BaseModel):
    """As much of an incident as a follow-up needs."""

    entity_type: str
    entity: str
    start: AwareDatetime
    end: AwareDatetime
    open: bool = False
    cause: str = ""
    kinds: tuple[str, ...] = ()
    channels: tuple[int | str, ...] = ()
    scopes: tuple[StoredScope, ...] = ()  # its element, within whatever the question was about

    @property
    def label(self) -> str:
        return f"`{self.entity}`, from {self.start:%a %H:%M}"

    def narrow(self, query: Query, *, with_kinds: bool) -> Query:
        end = None if self.open else self.end.replace(second=0, microsecond=0) + timedelta(minutes=1)
        window = Window(start=self.start.replace(second=0, microsecond=0), end=end)
        lines = of_kind(*self.kinds) if with_kinds and self.kinds else query.lines
        return query.with_scopes(self.scopes).with_lines(lines).during(window)


class Memory(BaseModel):
    query: StoredQuery
    previous: list[StoredQuery] = []  # latest last, for "go back"
    edits: Edits = []  # that made the query, for "how did you get that?"
    # The last table or list of incidents shown. It outlives a look at one of its rows, for "and #2?".
    table: RememberedRows | None = None
    incidents: list[IncidentRef] = []
    incident: IncidentRef | None = None  # the only one in the last answer
    focus: list[tuple[str, str]] = []  # the entity of each type that was last named or found, latest first
    labels: dict[str, str] = {}  # those of the one modem that was last looked up, for "that firmware"
    # The filters of a later message that was asked back. A follow-up that repeats none of them may be leaning on it.
    unresolved: list[str] = []

    is_period_by_default: bool = False  # nobody asked for the query's period, so it binds no other sort of question

    @property
    def is_about_one_modem(self) -> bool:
        return any(s.column in (MODEM, MODEM_IP) and len(s.values) == 1 and not s.excluded for s in self.query.scopes)


def remember(earlier: Memory | None, answer: Answer, catalogue: Catalogue) -> Memory:
    """`earlier` is None when the question started afresh."""
    query = answer.interpretation
    assert query
    query = underlying(query, catalogue.knowledge)
    if form_of(query) is Form.LINES and query.limit == MAX_ROWS:
        query = query.but(limit=None)  # an export is not repeated
    memory = Memory(query=query)
    if earlier:
        memory.table, memory.incidents, memory.focus = earlier.table, earlier.incidents, earlier.focus
        memory.labels = earlier.labels
        place = earlier.incident and values_of(earlier.incident.entity_type, query.where) == (earlier.incident.entity,)
        stays_with_it = any(isinstance(p, HitBy) for p in query.where) or (place and isinstance(query, Select))
        memory.incident = earlier.incident if stays_with_it else None
    known_scopes = earlier.query.scopes if earlier else ()
    for scope in (*query.scopes, *Select(getattr(query.measure, "part", ())).scopes):
        if (not scope.excluded or scope.column == MODEM) and scope not in known_scopes:
            _refocus(memory, scope.column, list(scope.values))
    if len(answer.rows) == 1 and (shown := [key for key in query.columns if key.startswith(LABEL)]):
        memory.labels = {key: str(value) for key in shown if (value := answer.rows[0].get(catalogue[key].name))}
    found = [IncidentRef.model_validate(incident) for incident in answer.incidents or ()]
    asked_for_earlier = earlier and earlier.incident and [w.end for w in query.windows] == [earlier.incident.start]
    if earlier and asked_for_earlier and not found:  # the thread is still about the one that had none before it
        memory.incident = earlier.incident
    elif form_of(query) is Diagnosis.INCIDENTS or (
        answer.incidents and isinstance(query, Select) and not query.subject
    ):
        _remember_incidents(memory, found)
    elif query.subject:
        _remember_rows(memory, answer, catalogue, is_narrower=set(query.scopes) != set(known_scopes))
    elif isinstance(query, Select) and query.limit == 1 and (modem := answer.rows and answer.rows[0].get(MODEM)):
        _refocus(memory, MODEM, [str(modem)])  # after "when was the last T4?", "it" is that modem
    return memory


def _remember_rows(memory: Memory, answer: Answer, catalogue: Catalogue, *, is_narrower: bool) -> None:
    query = memory.query
    subject = query.group_by[-1] if form_of(query) is Form.RANKING else query.subject or ""
    names = [str(row[name]) for row in answer.rows if (name := catalogue[subject].name) in row]
    is_one_of_its_rows = (
        memory.table and len(names) == 1 and is_narrower and (names[0] in memory.table.names or is_topology(query))
    )
    if not is_one_of_its_rows or form_of(query) is Form.RANKING:
        is_whole = len(names) == answer.total or form_of(query) in (Form.RANKING, Diagnosis.TREND)
        memory.table = RememberedRows(subject=subject, names=names, is_whole=is_whole)
    if entity := catalogue.knowledge.entities.get(subject):
        _refocus(memory, subject, names)
        if entity.is_behind_modem and len(names) == 1:
            memory.focus[:2] = memory.focus[1::-1]  # after "what is its IP?", "it" is still the modem


def _remember_incidents(memory: Memory, found: list[IncidentRef]) -> None:
    for incident in found:
        incident.scopes = memory.query.scopes
        if incident.entity_type != WHOLE_PLANT:
            others = (scope for scope in incident.scopes if scope.column != incident.entity_type)
            incident.scopes = (*others, Is(incident.entity_type, (incident.entity,)))
    if len(found) == 1:
        memory.incident = found[0]
        if _is_an_entity(found[0]) and not memory.query.scopes:
            _refocus(memory, found[0].entity_type, [found[0].entity])
    memory.table = None
    is_one_of_them = memory.incident and memory.incident.label in [known.label for known in memory.incidents]
    if not is_one_of_them:
        memory.incidents = found


def _is_an_entity(incident: IncidentRef) -> bool:
    return incident.entity_type != WHOLE_PLANT and is_entity(incident.entity_type)


def _refocus(memory: Memory, entity_type: str, names: list[str]) -> None:
    others = [entry for entry in memory.focus if entry[0] != entity_type]
    memory.focus = [(entity_type, names[0]), *others] if len(names) == 1 else others
