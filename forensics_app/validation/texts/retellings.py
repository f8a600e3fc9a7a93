"""Whether a prose retelling finds its own play, by the order of events alone."""

import string
from pathlib import Path

import numpy as np

from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.events import find_events
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.vectors import sentence_vectors
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import text_work
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions
from forensics_app.validation.texts.library import CREDIT, RETELLERS, Library, conditions


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Every tale against every play. A limit keeps that many plays, with their tales."""
    library, toolkit = Library(data), options.toolkit
    for_tuning = library.part("shakespeare", tuning=True)
    rng = np.random.default_rng(options.settings.seed)
    drawn = rng.permutation(for_tuning if options.tuning else library.plays).tolist()
    names = sorted(drawn[: max(options.limit or len(drawn), 2)])
    plays = {name: library.text("shakespeare", name) for name in names}
    vectors = {name: sentence_vectors(play, toolkit, progress) for name, play in plays.items()}

    tales = [
        (who, name) for who in RETELLERS if library.part(who, options.tuning) for name in names
    ]
    items = []
    for done, (author, name) in enumerate(tales):
        progress(Step("Aligning retellings", done, len(tales)))
        tale = library.text(author, name)
        own = sentence_vectors(tale, toolkit)
        found = {n: find_events(plays[n], tale, vectors[n], own)[0] for n in names}
        scores = {n: order.score if order else 0.0 for n, order in found.items()}
        score = scores.pop(name)
        plain, disguised = (align(plays[name], it, toolkit) for it in (tale, renamed(tale, rng)))
        items.append(
            {
                "author": author,
                "play": name,
                "held_out": author != "lamb" or name not in for_tuning,
                "score": score,
                "best_other": max(scores.values()),
                "first": score > max(scores.values()),
                "others_in_order": sum(o.same_order for n, o in found.items() if o and n != name),
                "match": locate(plain).match,
                "in_order": bool(plain.order and plain.order.same_order),
                "in_order_renamed": bool(disguised.order and disguised.order.same_order),
                "match_renamed": locate(disguised).match,
            }
        )

    figures: list[Figure] = []
    for author in RETELLERS:
        rows = [item for item in items if item["author"] == author]
        if not rows:
            continue
        whose = f"{author.capitalize()}'s retellings"
        wrong = sum(row["others_in_order"] for row in rows)
        figures += [
            rate(f"{whose} that {what}", sum(bool(row[key]) for row in rows), len(rows))
            for key, what in (
                ("first", "rank their own play first"),
                ("match", "match their own play"),
                ("match_renamed", "match it with every name changed"),
                ("in_order", "are given its order of events"),
                ("in_order_renamed", "are given its order with every name changed"),
            )
        ]
        figures.append(
            rate(f"{whose} given the order of another play", wrong, len(rows) * (len(names) - 1))
        )
    if unseen := [row["first"] for row in items if row["author"] == "lamb" and row["held_out"]]:
        name = "Lamb's retellings that rank their own play first, of those that set no threshold"
        figures.append(rate(name, sum(unseen), len(unseen)))
    notes = (
        f"Each tale is set against {len(names)} plays, by the alignment alone.",
        "Thresholds were set on half of the plays and of Lamb's tales, and on none of Nesbit's.",
        CREDIT,
    )
    return SuiteResult("retellings", tuple(figures), conditions(options), notes, tuple(items))


def renamed(text: PreparedText, rng: np.random.Generator) -> PreparedText:
    """Each name that was recognised as one is replaced throughout by a made-up one."""
    whole, words = text.work.text, text.words
    new: dict[str, str] = {}
    pieces, done = [], 0
    for word in np.flatnonzero(text.names):
        made_up = "".join(rng.choice(list(string.ascii_lowercase), 7)).capitalize()
        pieces += [whole[done : words.starts[word]], new.setdefault(words.keys[word], made_up)]
        done = words.ends[word]
    return prepare(text_work("".join([*pieces, whole[done:]]), text.work.name))
