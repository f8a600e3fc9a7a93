"""News articles against their translations, and against the translations of other articles."""

from itertools import permutations
from pathlib import Path

import numpy as np

from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.locate import Located, locate
from forensics_app.analysis.texts.vectors import multilingual_vectors
from forensics_app.records.alignment import MULTILINGUAL_MODEL
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import text_work
from forensics_app.validation.datasets import read_table, seeded_order, seeded_part
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions
from forensics_app.validation.texts.library import conditions

_LANGUAGES = {
    "fra": "French",
    "deu": "German",
    "spa": "Spanish",
    "rus": "Russian",
    "zho": "Chinese",
}
_DRAWN, _CLOSEST = 40, 10  # pairs of different articles, for each language
_ALIKE = "Pairs of articles closest in subject given a match"


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """NTREX, by the alignment alone. A limit keeps that many articles."""
    rows = read_table(data / "items.tsv", ("document", "eng", *_LANGUAGES))
    seed, toolkit = options.settings.seed, options.toolkit
    names = seeded_part(sorted({r["document"] for r in rows}), options.tuning, seed, options.limit)
    if len(names) < 2:
        raise ForensicsError("The suite needs two articles or more; raise --limit.")
    texts = {
        (name, code): prepare(text_work("\n".join(r[code] for r in rows if r["document"] == name)))
        for name in names
        for code in ("eng", *_LANGUAGES)
    }

    def located(english: str, other: str, code: str) -> Located:
        return locate(align(texts[english, "eng"], texts[other, code], toolkit))

    topics = {name: multilingual_vectors(texts[name, "eng"], toolkit).sum(axis=0) for name in names}
    topics = {name: topic / np.linalg.norm(topic) for name, topic in topics.items()}
    different = list(permutations(names, 2))
    closest = sorted(different, key=lambda pair: -topics[pair[0]] @ topics[pair[1]])[:_CLOSEST]
    own: dict[str, list[Located]] = {}
    drawn: list[Located] = []
    alike: list[Located] = []
    for done, (code, language) in enumerate(_LANGUAGES.items()):
        progress(Step("Aligning translations", done, len(_LANGUAGES)))
        own[language] = [located(name, name, code) for name in names]
        drawn += [located(*pair, code) for pair in seeded_order(different, seed + done)[:_DRAWN]]
        alike += [located(*pair, code) for pair in closest]

    every = [one for some in own.values() for one in some]
    figures = rates(
        {
            "Translations found": [one.match == "translation" for one in every],
            "Pairs of different articles given a match": [one.match for one in drawn],
            _ALIKE: [one.match for one in alike],
            "Translations found to be whole": [one.finding == "same" for one in every],
            "Translations given the finding of none": [one.finding == "none" for one in every],
            **{
                f"Translations into {language} found": [one.match == "translation" for one in some]
                for language, some in own.items()
            },
        }
    )
    notes = (
        f"{len(names)} English news articles and their human translations (NTREX, Federmann et al. "
        "2022), by the alignment alone. The model may have met them in training.",
        "Thresholds were set on one half of the articles, and the other half is quoted.",
    )
    known = conditions(options, **{"same_subject:translation": _ALIKE})
    return SuiteResult("languages", tuple(figures), known | {"encoder": MULTILINGUAL_MODEL}, notes)
