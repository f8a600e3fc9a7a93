"""Earlier works that account for a match, on the real locator and the real alignment."""

import numpy as np
import pytest
from PIL import ImageOps

from forensics_app.analysis.pictures.containment import matched_part
from forensics_app.analysis.pictures.precedents import picture_precedents, precedent_of
from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.precedents import text_precedents
from forensics_app.intake.read import read_work
from forensics_app.records.containment import MatchedPart
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import silent
from forensics_app.records.references import Reference
from forensics_app.records.regions import Marks
from forensics_app.records.work import picture_work, text_work
from tests.analysis.pictures.scenes import bounds, pasted, reproduced, scene


def numbered(*works):
    return dict(enumerate(map(Reference.of, works)))


@pytest.mark.model
def test_a_stock_picture_in_both_works_accounts_for_their_match(toolkit):
    stock = scene(1, (240, 180))
    a = pasted(scene(2), stock, (20, 30))
    b = pasted(scene(3), ImageOps.mirror(stock), (140, 90))
    location = reproduced(a, b)
    matched = [matched_part(part, location) for part in location.parts]
    earlier = numbered(picture_work(scene(4), "other"), picture_work(stock, "stock"))
    asked = ((picture_work(a), picture_work(b)), Marks(), matched, earlier, toolkit, silent)
    (found,) = picture_precedents(*asked)
    assert (found.earlier, found.explains, found.match) == (1, True, "reproduction")
    np.testing.assert_allclose(bounds(found.outline_a), (0.05, 0.1, 0.65, 0.7), atol=0.04)
    np.testing.assert_allclose(bounds(found.outline_b), (0.35, 0.3, 0.95, 0.9), atol=0.04)
    np.testing.assert_allclose(bounds(found.outline_earlier), (0, 0, 1, 1), atol=0.06)
    assert picture_precedents(*asked) == [found]  # now that the miss is remembered


def part(match="layout", left=0.0, right=1.0, shift=0.0, agreement=0.5):
    def strip(by):
        return ((left + by, 0), (right + by, 0), (right + by, 1), (left + by, 1))

    affine = (1, 0, shift, 0, 1, 0)
    return [MatchedPart(match, strip(0), strip(shift), affine, "", 50, agreement=agreement)]


@pytest.mark.parametrize(
    ("pair", "with_b", "explains", "words"),
    [
        (part(), part(), True, "100% of the area"),
        (part(), part(right=0.3), False, "only that part"),
        (part(), part(agreement=0.2), False, "less closely"),
        (part("reproduction"), part(), False, "less closely"),
        (part("contours"), part(), False, "less closely"),
        (part(), part("contours", agreement=0.2), True, "100% of the area"),
    ],
)
def test_a_smaller_or_looser_likeness_does_not_explain_a_match(pair, with_b, explains, words):
    found = precedent_of(0, "print", pair, part(), with_b)
    assert found.explains == explains
    assert words in found.reason


def test_both_works_must_match_one_place_of_the_earlier_work():
    left, right = part(right=0.5), part(right=0.5, shift=0.5)
    assert precedent_of(0, "print", left, left, right) is None
    assert precedent_of(0, "print", left, left, []) is None


@pytest.mark.model
def test_an_earlier_telling_accounts_for_events_but_not_for_shared_wording(toolkit):
    folder = shipped_folder("casefiles") / "example"
    names = ("keepers-daughter", "festival-programme", "last-watch")
    a, b, unrelated = (read_work(folder / f"{name}.txt") for name in names)
    earlier = numbered(unrelated, text_work(a.text.replace("Ansa", "Morag"), "tale"))
    pairs = align(prepare(a), prepare(b), toolkit).record().pairs
    loose = [pair for pair in pairs if pair.likeness != "wording"]
    (found,) = text_precedents((a, b), Marks(), loose, earlier, toolkit, silent)
    assert (found.name, found.explains, found.order_b.same_order) == ("tale", True, True)
    sources = {pair.id: pair.a.span for pair in loose}
    assert found.passages
    assert all(abs(t.passage.span.start - sources[t.pair].start) < 700 for t in found.passages)
    (worded,) = text_precedents((a, b), Marks(), pairs, earlier, toolkit, silent)
    assert not worded.explains
    assert "does not account for the wording" in worded.reason
