"""Removing a file that should never have been added, such as a privileged one."""

import os
import re
import sqlite3
from pathlib import PureWindowsPath

from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.review import Opinions
from forensics_app.reporting.wording import count, series
from forensics_app.store.case import Case
from forensics_app.store.changes import storable
from forensics_app.store.purge import Target

_MOST_NAMED = 30


def named_target(case: Case, typed: str) -> Target:
    """Finds a work by its label, name or path, or a file that could not be read by either."""
    if work := case.works.labelled(typed):
        return work.id
    name, path = storable(typed), storable(os.path.abspath(typed))  # noqa: PTH100
    found: dict[Target, str] = {
        one: one for one in case.unread_files() if name in (one, _file_name(one)) or one == path
    }
    found |= {one.id: one.label for one in (*case.works.named(typed), *case.works.from_path(path))}
    if not found:
        raise ForensicsError(
            f"{case.path} has no work labelled or named {typed}, nor such a file that it could "
            "not read; `forensics works` lists the works."
        )
    if len(found) > 1:
        raise ForensicsError(
            f"{len(found)} files are named {typed}; give one’s label or path "
            f"({series(found.values(), _MOST_NAMED)})."
        )
    return next(iter(found))


def losses(case: Case, target: Target) -> str:
    """Says what a purge would erase. Every final report is named, however many runs go."""
    labels = case.dependants(target)
    finals = [label for label in labels if label.startswith("V")]
    others = [label for label in labels if label not in finals]
    taken = others
    if isinstance(target, int):
        taken = ["its notes", *(part.label for part in case.works.parts_of(target)), *others]
    said = f"This erases {_title(case, target)} from the case"
    said += f", with {series(taken, _MOST_NAMED)}." if taken else "."
    if finals:
        said += (
            f" It also erases each final report that holds something of it: {series(finals)}."
            " Export first any that you must keep."
        )
    return said


def purge(case: Case, target: Target, reason: str) -> list[str]:
    """Erases the file with all that holds or names it, and the contents of their log entries.

    Returns sentences that say what went, and where copies may remain.
    """
    if not reason.strip():
        raise ForensicsError("A purge is logged with its reason; give one.")
    work = case.works.get(target) if isinstance(target, int) else None
    exports = sum(
        line.action in ("export", "draft") and (work is None or line.at >= work.added)
        for line in case.log.lines()
    )
    title = _title(case, target)
    runs = case.purge(target, _unnamed(case, target, reason.strip()))
    said = [f"Purged {title}{f', with {series(runs)}' if runs else ''}."]
    try:
        case.rebuild()
    except ForensicsError as fault:
        said.append(f"Fragments may remain in the case file’s spare space. {fault}")
    try:
        Toolkit().cache.clear()  # it is keyed by content, and may hold descriptions of the work
    except sqlite3.Error as error:
        said.append(f"The cache of model results was not emptied ({error}); delete it yourself.")
    if work and (twins := [twin.label for twin in case.works.with_bytes(work.sha256)]):
        said.append(f"The same bytes are still in the case as {series(twins)}.")
    if case.review.opinions() != Opinions():
        said.append("Your opinions, profile and reasons were not searched for words about it.")
    if work and work.link is not None:
        said.append(f"The linked file is untouched, at {work.link}.")
    if exports:
        when = "since it was added" if work else "before now"
        said.append(f"{count(exports, 'export')} made {when} may hold or name it.")
    said += (f"The backup {backup} may still hold it." for backup in case.backups())
    return said


def _title(case: Case, target: Target) -> str:
    if isinstance(target, str):
        return f"the record of {target}"
    work = case.works.get(target)
    return f"{work.label} ({work.name})"


def _unnamed(case: Case, target: Target, reason: str) -> str:
    """The reason is disclosed, so it must not bring back the file's name."""
    paths = (target,) if isinstance(target, str) else case.works.facts(target).paths
    names = "|".join(map(re.escape, (*paths, *map(_file_name, paths))))
    return re.sub(rf"(?<!\w)({names})(?!\w)", "[the file]", reason, flags=re.IGNORECASE)


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # the case may come from another system
