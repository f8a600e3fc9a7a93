"""Plates for a hearing, as PNG files or slides. Each file is logged with its hash."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, PngImagePlugin

from forensics_app.jobs.cross_export import pictured_uses
from forensics_app.jobs.elements import proposals
from forensics_app.jobs.load import analysed_work, cited_run, exhibit
from forensics_app.jobs.output import check_target, exporting
from forensics_app.jobs.review import checks
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.report import Exhibit
from forensics_app.records.result import Comparison
from forensics_app.reporting import prose
from forensics_app.reporting.exhibits.drawing import PIXELS_A_POINT, draw
from forensics_app.reporting.exhibits.of_run import RunPlates
from forensics_app.reporting.exhibits.of_schedule import use_plates
from forensics_app.reporting.exhibits.plate import Plate, continued
from forensics_app.reporting.exhibits.slides import Slides
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case

_PLATE, _SLIDES = "a plate", "slides"
_DOTS_AN_INCH = 72 * PIXELS_A_POINT
_OTHER_FILES = (".png", ".jpg", ".jpeg", ".pdf", ".ppt", ".odp", ".key", ".docx", ".zip", ".case")


@dataclass(frozen=True)
class Exported:
    files: tuple[Path, ...]
    plates: int
    warnings: tuple[str, ...]


def export_exhibits(
    case: Case, label: str, target: Path, progress: Progress = silent, force: bool = False
) -> Exported:
    """`label` is a run's or a schedule's, such as "R2" or "S1". `target` is a folder, which is
    made if need be, or a .pptx file. The case is verified first."""
    is_deck = target.suffix.lower() == ".pptx" and not target.is_dir()
    if not (is_deck or target.is_dir()):
        if os.path.lexists(target) or target.suffix.lower() in _OTHER_FILES:
            raise ForensicsError(f"{target} is not a folder; name a folder, or a .pptx file.")
        if not target.parent.is_dir():
            raise ForensicsError(f"The folder {target.parent} does not exist; create it first.")
    names = [plate.name for plate in plates_of(case, label)]
    if not names:
        raise ForensicsError(f"{label} has no row to show, or all are marked irrelevant.")
    digits = max(len(str(len(names))), 2)
    files = [target / f"{label}-{n:0{digits}}-{name}.png" for n, name in enumerate(names, 1)]
    warnings = list(require_unchanged(case, progress).unreachable)

    def drawn() -> Iterator[tuple[Plate, Image.Image, str]]:
        matter, legend = case.matter.get().title, case.review.plan().legend
        for done, plate in enumerate(plates_of(case, label)):
            progress(Step("Drawing plates", done, len(names)))
            words = plate.source, f"Plate {done + 1} of {len(names)}", prose.opening(matter, 60)
            footer = " · ".join(filter(None, (*words, legend)))
            picture, warned = draw(plate, footer)
            warnings.extend(warned)
            yield plate, picture, footer

    if is_deck:
        with exporting(case, target, _SLIDES, [label], force=force) as file:
            slides = Slides(f"Plates of {label}")
            for one in drawn():
                slides.add(*one)
            slides.save(file)
        return Exported((target,), len(names), tuple(dict.fromkeys(warnings)))
    _make_folder(target)
    for path in files:  # all before any, so that a refusal leaves no mixture of two exports
        check_target(path, case, (), _PLATE, force, [label])
    for path, (plate, picture, _) in zip(files, drawn(), strict=True):
        with exporting(case, path, _PLATE, [label], force=force) as file:
            words = PngImagePlugin.PngInfo()
            words.add_itxt("Description", plate.words)
            picture.save(file, "PNG", pnginfo=words, dpi=(_DOTS_AN_INCH,) * 2, compress_level=3)
    if stale := set(target.glob(f"{label}-[0-9]*.png")) - set(files):
        warnings.append(
            f"{target} also holds {count(len(stale), 'plate')} of an earlier export of {label}, "
            f"such as {min(stale).name}."
        )
    return Exported(tuple(files), len(names), tuple(dict.fromkeys(warnings)))


def plates_of(case: Case, label: str) -> Iterator[Plate]:
    """One at a time, since a schedule may have hundreds."""
    number = int(label[1:])
    made = _of_schedule(case, number) if label.startswith("S") else _of_run(case, number)
    return (page for plate in made for page in continued(plate))


def _of_schedule(case: Case, number: int) -> Iterator[Plate]:
    label = case.searches.get(number).label
    if not case.searches.is_schedule(number):
        raise ForensicsError(
            f"{label} ranks a portfolio, and has no plates; compare one of its hits, and name "
            "that run."
        )
    for row in pictured_uses(case, number):
        if not (row.mark and row.mark.relevance == "irrelevant"):
            yield from use_plates(row, label)


def _of_run(case: Case, run_id: int) -> Iterator[Plate]:
    cited = replace(
        cited_run(case, run_id),
        checks=checks(case, run_id),
        elements=case.review.chart(run_id).elements,
        proposals=proposals(case, run_id),
    )
    return iter(RunPlates(cited, _earlier(case, run_id, cited.result)))


def _earlier(case: Case, run_id: int, result: Comparison) -> dict[int, Exhibit]:
    if (filtration := result.filtration) is None:
        return {}
    ids = {digest: work_id for work_id, digest in case.runs.others(run_id).items()}
    found = {}
    for number in {seen.earlier for one in filtration.elements for seen in one.closest[:1]}:
        digest = filtration.earlier[number].ref.digest
        work = analysed_work(case, ids[digest], digest)
        found[number] = exhibit(case.works.get(ids[digest]), work)
    return found


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise ForensicsError(
            f"The folder {folder} could not be made ({error.strerror}); choose another."
        ) from error
