"""Gathering the prior art and the controls of a pair. No picture stays in memory."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forensics_app.intake.folders import walk
from forensics_app.intake.read import load_bytes, read_work
from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.load import analysed_work, load_work
from forensics_app.jobs.read import read_unlocking
from forensics_app.records.case import Role, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import Excluded, Reference, References, ReferenceSet
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.work import WORK_TYPES, Kind, ReadOptions, Work, WorkRef
from forensics_app.store.case import Case
from forensics_app.store.changes import storable


def case_references(
    case: Case,
    a: WorkEntry,
    b: WorkEntry,
    prior_art: bool = True,
    controls: bool = True,
    note: str = "",
) -> References:
    """The case's works of those roles that bear on the pair. `note` tells of the controls."""
    found = references_for(case, (a.kind, b.kind), a, b)
    return replace(
        found,
        prior_art=found.prior_art if prior_art else None,
        controls=replace(found.controls, note=note) if controls and found.controls else None,
    )


def references_for(
    case: Case, kinds: Sequence[Kind | None], a: WorkEntry | None, b: WorkEntry | None
) -> References:
    """For A and B of these `kinds`. A work that is not in the case has no entry."""

    own = tuple(work.id for work in (a, b) if work)

    def with_role(role: Role, kinds: Sequence[Kind | None]) -> ReferenceSet | None:
        works = [w for w in case.works.select(role=role) if w.kind in kinds and w.id not in own]
        nouns = " and ".join(f"{one.noun}s" for kind, one in WORK_TYPES.items() if kind in kinds)
        source = f"all the case’s {nouns} that have the role “{role}”"
        return entry_set(case, works, source) if works else None

    prior_art, controls = with_role("prior-art", kinds), with_role("control", kinds[1:])
    return References(prior_art, controls, claimant_date(a, b), own)


def claimant_date(a: WorkEntry | None, b: WorkEntry | None = None) -> str:
    """The date of A, unless the roles show that the pair was given the other way round."""
    work = b if a and b and (a.role, b.role) == ("accused", "claimant") else a
    return (work.created or work.published) if work else ""


def admit_named(references: References, names: Sequence[str], case: Case | None) -> References:
    """Admits the near-copies that are named: each by its path, its label or its file's name."""
    offered, hashes = references.works(), set[str]()
    for name in names:
        entry = None
        if os.path.isfile(name):  # noqa: PTH113 (a label need not be a valid file name)
            named = {hashlib.sha256(load_bytes(Path(name))).hexdigest()}
        elif case is not None and (entry := case.works.find(name)):
            named = {entry.sha256}
        else:
            named = {one.ref.sha256 for one in offered if one.ref.name == name}
        if len(named) > 1:
            raise ForensicsError(f"{len(named)} works are named {name}; admit one by its path.")
        serves_other_pairs = entry is not None and entry.role in ("prior-art", "control")
        if not (serves_other_pairs or any(one.ref.sha256 in named for one in offered)):
            raise ForensicsError(
                f"{name} is not among the prior art or the controls, so it cannot be admitted; "
                "check the name."
            )
        hashes |= named
    return references.admitting(hashes)


def near_copies(result: Comparison) -> dict[str, tuple[str, bool]]:
    """By SHA-256: each near-copy that a run met, and whether the analyst had admitted it."""
    earlier = result.filtration.earlier if result.filtration else ()
    found = {one.ref.sha256: (one.ref.name, one.admitted) for one in earlier if one.near_copy}
    if ranked := result.controls:
        found |= {one.sha256: (one.name, False) for one in ranked.excluded if one.near_copy}
        found |= {one.ref.sha256: (one.ref.name, True) for one in ranked.works if one.admitted}
    return found


def admitted_in(result: Comparison) -> set[str]:
    return {sha256 for sha256, (_, admitted) in near_copies(result).items() if admitted}


def entry_set(case: Case, works: Sequence[WorkEntry], source: str, note: str = "") -> ReferenceSet:
    """Supporting exhibits are never analysed, and are listed as left out."""
    references, unread = [], []
    for work in {work.id: work for work in works}.values():
        if work.role == "supporting":
            unread.append(Excluded(work.name, f"{work.name} is a supporting exhibit."))
        else:
            references.append(_in_case(case, work, case.originals.digest(work.id) or ""))
    return ReferenceSet(tuple(references), source, note, tuple(unread))


def named_set(
    case: Case | None, typed: str, options: AddOptions, progress: Progress = silent
) -> ReferenceSet:
    """A folder or a file, which a case takes in with the role in `options`; or else a portfolio."""
    path = Path(typed)
    if typed and os.path.exists(path):  # noqa: PTH110 (a portfolio's name need not be a valid path)
        name = storable(path.resolve().name or typed)
        source = f"the {'folder' if path.is_dir() else 'file'} “{name}”"
        if case is None:
            return _require_some(replace(_read(path, options, progress), source=source), typed)
        added = list(add_works(case, [path], options, progress))
        found = entry_set(case, [file.work for file in added if file.work], source)
        failed = (_unread(file.path, file.notes[0]) for file in added if not file.work)
        return _require_some(replace(found, unread=(*failed, *found.unread)), typed)
    if case is not None and (works := case.works.select(portfolio=typed)):
        return _require_some(entry_set(case, works, f"the portfolio “{storable(typed)}”"), typed)
    raise ForensicsError(
        f"{typed} is not a folder{' or a portfolio of the case' if case else ''}; "
        "give the folder that holds the works, or a portfolio’s name with --case."
    )


def run_references(case: Case, run_id: int) -> References:
    """What a stored run was set against, in the forms that it analysed, with today's dates."""
    result = case.runs.result(run_id)
    used = [(case.works.get(i), digest) for i, digest in case.runs.others(run_id).items()]

    def having(hashes: set[str], role: Role) -> tuple[Reference, ...]:
        """The same file may be in the case twice, once in each role."""
        works = sorted(used, key=lambda pair: pair[0].role == role)
        once = {(w.sha256, digest): (w, digest) for w, digest in works if w.sha256 in hashes}
        return tuple(_in_case(case, *pair) for pair in sorted(once.values(), key=lambda p: p[0].id))

    run = case.runs.get(run_id)
    found = References(claimant_date=claimant_date(run.a, run.b), pair_ids=(run.a.id, run.b.id))
    if earlier := having({ref.sha256 for ref in result.provenance.prior_art}, "prior-art"):
        found = replace(found, prior_art=ReferenceSet(earlier))
    if ranked := result.controls:
        hashes = {one.ref.sha256 for one in ranked.works} | {one.sha256 for one in ranked.excluded}
        unread = tuple(file for file in ranked.excluded if not file.sha256)
        controls = ReferenceSet(having(hashes, "control"), ranked.source, ranked.note, unread)
        found = replace(found, controls=controls)
    return found.admitting(admitted_in(result))


def rerun_of(case: Case, run_id: int) -> tuple[Work, Work, Request, References]:
    """The arguments of `analyse` that make a stored run again."""
    run, made = case.runs.get(run_id), case.runs.result(run_id).provenance
    a = analysed_work(case, run.a.id, made.a.digest)
    b = analysed_work(case, run.b.id, made.b.digest)
    return a, b, made.request, run_references(case, run_id)


@dataclass(frozen=True)
class _FromCase:
    """It opens the case for itself, so it serves in another process."""

    path: Path
    work_id: int
    digest: str

    def __call__(self) -> Work:
        with Case.open(self.path, write=False) as case:
            kept = case.originals.analysed(self.work_id, self.digest)
            return kept or load_work(case, self.work_id)


@dataclass(frozen=True)
class _FromFile:
    path: Path
    reading: ReadOptions
    sha256: str

    def __call__(self) -> Work:
        work = read_work(self.path, self.reading)
        if work.sha256 != self.sha256:
            raise ForensicsError(f"{self.path} changed during the comparison; compare again.")
        return work


def _in_case(case: Case, work: WorkEntry, digest: str) -> Reference:
    ref = WorkRef(work.name, work.kind or "text", work.sha256, digest)
    load = _FromCase(case.path.absolute(), work.id, digest)
    return Reference(ref, load, work.published or work.created, work.id)


def _read(folder: Path, options: AddOptions, progress: Progress) -> ReferenceSet:
    """Each file is read once now, so that a faulty one is known before the model starts."""
    references, unread = [], list[Excluded]()
    paths = list(walk([folder], progress, lambda path, why: unread.append(_unread(path, why))))
    for done, path in enumerate(paths):
        progress(Step(f"Reading {folder.name}", done, len(paths)))
        try:
            data = load_bytes(path)
            work, locked = read_unlocking(data, path, options.reading, options.ask_password, silent)
        except ForensicsError as fault:
            unread.append(_unread(path, str(fault)))
            continue
        if not work.pixel_count or locked:  # a text is small, and a password is asked for once
            references.append(Reference.of(work))
        else:
            load = _FromFile(path.absolute(), options.reading, work.sha256)
            references.append(Reference(WorkRef.of(work), load))
    return ReferenceSet(tuple(references), unread=tuple(unread))


def _unread(path: Path, reason: str) -> Excluded:
    return Excluded(storable(path.name), storable(reason))


def _require_some(found: ReferenceSet, typed: str) -> ReferenceSet:
    if found.works:
        return found
    if found.unread:
        raise ForensicsError(f"No work of {typed} could be read: {found.unread[0].reason}")
    raise ForensicsError(f"{typed} holds no files; give a folder of pictures or texts.")
