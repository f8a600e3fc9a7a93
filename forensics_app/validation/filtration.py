"""Whether filtration strikes what earlier works show, and nothing else.

Truth comes from `labels/filtration.tsv`, which is model-labelled: for each phrase, a larger model
that looked at the pictures said whether the pair shows it, and which earlier works do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.run import run_comparison
from forensics_app.intake.read import read_work
from forensics_app.records.filtration import FilteredPhrase
from forensics_app.records.ladder import Level
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.references import Reference, References, ReferenceSet
from forensics_app.records.request import Request
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation.datasets import Row, read_table
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions

_LABELS = Path(__file__).parent / "labels" / "filtration.tsv"
_STRUCK = "Struck phrases that a work named for them does show"
_SURVIVE = "Surviving phrases that indeed no earlier work shows"

Item = dict[str, Any]


@dataclass(frozen=True)
class Genre:
    name: str
    pair: tuple[str, str]
    earlier: tuple[str, ...]
    keeps: tuple[str, ...]  # one of these words should be left in the filtered ladder


# Of `artworks`, fixed before any was run. "Earlier" is the role that they play, whatever the date.
TUNING = (
    Genre(
        "Japanese prints",
        ("utagawa-hiroshige_plum-park", "vincent-van-gogh_plum-orchard"),
        (
            "utagawa-hiroshige_kyobashi",
            "katsushika-hokusai_great-wave",
            "katsushika-hokusai_artic_24645",
            "katsushika-hokusai_mannen",
            "katsushika-hokusai_manga",
            "suzuki-harunobu_artic_88977",
            "toshusai-sharaku_artic_89856",
        ),
        ("tree",),
    ),
)
HELD_OUT = (
    Genre(
        "Impressionist landscapes",
        ("claude-monet_q216", "claude-monet_nga_74796"),
        (
            "auguste-renoir_q134",
            "claude-monet_q212",
            "claude-monet_q229",
            "claude-monet_nga_46657",
            "claude-monet_nga_61379",
            "claude-monet_nga_46523",
            "georges-seurat_metmuseum_437658",
        ),
        ("lily",),
    ),
    Genre(
        "Portraits",
        ("vincent-van-gogh_a7682035", "vincent-van-gogh_a7692037"),
        (
            "paul-cezanne_artic_62371",
            "vincent-van-gogh_metmuseum_436532",
            "vincent-van-gogh_nga_106382",
            "paul-gauguin_artic_60812",
            "auguste-renoir_q179",
            "edgar-degas_nga_46492",
            "auguste-renoir_nga_52220",
        ),
        ("blue",),
    ),
    Genre(
        "Interiors",
        ("vincent-van-gogh_bedroom", "vincent-van-gogh_artic_28560"),
        (
            "vincent-van-gogh_metmuseum_336327",
            "paul-gauguin_q221",
            "henri-de-toulouse-lautrec_artic_61128",
            "mary-cassatt_nga_61368",
            "edgar-degas_metmuseum_438817",
            "paul-cezanne_metmuseum_435882",
            "johannes-vermeer_q115",
        ),
        ("bed", "bedroom"),
    ),
)


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    genres = (TUNING if options.tuning else HELD_OUT)[: options.limit]
    table = read_table(_LABELS, ("genre", "phrase", "true_of_pair", "shown_by"))
    items = []
    for done, genre in enumerate(genres):
        step = holding(progress, Step("Filtering genres", done, len(genres)))
        labels = {row["phrase"]: row for row in table if row["genre"] == genre.name}
        items.append(_measured(genre, data, labels, options, step))
    notes = (
        f"{len(genres)} pairs of paintings and prints, each with seven works of its genre.",
        "Truth is model-labelled. The figures are of phrases that both works were found to show.",
        "Phrases of one pair overlap, so the intervals are narrower than they should be.",
    )
    conditions = model_conditions(options, "image")
    conditions["rates"] = {"struck": _STRUCK, "survives": _SURVIVE}
    return SuiteResult("filtration", _figures(items), conditions, notes, tuple(items))


def _figures(items: Sequence[Item]) -> tuple[Figure, ...]:
    phrases = [phrase for item in items for phrase in item["phrases"]]
    judged = [phrase for phrase in phrases if phrase["truly_shown_by"] is not None]
    struck, doubtful, left = (
        [phrase for phrase in judged if phrase["status"] == status]
        for status in ("struck", "doubtful", "survives")
    )
    outcomes = {
        _STRUCK: [bool(set(p["shown_by"]) & set(p["truly_shown_by"])) for p in struck],
        "Named works that do show their phrase": [
            name in p["truly_shown_by"] for p in struck for name in p["shown_by"]
        ],
        _SURVIVE: [not p["truly_shown_by"] for p in left],
        "Surviving phrases that are true of both works": [p["true_of_pair"] for p in left],
        "Doubtful phrases that an earlier work does show": [
            bool(p["truly_shown_by"]) for p in doubtful
        ],
        "Genres in which the pair keeps its subject": [item["keeps_subject"] for item in items],
    }
    figures = rates(outcomes)
    if unlabelled := len(phrases) - len(judged):
        figures.append(Figure("Phrases that have no label", unlabelled, len(phrases)))
    return tuple(figures)


def _measured(
    genre: Genre, data: Path, labels: Mapping[str, Row], options: SuiteOptions, progress: Progress
) -> Item:
    a, b, *others = (
        read_work(data / "images" / f"{name}.jpg") for name in (*genre.pair, *genre.earlier)
    )
    references = References(prior_art=ReferenceSet(tuple(map(Reference.of, others))))
    result = run_comparison(a, b, Request(options.settings), options.toolkit, progress, references)
    assert result.filtration
    plain, ladder, phrases = (
        result.ladder or (),
        result.filtration.ladder or (),
        result.filtration.phrases,
    )
    common = [phrase for phrase in phrases if phrase.column == "common"]
    left = _common(ladder)
    return {
        "genre": genre.name,
        "ladder": _common(plain),
        "filtered_ladder": left,
        "keeps_subject": bool(content_words(" ".join(left)) & set(genre.keeps)),
        "phrases": [_judged(phrase, genre, labels) for phrase in common],
    }


def _common(ladder: Sequence[Level]) -> list[str]:
    return list(dict.fromkeys(level.common.text for level in ladder if level.common))


def _judged(phrase: FilteredPhrase, genre: Genre, labels: Mapping[str, Row]) -> Item:
    label = labels.get(phrase.description.text)
    return {
        "text": phrase.description.text,
        "aspect": phrase.aspect,
        "status": phrase.status,
        "shown_by": [genre.earlier[sighting.earlier] for sighting in phrase.shown_by],
        "true_of_pair": label["true_of_pair"] == "yes" if label else None,
        "truly_shown_by": [n for n in genre.earlier if n in label["shown_by"].split()]
        if label
        else None,
    }
