"""Builds the ladder: gather atoms, check each, compose them, then score and check the wholes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forensics_app.analysis.descriptions.atoms import gather_atoms
from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.compose import (
    CITED,
    SHOWN_BY,
    Role,
    Scored,
    best_by_budget,
    compose,
    levels,
    worth,
)
from forensics_app.analysis.descriptions.phrases import listed
from forensics_app.analysis.distance import measure, ticking
from forensics_app.analysis.medium import NO_CLOSE_UPS, CloseUps
from forensics_app.analysis.method import BARS
from forensics_app.analysis.prompts import fit_prompts
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import Explanation
from forensics_app.records.ladder import Level
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings
from forensics_app.records.work import Work


@dataclass(frozen=True)
class Pool:
    """The atoms that passed the check, by the role that they may take."""

    works: tuple[Work, Work]
    checker: Checker
    usable: dict[Role, list[Scored]]
    parts: dict[str, tuple[str, ...]]  # of every atom that was drawn


def build_ladder(
    a: Work,
    b: Work,
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
    brief: bool = False,
    whole: tuple[Work, Work] | None = None,
    close_ups: CloseUps = NO_CLOSE_UPS,
) -> tuple[Level, ...]:
    """The best checked descriptions of both works, and of each alone, at every budget.

    `brief` draws on one question and cites single atoms, at a fraction of the cost. `a` and
    `b` are views: neither is denied words that its `whole` work has, or what its `close_ups` show.
    """
    pool = checked_pool((a, b), toolkit, settings, progress, brief, whole, close_ups=close_ups)
    return ladder_from(pool, toolkit, progress, brief)


def checked_pool(
    works: tuple[Work, Work],
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
    brief: bool = False,
    whole: tuple[Work, Work] | None = None,
    to_strike: bool = False,
    close_ups: CloseUps = NO_CLOSE_UPS,
) -> Pool:
    """`to_strike` seeks only what both works show, and admits a style that is merely likely."""
    describer = toolkit.describer
    checker = Checker(works, describer, settings.focus == "style", whole, to_strike)
    phrases = gather_atoms(works, describer, settings, ticking(progress, "Drawing phrases"), brief)
    tick = ticking(progress, "Scoring the phrases")
    atoms = score_lists([(phrase.text,) for phrase in phrases], works, toolkit, tick)
    tick = ticking(progress, "Checking the phrases")
    if to_strike:
        checker.ask([(text, 0) for text, atom in atoms.items() if min(atom.fits) > 0], tick)
        atoms = {t: atom for t, atom in atoms.items() if min(atom.fits) > 0 and checker.shows(t, 0)}
    parts = {phrase.text: phrase.parts for phrase in phrases}
    usable = _checked_atoms(parts, atoms, checker, tick)
    usable["only_a"] = _absent_from(close_ups[1], usable["only_a"], toolkit, tick)
    usable["only_b"] = _absent_from(close_ups[0], usable["only_b"], toolkit, tick)
    return Pool(works, checker, usable, parts)


def ladder_from(
    pool: Pool, toolkit: Toolkit, progress: Progress = silent, brief: bool = False
) -> tuple[Level, ...]:
    works, checker, usable = pool.works, pool.checker, pool.usable
    margins = checker.margins()
    worths = {
        role: {atom.text: worth(role, atom, margins[atom.text]) for atom in usable[role]}
        for role in usable
    }
    alike = set() if brief else _near_repeats(sorted(set().union(*worths.values())), toolkit)
    lists = {role: [] if brief else compose(usable[role], worths[role], alike) for role in usable}
    tick = ticking(progress, "Composing descriptions")
    wholes = score_lists([held for some in lists.values() for held in some], works, toolkit, tick)
    offered = {
        role: usable[role] + [wholes[listed(held)] for held in lists[role]] for role in lists
    }
    picks = _checked_picks(offered, worths, checker, ticking(progress, "Checking the descriptions"))

    # Both choose from one set, as in Equation 1, so neither's choice beats the other's own.
    cited = [scored for column in picks.values() for scored in column if scored]
    choice = [*offered["best_a"], *offered["best_b"], *cited]
    picks["best_a"] = best_by_budget("best_a", choice)
    picks["best_b"] = best_by_budget("best_b", choice)
    return levels(picks, checker.margins())


def explain(
    a: Work, b: Work, toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> Explanation:
    """The distance between two passages, with a phrase for both and one for each alone."""
    top = build_ladder(a, b, toolkit, settings, progress, brief=True)[-1]
    texts = (cited.text if cited else None for cited in (top.common, top.only_a, top.only_b))
    return Explanation(measure(a, b, toolkit, settings, progress).distance, *texts)


def score_lists(
    lists: Sequence[tuple[str, ...]],
    works: tuple[Work, Work],
    toolkit: Toolkit,
    tick: Tick,
) -> dict[str, Scored]:
    """Complexity and total fits, by text. The model given no work is both the code and m(h)."""
    prompts, describer = fit_prompts(*works), toolkit.describer
    texts = {listed(held): held for held in lists}
    lines = [describer.tokens(prompts.withheld.opening, text) for text in texts]
    asked = [(prompt, lines) for prompt in (prompts.withheld, prompts.a, prompts.b)]
    code, under_a, under_b = (scores.tolist() for scores in describer.score(asked, tick))
    return {
        text: Scored(text, held, -prior, (a - prior, b - prior))
        for (text, held), prior, a, b in zip(texts.items(), code, under_a, under_b, strict=True)
    }


def _checked_atoms(
    parts: Mapping[str, Sequence[str]], atoms: Mapping[str, Scored], checker: Checker, tick: Tick
) -> dict[Role, list[Scored]]:
    """A question is asked only once the cheaper tests have passed."""
    fitting = [(text, side) for text in atoms for side in (0, 1) if atoms[text].fits[side] > 0]
    checker.ask(fitting, tick)
    accepted = [(text, side) for text, side in fitting if checker.shows(text, side)]
    checker.ask([(part, side) for text, side in accepted for part in parts[text]], tick)
    shown = {
        (text, side)
        for text, side in accepted
        if all(checker.shows(part, side) for part in parts[text])
    }
    checker.ask([(text, 1 - side) for text, side in shown], tick)
    return {
        role: [
            atom
            for text, atom in atoms.items()
            if all((text, side) in shown for side in sides) and _apart(role, atom, checker)
        ]
        for role, sides in SHOWN_BY.items()
    }


def _absent_from(
    close_ups: Sequence[Work], atoms: list[Scored], toolkit: Toolkit, tick: Tick
) -> list[Scored]:
    """Even a faint yes for a close-up of a work contradicts the no for the whole of it."""
    if not (close_ups and atoms):
        return atoms
    asked = [(atom.text, side) for side in range(len(close_ups)) for atom in atoms]
    checker = Checker(close_ups, toolkit.describer)
    checker.ask(asked, tick)
    granted = {text for text, side in asked if checker.leans_to_yes(checker.margin(text, side))}
    return [atom for atom in atoms if atom.text not in granted]


def _near_repeats(texts: Sequence[str], toolkit: Toolkit) -> set[tuple[str, str]]:
    """Pairs that say one thing in other words, such as "ballet dancers" and "ballerinas"."""
    if len(texts) < 2:
        return set()
    vectors = toolkit.sentences.encode(texts)
    close = (vectors @ vectors.T > BARS.sentences.same_meaning).nonzero()
    return {(texts[one], texts[other]) for one, other in zip(*close, strict=True)}


def _checked_picks(
    offered: Mapping[Role, list[Scored]],
    worths: Mapping[Role, Mapping[str, float]],
    checker: Checker,
    tick: Tick,
) -> dict[Role, list[Scored | None]]:
    """A list that fails as a whole gives way to the next best."""
    left = {role: offered[role] for role in CITED}
    while True:
        picks = {role: best_by_budget(role, left[role], worths[role]) for role in CITED}
        wholes = {(r, s) for r in CITED for s in picks[r] if s and len(s.atoms) > 1}
        checker.ask([(scored.text, side) for _, scored in wholes for side in (0, 1)], tick)
        failed = {
            (role, scored)
            for role, scored in wholes
            if not all(checker.shows(scored.text, side, scored.atoms) for side in SHOWN_BY[role])
            or not _apart(role, scored, checker)
        }
        if not failed:
            return picks
        left = {role: [s for s in left[role] if (role, s) not in failed] for role in CITED}


def _apart(role: Role, scored: Scored, checker: Checker) -> bool:
    """A description of one work alone must fit the other less, and be denied of it."""
    if not role.startswith("only"):
        return True
    (side,) = SHOWN_BY[role]
    return scored.fits[side] > scored.fits[1 - side] and checker.tells_apart(
        scored.text, side, scored.atoms
    )
