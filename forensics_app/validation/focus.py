"""Whether a focus on style and one on content order three pictures oppositely (Figure 3)."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from forensics_app.analysis.distance import measure_many
from forensics_app.intake.read import read_work
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import SuiteResult
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions


class Triple(NamedTuple):
    picture: str
    same_subject: str  # by another artist
    same_artist: str  # of another subject


# Of `artworks`. They were fixed before any was run.
TRIPLES = (
    Triple("katsushika-hokusai_great-wave", "ivan-aivazovsky_q239", "katsushika-hokusai_mannen"),
    Triple("utagawa-hiroshige_kyobashi", "auguste-renoir_q134", "utagawa-hiroshige_plum-park"),
    Triple("vincent-van-gogh_nga_106382", "karl-bryullov_q219", "vincent-van-gogh_q167"),
)


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    triples = TRIPLES[: options.limit]
    items = [
        _measured(triple, data, options, holding(progress, Step("Triples", done, len(triples))))
        for done, triple in enumerate(triples)
    ]
    content = [i["content"]["same_subject"] < i["content"]["same_artist"] for i in items]
    style = [i["style"]["same_artist"] < i["style"]["same_subject"] for i in items]
    outcomes = {
        "Triples that content and style order oppositely, each as it should": [
            one and other for one, other in zip(content, style, strict=True)
        ],
        "Triples in which the same subject is nearer under a focus on content": content,
        "Triples in which the same artist is nearer under a focus on style": style,
    }
    return SuiteResult(
        "focus",
        tuple(rates(outcomes)),
        model_conditions(options, "image"),
        (
            "Each triple is a picture, its subject by another artist, and another subject by its "
            "own artist. So few triples are a demonstration, and give no rate.",
        ),
        tuple(items),
    )


def _measured(
    triple: Triple, data: Path, options: SuiteOptions, progress: Progress
) -> dict[str, Any]:
    picture, *others = (read_work(data / "images" / f"{name}.jpg") for name in triple)
    item: dict[str, Any] = triple._asdict()
    for focus in ("content", "style"):
        settings = replace(options.settings, focus=focus)
        found = measure_many([(picture, o) for o in others], options.toolkit, settings, progress)
        item[focus] = {"same_subject": found[0].distance, "same_artist": found[1].distance}
    return item
