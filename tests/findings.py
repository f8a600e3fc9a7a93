"""Hand-made prior art, controls, reruns and review, for `builders`' lighthouse and poster."""

from dataclasses import replace

from PIL import ImageOps

from forensics_app.records.asking import Answer, Fit, Question
from forensics_app.records.controls import LEAST_CONTROLS, Control, ControlRank, MatchRank, Rank
from forensics_app.records.filtration import (
    Combination,
    EarlierWork,
    FilteredElement,
    FilteredPhrase,
    Filtration,
    Precedent,
    Sighting,
)
from forensics_app.records.ladder import Level
from forensics_app.records.origins import origin_of
from forensics_app.records.regions import Place, Span
from forensics_app.records.report import CitedSearch, Exhibit
from forensics_app.records.request import Request
from forensics_app.records.review import Check, Element, HitMark, Opinions, Profile
from forensics_app.records.search import (
    Baseline,
    Hit,
    LeftOut,
    Member,
    Search,
    SearchContent,
    SearchRequest,
)
from forensics_app.records.sensitivity import Band, Recheck, Rerun, Sensitivity
from forensics_app.records.work import WorkRef, picture_work
from forensics_app.reporting.wording import descriptions_at
from tests import builders
from tests import elements as found_elements
from tests.builders import description, outline

CLAIMS = {"C": "common", "A": "only_a", "B": "only_b"}
OPINIONS = Opinions("In my view the *tower* is the telling part.", "# The tower\n\nIt is unusual.")


def earlier_works():
    picture = builders.lighthouse().picture
    return (
        Exhibit.of(picture_work(ImageOps.grayscale(picture), "etching.png"), label="PA-1"),
        Exhibit.of(picture_work(ImageOps.flip(picture), "sunset.png"), label="PA-2"),
    )


def filtration():
    """The lighthouse and the sky are struck, each by one work; the lamp survives."""
    etching, sunset = (Sighting(n, work.name, 5.5) for n, work in enumerate(earlier_works()))
    lamp = description("C4", "a yellow lamp", 14.2)
    lighthouse, sky, flat, sea = (
        FilteredPhrase(builders.ladder()[0].common, "common", "content", "struck", (etching,)),
        FilteredPhrase(
            description("C5", "a red sky", 12.0), "common", "content", "struck", (sunset,)
        ),
        FilteredPhrase(
            description("C6", "a flat print", 13.0, ("style",)),
            "common",
            "style",
            "doubtful",
            maybe_shown_by=(replace(etching, margin=1.5),),
        ),
        FilteredPhrase(
            builders.ladder()[1].only_a, "only_a", "content", "struck", (etching, sunset)
        ),
    )
    whole, poster = outline(0, 0, 1, 1), builders.ladder()[0].only_b
    reason = "Both works match etching.png over 90% of the area in which they match each other."
    return Filtration(
        earlier=tuple(
            EarlierWork(WorkRef.of(exhibit.work), *dated)
            for exhibit, dated in zip(
                earlier_works(), (("1884", "before"), ("2024", "after")), strict=True
            )
        ),
        claimant_date="2019",
        ladder=tuple(
            Level(budget, n / 2, n * 1.5, lamp if n else None, None, poster)
            for n, budget in enumerate(builders.BUDGETS)
        ),
        phrases=(FilteredPhrase(lamp, "common", "content", "survives"), lighthouse, sky, flat, sea),
        combinations=(Combination(lighthouse, sky),),
        aligned=True,
        precedents=(
            Precedent(
                0,
                etching.name,
                True,
                reason,
                "layout",
                0.9,
                whole,
                outline(0.1, 0.3, 0.9, 0.75),
                whole,
            ),
        ),
        warnings=("sunset.png is dated 2024, after the claimant’s work.",),
    )


def controls(total=60):
    """Two controls are closer than the pair's 0.41. The interval and p-value are those of 60."""
    distances = [
        0.33,
        0.39,
        *(0.45 + (n * 0.618 % 1 + n * 0.271 % 1) / 2 for n in range(total - 2)),
    ]
    works = tuple(
        Control(WorkRef(f"print-{n}.jpg", "image", f"{n:064}", f"{n:064}"), distance)
        for n, distance in enumerate(sorted(distances), 1)
    )
    rank = Rank(total, total - 2)
    if total >= LEAST_CONTROLS:
        rank = replace(rank, rate=2 / 60, interval=(0.004, 0.115), p_value=3 / 61, flagged=True)
    note = "Every print in one sale."
    return ControlRank("d1" * 32, "the folder “prints”", note, works, rank, ranked_by="distance")


def layout_rank():
    return MatchRank("layout", 77, controls().distance, 3)


def sensitivity(finding_held=True):
    """C3 does not hold."""

    def band(values):
        return Band(*(tuple(value * factor for value in values) for factor in (0.8, 1.15)))

    curves, directed = builders.measurement().curves, builders.picture_containment().curves
    findings = ("a_in_b", "a_in_b" if finding_held else "indeterminate", None, None)
    reruns = tuple(
        Rerun(n + 1, max(n - 1, 0), prompt, replace(builders.measurement(), distance=far), finding)
        for n, (prompt, far, finding) in enumerate(
            zip(
                ("Describe it.", "Describe it.", "What is here?", "Caption it."),
                (0.37, 0.44, 0.4, 0.48),
                findings,
                strict=True,
            )
        )
    )
    rechecks = tuple(
        Recheck(
            cited.id, cited.text, (3.0,) * 3, (3.0,) * 3, 3 - (cited.id == "C3"), cited.id != "C3"
        )
        for cited in _described(builders.ladder())
    )
    return Sensitivity(
        reruns,
        (0.37, 0.48),
        *map(band, (curves.delta_b_to_a, curves.delta_a_to_b, directed.a_in_b, directed.b_in_a)),
        finding_held=finding_held,
        checks=("Is there <h>?", "Can you see <h>?", "Is <h> shown?"),
        descriptions=rechecks,
    )


def _described(ladder):
    return {d.id: d for level in ladder or () for d in descriptions_at(level) if d}.values()


def checks(result, rejected=(), verdict="confirmed"):
    """One for each cited description. `rejected` holds identifiers."""
    cited = result.cited()
    made = (Check(d.id, d.text, CLAIMS[d.id[0]], verdict=verdict) for d in cited)
    return tuple(
        replace(check, verdict="rejected", reason=f"I cannot see what {check.id} names.")
        if check.id in rejected
        else check
        for check in dict.fromkeys(made)
    )


def elements():
    tower = Place(outline(0.16, 0.12, 0.32, 0.6)), Place(outline(0.64, 0.355, 0.77, 0.57))
    sun = Place(outline(0.67, 0.15, 0.85, 0.38)), Place(outline(0.22, 0.365, 0.365, 0.47))
    sail = Place(outline(0.21, 0.545, 0.325, 0.655))
    return (
        Element("The tower", "shared", "It has the same taper and lamp.", *tower),
        Element("A low sun", "stock", "Most coastal prints have one.", *sun),
        Element("The sail", "different", "Only the poster has a boat.", None, sail),
    )


def chart():
    """The analyst has accepted three of `tests.elements`' pictures, and drawn one more."""
    found = {element.id: element for element in found_elements.of_pictures()}
    accepted = (
        Element(name, standing, reason, found[id].a, found[id].b, origin_of(found[id]))
        for id, name, standing, reason in (
            ("E1", "The tower", "shared", "It has the same taper and lamp."),
            ("E2", "The cliff", "stock", "Most coastal prints have one."),
            ("E4", "The sail", "different", "Only the poster has a boat."),
        )
    )
    sea = Place(outline(0.6, 0.7, 1, 1)), Place(outline(0.1, 0.62, 0.42, 0.75))
    return (*accepted, Element("The sea", "shared", "It is one flat blue.", *sea))


def text_elements():
    """Of `builders.story` and `builders.retelling`."""
    pair = builders.alignment().pairs[0]
    a, b = (Place(span=p.span, citation=p.citation, text=p.text) for p in (pair.a, pair.b))
    gulls = Place(span=Span(11, 35), citation="line 1", text=builders.RETELLING[11:35])
    return (
        Element("Lighting the lamp", "shared", "Three acts, in one order.", a, b),
        Element("The town", "different", "The story never leaves the tower.", None, gulls),
    )


def question(text="a tapering tower"):
    a, b = (
        Fit(WorkRef.of(work), 6.5, margin, shown, label)
        for work, margin, shown, label in (
            (builders.lighthouse(), 4.5, "yes", "C-1"),
            (builders.poster(), 1.5, "unclear", "D-1"),
        )
    )
    earlier = Fit(WorkRef.of(earlier_works()[0].work), 5.0, 4.0, "yes", "PA-1")
    answer = Answer(text, 17.3, a, b, (earlier,), Request(), builders.MODEL)
    return Question(1, builders.WHEN, "ana", answer)


def profile():
    return Profile(
        firm="Example Analysts\n\n1 Example Street",
        qualifications="- A degree in art history\n- Ten years of cataloguing prints",
        publications="I have published nothing.",
        testimony="I have not testified before.",
        pay="I am paid $300 an hour, whatever the outcome.",
        instructions="I was asked to compare the poster with the print.",
        range_of_opinion="Others might give the sun more weight.",
    )


def full(rejected=("A2",), finding_held=True, **changes):
    """A cited comparison with prior art, controls, reruns, verdicts and an element chart."""
    found = filtration()
    tests = {"filtration": found, "controls": controls(), "sensitivity": sensitivity(finding_held)}
    cited = builders.cited(**tests | {"warnings": found.warnings} | changes)
    return replace(
        cited,
        run="R1",
        checks=checks(cited.result, rejected),
        elements=elements(),
        earlier=earlier_works(),
    )


def filtration_by_element(result):
    """Of `tests.elements`' pictures. The etching has the cliff, and the lighthouse in part."""
    parts = {element.id: element for element in result.elements}

    def seen(id, margin=5.5):
        return Sighting(0, earlier_works()[0].name, margin, place=parts[id].a)

    def filtered(claim):
        sighting = (seen(claim.elements[0]),)
        phrase = FilteredPhrase(claim, claim.claim, claim.aspects[0], "survives")
        if claim.id == "C7":
            return replace(phrase, status="doubtful", maybe_shown_by=sighting)
        struck = claim.id in ("C1", "C4", "C5", "C6")
        return replace(phrase, status="struck", shown_by=sighting) if struck else phrase

    phrases = tuple(filtered(claim) for part in parts.values() for claim in part.descriptions)
    left = [phrase.description for phrase in phrases if phrase.status == "survives"]
    return replace(
        filtration(),
        ladder=found_elements.ladder(left, first=50),
        phrases=phrases,
        combinations=(),
        precedents=(),
        elements=(
            FilteredElement("E1", "survives", (seen("E1"),)),
            FilteredElement("E2", "struck", (seen("E2"),)),
            FilteredElement("E3", "doubtful", (seen("E3", 1.5),)),
        ),
    )


def full_by_element(rejected=("A2",), chart=()):
    """`full`, with found elements. The analyst has charted nothing unless `chart` is given."""
    cited = full()
    result = found_elements.added_to(cited.result)
    ranked = controls()
    works = tuple(replace(w, matched_distance=w.distance * 0.12 / 0.41) for w in ranked.works)
    rechecks = tuple(
        Recheck(d.id, d.text, (3.0,) * 3, (3.0,) * 3, 3 - (d.id == "C3"), d.id != "C3")
        for d in result.cited()
    )
    result = replace(
        result,
        filtration=filtration_by_element(result),
        controls=replace(ranked, works=works, ranked_by="matched_distance"),
        sensitivity=replace(result.sensitivity, descriptions=rechecks),
    )
    return replace(cited, result=result, checks=checks(result, rejected), elements=chart)


def search(hits=3, screened_out=40):
    """The poster against a portfolio. The lighthouse ranks first, and the analyst agrees."""
    query, source = builders.poster(), builders.lighthouse()
    unmatched = builders.comparison(finding="none", ladder=None)
    ranked = [
        Hit(Member(source.name, "", source.sha256, "image"), builders.comparison(ladder=None), 212)
    ]
    ranked += [
        Hit(Member(f"hit-{n}.jpg", "", f"{n:064}", "image"), unmatched, 4)
        for n in range(2, hits + 1)
    ]
    left_out = [LeftOut(Member(f"photo-{n}.jpg"), "screened_out") for n in range(screened_out)]
    left_out.append(LeftOut(Member("cut.jpg"), "failed", "cut.jpg is damaged."))
    found = Search(
        Member(query.name, "", query.sha256, "image"),
        "Catalogue",
        SearchRequest(),
        tuple(ranked),
        tuple(left_out),
        Baseline(hits + screened_out, hits + screened_out - 1, 5),
    )

    def preview(member):
        return (query if member is found.query else source).picture

    content = SearchContent(found, builders.WHEN, preview, "S1")
    return CitedSearch(content, (HitMark(1, "relevant", "It is the same print."),))
