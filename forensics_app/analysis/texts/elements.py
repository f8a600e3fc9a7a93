"""The elements of two texts, each with claims that deepen from its idea to its words.

A small model muddles who did what. So it only proposes: a phrase is cited where the passage's own
words bear it out, and the check agrees.
"""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.distance import brief_settings, measure_many, ticking
from forensics_app.analysis.parts import DraftElement, PartPair, Statement
from forensics_app.analysis.texts import quotations
from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.passages import passages_of
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.prompts import ELEMENT_QUESTIONS
from forensics_app.analysis.texts.quotations import ONLY, Excerpt, Measured
from forensics_app.analysis.texts.sites import Site, Sites
from forensics_app.analysis.texts.views import part_at
from forensics_app.ccdae.containment import height
from forensics_app.models.prompt import Prompt, Recipe
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import Alignment
from forensics_app.records.containment import Containment
from forensics_app.records.errors import ForensicsError
from forensics_app.records.ladder import Claim, Facet
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.regions import WorkMarks
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import Text

_ANSWERS, _ANSWER_TOKENS, _TEMPERATURE = 3, 14, 0.6
_DELTA_SAMPLES, _DELTA_TOKENS = 5, 10
_MOST_PHRASES = 2  # of each claim about one element
_PHRASE_END = regex.compile(r"[.,;:(\n]")
_ABOUT_THE_QUESTION = regex.compile(r"\b(?:text|mention\w*|named|object)\b")
_A_PLURAL = regex.compile(r"^an? (?=(?:\S+ )?\w+[^isun]s$)")  # "a fireworks"
_THIRDS = ("at the beginning", "in the middle", "at the end")

Excerpts = tuple[Excerpt, Excerpt]
Proposed = dict[str, bool]
"""Phrases, each with whether it answers the analyst's own question."""


def text_elements(
    works: tuple[Text, Text],
    request: Request,
    found: Containment,
    toolkit: Toolkit,
    progress: Progress,
) -> list[DraftElement]:
    """None where a text has no words left. The model is asked about English passages alone."""
    progress(Step("Choosing the passages to describe"))
    marks, settings, alignment = request.marks, request.settings, found.alignment or Alignment()
    a, b = prepare(works[0], marks.a), prepare(works[1], marks.b)
    searched = _searched(a, marks.a, alignment, "a"), _searched(b, marks.b, alignment, "b")
    if not all(len(text.words) for text in searched):
        return []
    passages = passages_of(*searched, toolkit, progress)
    sites = Sites(*passages, found).chosen(marks)
    parts = [PartPair(part_at(a, site.a), part_at(b, site.b), site.paired) for site in sites]
    english = a.language.english and b.language.english
    proposals = _proposals(sites, parts, (a, b), settings, toolkit, progress)

    drafts = []
    for done, (site, pair, proposed) in enumerate(zip(sites, parts, proposals, strict=True)):
        step = holding(progress, Step("Checking the descriptions", done, len(sites)))
        excerpts = Excerpt(a, site.a), Excerpt(b, site.b)
        if len(_holders(site)) == 2:
            proposed = dict.fromkeys(quotations.shared_things(*excerpts), False) | proposed
        said = _checked(site, pair, excerpts, proposed, toolkit, step) if english else []
        name = site.name or _name(site, said, excerpts)
        statements = _in_focus(site, excerpts, said, settings)
        drafts.append(DraftElement(name, site.standing, pair, statements, site.kind))
    deltas = _deltas(parts, settings, toolkit, progress) if english else [None] * len(parts)
    return [
        replace(draft, deltas=delta, by_analyst=site.by_analyst)
        for draft, delta, site in zip(drafts, deltas, sites, strict=True)
    ]


def _searched(text: PreparedText, marks: WorkMarks, found: Alignment, side: str) -> PreparedText:
    """Without the wording that the alignment set aside as prior art."""
    for span in marks.passages:
        if not 0 <= span.start < span.end <= len(text.work.text):
            raise ForensicsError(
                f"The selected passage at characters {span.start} to {span.end} is not inside "
                f"{text.work.name}, which has {len(text.work.text):,}; select the passage again."
            )
    old = [one.span for one in found.set_aside if one.side == side and one.reason == "prior_art"]
    return prepare(text.work, replace(marks, excluded=(*marks.excluded, *old))) if old else text


def _holders(site: Site) -> tuple[int, ...]:
    return {"only_a": (0,), "only_b": (1,)}.get(site.standing, (0, 1))


def _proposals(
    sites: Sequence[Site],
    parts: Sequence[PartPair],
    texts: tuple[PreparedText, PreparedText],
    settings: Settings,
    toolkit: Toolkit,
    progress: Progress,
) -> list[Proposed]:
    questions = [(*one, False) for one in ELEMENT_QUESTIONS]
    if settings.prompt:
        questions.insert(0, (settings.prompt, "It is about", True))
    asked = [
        (number, Prompt(parts[number].views[side], question, opening), by_analyst)
        for number, site in enumerate(sites)
        for side in _holders(site)
        for question, opening, by_analyst in questions
        if texts[side].language.english and parts[number].views[side].own_words
    ]
    describer = toolkit.describer
    recipe = Recipe(_ANSWERS, _ANSWER_TOKENS, settings.seed, _TEMPERATURE, one_sentence=True)
    tick = ticking(progress, "Describing the passages")
    drawn = describer.describe([(prompt,) for _, prompt, _ in asked], recipe, tick)
    found: list[Proposed] = [{} for _ in sites]
    for (number, prompt, by_analyst), answers in zip(asked, drawn, strict=True):
        for tokens in answers:
            phrase, *rest = _PHRASE_END.split(describer.text(tokens))
            phrase = " ".join(phrase.replace('"', "").split())
            if prompt.opening.endswith(" a"):
                phrase = f"a {phrase}"
            whole = rest or len(tokens) < _ANSWER_TOKENS
            if whole and len(phrase) > 2 and not _ABOUT_THE_QUESTION.search(phrase):
                found[number].setdefault(_A_PLURAL.sub("", phrase), by_analyst)
    return found


def _checked(
    site: Site,
    pair: PartPair,
    excerpts: Excerpts,
    proposed: Proposed,
    toolkit: Toolkit,
    progress: Progress,
) -> list[Statement]:
    """The model's phrases that may be cited: the idea first, and none that says another again."""
    holders = _holders(site)
    borne = {
        phrase: [side for side in holders if by_analyst or excerpts[side].bears_out(phrase)]
        for phrase, by_analyst in proposed.items()
    }
    phrases = {quotations.gist(p): p for p in reversed(borne) if borne[p]}.values()
    checker = Checker(pair.views, toolkit.describer)
    checker.ask([(p, side) for p in phrases for side in (0, 1)], ticking(progress, "Checking"))

    def claim_of(phrase: str) -> Claim | None:
        shown = [side for side in borne[phrase] if checker.shows(phrase, side)]
        if not shown:
            return None
        side, other = shown[0], 1 - shown[0]
        # The check may vouch for a synonym. It would pass a longer phrase with one detail wrong.
        is_plain = other in borne[phrase] or len(quotations.gist(phrase)) == 1
        if other in holders and is_plain and checker.shows(phrase, other):
            return "common"
        lacks = not quotations.has_stems(excerpts[other].text, phrase)
        return ONLY[side] if lacks and checker.denies(phrase, other) else None

    said: list[Statement] = []
    for phrase in sorted(phrases, key=lambda phrase: (not proposed[phrase], len(phrase))):
        if claim := claim_of(phrase):
            margins = checker.margin(phrase, 0), checker.margin(phrase, 1)
            said.append(Statement(phrase, claim, "detail", margins))
    kept = []
    for claim in ("common", *ONLY):
        alike = [one for one in said if one.claim == claim]
        kept += alike if len(alike) <= _MOST_PHRASES else [alike[0], alike[-1]]
    if kept and (kept[0].claim == "common" or len(holders) == 1):
        kept[0] = replace(kept[0], facet="idea")
    return kept


def _name(site: Site, said: Sequence[Statement], excerpts: Excerpts) -> str:
    """The fullest phrase that is true of the element, or else its opening words."""
    holders = _holders(site)
    true = [one.text for one in said if one.claim == "common" or len(holders) == 1]
    if true:
        return max(true, key=len)
    own = min((excerpts[side] for side in holders), key=lambda one: not one.text.language.english)
    opening = own.quote(0, min(len(own.keys), 12)) if own.keys else ""
    return f"“{textwrap.shorten(opening, 48, placeholder=' …')}”" if opening else ""


def _in_focus(
    site: Site, excerpts: Excerpts, said: Sequence[Statement], settings: Settings
) -> tuple[Statement, ...]:
    idea = next((one for one in said if one.facet == "idea"), None)
    if settings.focus == "composition":
        measured, said = list(_places(site, excerpts, idea)), [idea] if idea else []
    elif settings.focus == "style":
        measured, said = [*_manners(site, excerpts), *_words(site, excerpts)], []
    else:
        measured = [*_names(site), *_words(site, excerpts)]
    margins = idea.margins if idea else (0.0, 0.0)
    return (*said, *(Statement(*one, margins, measured=True) for one in dict.fromkeys(measured)))


def _names(site: Site) -> Iterator[Measured]:
    for side, span in enumerate((site.a, site.b)):
        if span.label:
            claim = "common" if site.standing == "shared" else ONLY[side]
            yield f"the name “{span.label}”", claim, "detail"


def _words(site: Site, excerpts: Excerpts) -> list[Measured]:
    holders = _holders(site)
    if len(holders) == 1:
        (side,) = holders
        return quotations.own_words(excerpts[side], excerpts[1 - side], ONLY[side])
    return [*quotations.shared_words(*excerpts), *quotations.changed_words(*excerpts)]


def _manners(site: Site, excerpts: Excerpts) -> Iterator[Measured]:
    if all(one.text.language.english for one in excerpts):
        traits = [quotations.manner(one) for one in excerpts]
        yield from _claimed(site, traits, "style")


def _places(site: Site, excerpts: Excerpts, idea: Statement | None) -> Iterator[Measured]:
    """In which third of its text the element lies."""
    if idea:
        middles = ((one.first + len(one.keys) / 2) / len(one.text.words) for one in excerpts)
        places = [{f"{idea.text} {_THIRDS[min(int(3 * at), 2)]}"} for at in middles]
        yield from _claimed(
            site, [p if n in _holders(site) else set() for n, p in enumerate(places)], "place"
        )


def _claimed(site: Site, traits: Sequence[set[str]], facet: Facet) -> Iterator[Measured]:
    holders = _holders(site)
    if len(holders) == 2:
        yield from ((text, "common", facet) for text in sorted(traits[0] & traits[1]))
    for side in holders:
        yield from ((text, ONLY[side], facet) for text in sorted(traits[side] - traits[1 - side]))


def _deltas(
    parts: Sequence[PartPair], settings: Settings, toolkit: Toolkit, progress: Progress
) -> list[tuple[float, float] | None]:
    brief = brief_settings(settings, _DELTA_SAMPLES, _DELTA_TOKENS)
    measured = measure_many([pair.views for pair in parts], toolkit, brief, progress)
    return [
        (
            height(c.capacity, c.delta_b_to_a, brief.c_max),
            height(c.capacity, c.delta_a_to_b, brief.c_max),
        )
        for c in (one.curves for one in measured)
    ]
