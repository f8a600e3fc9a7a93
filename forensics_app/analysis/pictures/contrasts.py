"""Pose, shape and pattern, as a choice among rivals. Asked about one alone, the model says yes."""

from collections.abc import Iterator, Sequence

from forensics_app.analysis.descriptions.checker import ask_together
from forensics_app.analysis.parts import ONLY, Statement
from forensics_app.analysis.pictures.nouns import head_of
from forensics_app.analysis.pictures.prompts import CONTRASTS
from forensics_app.analysis.pictures.study import Study
from forensics_app.models.prompt import Tick


def checked_contrasts(studies: Sequence[Study], tick: Tick) -> dict[Study, list[Statement]]:
    ask_together(
        [
            (study.checker, text, side)
            for study in studies
            for rivals in _choices(study)
            for text in rivals
            for side in (0, 1)
        ],
        tick,
    )
    return {s: [one for rivals in _choices(s) for one in _stated(s, rivals)] for s in studies}


def _choices(study: Study) -> list[list[str]]:
    names = {study.name_in(side) for side in study.holders}
    name = names.pop() if len(names) == 1 else ""
    return [
        [text.format(name) for text in rivals]
        for kinds, rivals in CONTRASTS
        if head_of(name) in kinds.split()
    ]


def _stated(study: Study, rivals: Sequence[str]) -> Iterator[Statement]:
    chosen = {side: text for side in study.holders if (text := study.preferred(rivals, side))}
    texts = set(chosen.values())
    if study.own or (len(texts) == 2 and not study.is_copied):
        yield from (Statement(t, ONLY[s], "detail", study.margins(t)) for s, t in chosen.items())
    elif len(texts) == 1 and study.common and (len(chosen) == 2 or study.is_copied):
        yield from (Statement(text, "common", "detail", study.margins(text)) for text in texts)
