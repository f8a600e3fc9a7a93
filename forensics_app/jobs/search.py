"""Searching a portfolio. The model's step is apart from the storing, and can run in a worker."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from forensics_app.intake.folders import walk
from forensics_app.intake.parts import Contents, Part, list_parts
from forensics_app.intake.read import PasswordNeeded, load_bytes, load_parts
from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.load import load_work
from forensics_app.jobs.read import AskPassword
from forensics_app.jobs.references import claimant_date, near_copies, references_for
from forensics_app.records.case import Added, Role, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.search import LeftOut, Member, Search, SearchRequest
from forensics_app.records.work import ReadOptions, Work
from forensics_app.store.case import Case
from forensics_app.store.changes import storable
from forensics_app.store.originals import Unreachable

if TYPE_CHECKING:
    from forensics_app.analysis.search.portfolio import Failed, Identity, Portfolio


@dataclass(frozen=True)
class Selection:
    """The works of a case that are to be searched."""

    name: str
    members: tuple[Member, ...]
    unread: tuple[LeftOut, ...] = ()
    references: References = NO_REFERENCES  # the prior art


def search_folder(
    query: Work,
    folder: Path,
    request: SearchRequest,
    reading: ReadOptions,
    ask_password: AskPassword | None = None,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
    source: Path | None = None,
) -> Search:
    """Without a case. `source` is the query's file, of which every part is then looked for."""
    from forensics_app.analysis.search.funnel import search
    from forensics_app.analysis.search.portfolio import Files

    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises without access)
        raise ForensicsError(
            f"{folder} is not a folder; give the folder that holds the portfolio, "
            "or a portfolio’s name with --case."
        )
    portfolio = files_at(folder, reading, ask_password, progress)
    own = Files(query.name, [source], (), reading, _in_turn(ask_password)) if source else None
    toolkit = toolkit_for(request.settings)
    return search(query, portfolio, request, toolkit, progress, references, own)


def files_at(
    path: Path,
    reading: ReadOptions,
    ask_password: AskPassword | None = None,
    progress: Progress = silent,
) -> "Portfolio":
    """A folder or one file, outside any case."""
    from forensics_app.analysis.search.portfolio import Files

    unread: list[LeftOut] = []
    paths = list(walk([path], progress, lambda file, why: unread.append(_unread(file, why))))
    _require_some(path, len(paths) + len(unread))
    paths += _saved_with(path) if paths == [path] else []
    return Files(str(path), paths, unread, reading, _in_turn(ask_password))


def select_folder(
    case: Case,
    folder: Path,
    options: AddOptions,
    progress: Progress = silent,
    arrived: Callable[[list[Added]], object] | None = None,
) -> Selection:
    """Adds the folder's files to the case, as a portfolio that bears the folder's name.

    `arrived` is told what became of them, even if the import is stopped part way.
    """
    name = folder.resolve().name or str(folder)
    files: list[Added] = []
    try:
        for file in add_works(case, [folder], replace(options, portfolio=name), progress):
            files.append(file)
    finally:
        if arrived:
            arrived(files)
    _require_some(folder, len(files))
    members = tuple(
        replace(_member_of(file.work), name=storable(file.path.name), path=storable(str(file.path)))
        for file in files
        if file.work
    )
    unread = tuple(_unread(file.path, file.notes[0]) for file in files if not file.work)
    return Selection(storable(name), members, unread)


def select_works(case: Case, name: str, works: Sequence[WorkEntry], query_id: int) -> Selection:
    """Without the query itself, and without supporting exhibits.

    Every file that was added to a portfolio of that name counts, as it would in its folder.
    """
    came_from: dict[int, list[Path]] = defaultdict(list)
    unread = []
    for file in case.portfolios.files(name):
        if file.work_id is None:
            unread.append(_unread(Path(file.path), file.fault or ""))
        else:
            came_from[file.work_id].append(Path(file.path))
    members = []
    for work in works:
        if work.id != query_id and work.kind is not None and work.role != "supporting":
            first, *copies = came_from[work.id] or [Path(case.works.facts(work.id).paths[0])]
            members.append(member := replace(_member_of(work), path=work.link or str(first)))
            members += (replace(member, name=copy.name, path=str(copy)) for copy in copies)
    if not members:
        raise ForensicsError(f"{name} holds no other work to search; add some, or choose another.")
    return Selection(name, tuple(members), tuple(unread))


def record_sending(case: Case, query_id: int, selection: Selection, request: SearchRequest) -> None:
    """Logs that works are about to leave for a cluster, if they are."""
    if request.cluster:
        sent = {query_id, *(member.work_id or 0 for member in selection.members)}
        sent |= {work.work_id or 0 for work in selection.references.works()}
        case.searches.record_cluster(request.cluster, sent)


def search_case(
    path: Path,
    query: Work,
    query_id: int,
    selection: Selection,
    request: SearchRequest,
    progress: Progress = silent,
) -> Search:
    """It only reads the case. Keep the result with `case.searches.add`."""
    from forensics_app.analysis.search.funnel import search

    with Case.open(path, write=False) as case:
        portfolio = CaseWorks(case, selection)
        toolkit = toolkit_for(request.settings)
        own = _member_of(case.works.get(query_id))
        source = CaseWorks(case, Selection(query.name, (own,)))
        found = search(query, portfolio, request, toolkit, progress, selection.references, source)
        entered = replace(own, kind=found.query.kind, notes=query.notes)
        earlier = (_member_of(case.works.get(work.work_id or 0)) for work in found.prior_art)
        return replace(found, query=entered, prior_art=tuple(earlier))


def search_references(case: Case, query_id: int) -> References:
    """The case's prior art of the query's kind, with the query's own date."""
    query = case.works.get(query_id)
    return replace(references_for(case, [query.kind], query, None), controls=None)


def near_copies_among(search: Search) -> dict[str, tuple[str, bool]]:
    """As `near_copies`, over all the hits."""
    return {key: one for hit in search.hits for key, one in near_copies(hit.result).items()}


def opposite_role(query_role: Role) -> Role:
    return "accused" if query_role == "claimant" else "claimant"


def _member_of(work: WorkEntry) -> Member:
    return Member(work.name, work.link or "", work.sha256, work.kind, work.label, work.id)


def require_hits(search: Search) -> Search:
    if not search.hits:
        reasons = (one.reason for one in reversed(search.left_out) if one.outcome == "failed")
        raise ForensicsError(f"No work of {search.portfolio} could be analysed: {next(reasons)}")
    return search


class CaseWorks:
    """A selection as a `Portfolio`. It only reads the case."""

    def __init__(self, case: Case, selection: Selection) -> None:
        self._case = case
        self.name = selection.name
        self.members: Sequence[Member] = selection.members
        self.unread: Sequence[LeftOut] = selection.unread
        self._formed: set[int | None] = set()
        # A long file is read in stretches.
        self._bytes = lru_cache(2)(lambda one: b"".join(case.originals.parts(one.work_id or 0)))

    def identify(self, member: Member) -> "Identity":
        from forensics_app.analysis.search.portfolio import Identity

        originals, work_id = self._case.originals, member.work_id or 0
        try:
            return Identity.of(originals.parts(work_id), originals.choices(work_id))
        except Unreachable:
            return Identity(member.sha256)

    def contents(self, member: Member) -> tuple[Contents, bool]:
        """Of a file that is away or locked, the case may have the form that it was added in."""
        choices = self._case.originals.choices(member.work_id or 0)
        folder = Path(member.path).parent if member.path else None
        try:
            return list_parts(self._bytes(member), member.name, choices, folder=folder), True
        except (Unreachable, PasswordNeeded):
            from forensics_app.analysis.search.portfolio import Held

            self._formed.add(member.work_id)
            return Held(load_work(self._case, member.work_id or 0)).contents(member)

    def load(
        self, member: Member, parts: Sequence[Part], failed: "Failed", side: int | None = None
    ) -> Iterator[tuple[Part, Work]]:
        if member.work_id in self._formed:
            return ((part, load_work(self._case, member.work_id or 0)) for part in parts)
        return load_parts(self._bytes(member), parts, failed=failed, side=side)

    def date(self, member: Member) -> str:
        return claimant_date(self._case.works.get(member.work_id or 0))


def _in_turn(ask: AskPassword | None) -> AskPassword:
    """Several threads read, and the user is asked one question at a time."""
    lock = threading.Lock()

    def asked(path: Path) -> str | None:
        with lock:
            return ask(path) if ask else None

    return asked


def _saved_with(path: Path) -> list[Path]:
    """The pictures that a browser saved beside a web page."""
    if path.suffix.lower() not in (".html", ".htm", ".xhtml"):
        return []
    with suppress(ForensicsError):  # the search names the fault
        parts = list_parts(load_bytes(path), path.name, folder=path.parent).parts
        return list(dict.fromkeys(part.beside for part in parts if part.beside))
    return []


def _unread(path: Path, reason: str) -> LeftOut:
    return LeftOut(Member(storable(path.name), storable(str(path))), "failed", storable(reason))


def _require_some(folder: Path, found: int) -> None:
    if not found:
        raise ForensicsError(f"{folder} holds no files; give a folder of pictures or texts.")
