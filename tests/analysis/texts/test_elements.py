import pytest

from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.characters import cast_of
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.medium import Texts
from forensics_app.analysis.texts.passages import passages_of
from forensics_app.analysis.texts.quotations import Excerpt, changed_words, shared_things
from forensics_app.analysis.texts.sites import Sites
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import silent
from forensics_app.records.regions import Marks, Span, WorkMarks
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import text_work

pytestmark = pytest.mark.model

TEXTS = Texts()
FRENCH = (
    "Le conseil a voté lundi la fermeture de la vieille piscine, car les réparations coûteraient "
    "trop cher. Des ingénieurs avaient trouvé de profondes fissures dans le sol en béton."
)


@pytest.fixture(scope="module")
def tiny(toolkit, tiny_model):
    """The real sentence models beside a describer whose numbers mean nothing."""
    tiny = Toolkit(str(tiny_model))
    tiny.sentences, tiny._multilingual = toolkit.sentences, toolkit.multilingual
    return tiny


def elements(a, b, toolkit, marks=None, earlier=(), **settings):
    works, marks = (text_work(a, "a"), text_work(b, "b")), marks or Marks()
    old = [prepare(text_work(one)) for one in earlier]
    aligned = align(prepare(works[0], marks.a, old), prepare(works[1], marks.b, old), toolkit)
    located = locate(aligned)
    found = Containment(located.finding, "", located.match, alignment=aligned.record())
    request = Request(Settings(toolkit.model, samples=2, max_tokens=2, **settings), marks=marks)
    return TEXTS.elements(works, request, found, toolkit, silent)


def matched(a, b, toolkit, earlier=()):
    works = text_work(a, "a"), text_work(b, "b")
    return TEXTS.matched_parts(works, Marks(), [text_work(e) for e in earlier], toolkit, silent)


def claims(drafts):
    return {(one.claim, one.text) for draft in drafts for one in draft.statements}


def whole(text):
    return Excerpt(prepare(text_work(text)), Span(0, len(text)))


def span_of(text, words, label=""):
    return Span(text.index(words), text.index(words) + len(words), label)


@pytest.fixture(scope="module")
def story(example):
    return example("keepers-daughter")


@pytest.fixture(scope="module")
def retold(story, example, tiny):
    return elements(story, example("festival-programme"), tiny)


def test_a_retelling_has_its_renamed_character_its_changes_and_its_additions(retold):
    assert 6 <= len(retold) <= 10
    assert (retold[0].kind, retold[0].standing) == ("character", "altered")
    assert {
        ("only_a", "the name “Ansa”"),
        ("only_b", "the name “Polly”"),
        ("only_a", "the words “ninety-one steps”"),
        ("only_b", "the words “eighty-eight steps”"),
    } <= claims(retold)
    alone = {one.standing: one.parts for one in retold if one.parts.paired == "closest"}
    assert "inspector" in alone["only_a"].a.place.text and "only_b" in alone


def test_every_quotation_is_true_and_every_view_is_cut_again(retold, story, example):
    works = text_work(story, "a"), text_work(example("festival-programme"), "b")
    for draft in retold:
        for work, part in zip(works, (draft.parts.a, draft.parts.b), strict=True):
            assert TEXTS.cut(work, WorkMarks(), part.place).digest == part.view.digest
            assert part.place.text == work.text[part.place.span.start : part.place.span.end]
    flat = [" ".join(work.text.split()) for work in works]
    for claim, text in claims(retold):
        if text.count("“") == 1:
            held = [text.split("“")[1][:-1] in one for one in flat]
            assert held == [claim != "only_b", claim != "only_a"], text


def test_unrelated_texts_share_no_element(story, example, tiny):
    found = elements(story, example("last-watch"), tiny)
    assert {(one.standing, one.parts.paired) for one in found} == {
        ("only_a", "closest"),
        ("only_b", "closest"),
    }
    assert all(claim != "common" for claim, _ in claims(found))


def test_the_real_model_names_a_shared_thing_and_a_changed_one(toolkit):
    text = (
        "Every autumn afterwards {} was left on the landing stage, with no letter in it, "
        "addressed in tar to the girl who had kept the lamp turning through that long night."
    )
    a, b = text.format("a crate of oranges"), text.format("a barrel of oysters")
    (found,) = elements(a, b, toolkit)
    assert (found.standing, found.statements[0].facet) == ("altered", "idea")
    said = {(one.claim, one.text) for one in found.statements if not one.measured}
    assert ("only_b", "a barrel of oysters") in said
    assert not any(claim == "common" and "oyster" in text for claim, text in said)


def test_selected_passages_become_elements_with_their_counterparts(story, example, tiny):
    other = example("festival-programme")
    gift = span_of(story, "But every autumn afterwards a crate of oranges was left", "the gift")
    marks = Marks(
        WorkMarks(passages=(gift, span_of(story, "a goat and four hens", "animals"))),
        WorkMarks(passages=(span_of(other, "a few animals", "animals"), span_of(other, "dogs"))),
    )
    gift, animals, dogs = (one for one in elements(story, other, tiny, marks) if one.by_analyst)
    assert (gift.name, gift.standing) == ("the gift", "altered")
    assert "oysters" in gift.parts.b.place.text
    assert animals.parts.b.place.text == "a few animals" and dogs.standing == "only_b"
    with pytest.raises(ForensicsError, match="select the passage again"):
        elements(story, other, tiny, Marks(WorkMarks(passages=(Span(5, 10**6),))))


def test_prior_art_s_wording_is_no_element_and_no_matched_passage(story, example, tiny):
    other, hymn = example("festival-programme"), example("keepers-hymn")
    pairs = [one.parts for one in elements(story, other, tiny, earlier=[hymn])]
    pairs += matched(story, other, tiny, [hymn])
    assert not any("led astray" in view.text for pair in pairs for view in pair.views)


def test_a_focus_on_style_leaves_the_names_out(story, example, tiny):
    found = claims(elements(story, example("last-watch"), tiny, focus="style"))
    assert ("only_b", "words in the first person") in found
    assert not any("the name" in text for _, text in found)


def test_changing_the_names_changes_no_matched_view(story, example, tiny):
    other = example("festival-programme")
    renamed = other.replace("Polly Trewin", "Ansa").replace("Polly", "Ansa")
    renamed = renamed.replace("Tollwick", "Quarrendon")
    before, after = (
        [[view.text for view in pair.views] for pair in matched(story, one, tiny)]
        for one in (other, renamed)
    )
    assert before == after and len(before) == 3
    heroine = "At last {} ran down to the old harbour, and {}'s brother called to {} from the boat."
    views = (
        matched(story, heroine.format(name, name, name), tiny)[0].b.view.text
        for name in ("Ansa", "Ann Lee")
    )
    assert set(views) == {heroine.format(*["someone"] * 3)}


def test_a_control_gets_the_closest_passages_and_a_swap_the_same(story, example, tiny):
    other = example("last-watch")
    one, swapped = matched(story, other, tiny), matched(other, story, tiny)
    assert [pair.paired for pair in one] == ["closest"] * 3
    assert {(p.a.place, p.b.place) for p in one} == {(p.b.place, p.a.place) for p in swapped}


@pytest.mark.parametrize("other", ["?! …", "Ann Lee", "x" * 30_000, FRENCH], ids=len)
def test_every_pair_has_matched_parts_and_nothing_in_common_is_invented(other, story, tiny):
    assert matched(story[:600], other, tiny)
    assert all(one.standing.startswith("only") for one in elements(story[:600], other, tiny))


def test_nothing_is_in_one_text_alone_where_the_other_cannot_be_read(story, tiny):
    swahili = (
        "Baraza lilipiga kura Jumatatu kufunga bwawa la zamani la kuogelea kwa sababu matengenezo "
        "yangegharimu sana. Wahandisi walikuwa wamepata nyufa kubwa kwenye sakafu ya zege."
    )
    assert elements(story[:600], swahili, tiny) == []


def test_a_loose_retelling_is_said_to_add_nothing(story, example, tiny):
    a, b = prepare(text_work(story)), prepare(text_work(example("last-watch")))
    found = Containment("indeterminate", "", "events", share_of_a=0.2, share_of_b=0.8)
    sites = Sites(*passages_of(a, b, tiny), found).chosen(Marks())
    assert {site.standing for site in sites if site.kind == "passage"} == {"only_a"}


def test_an_earlier_text_s_closest_passage_is_found(story, example, toolkit):
    view = text_work("The sea will have its due, but not this night. Keep the light true.")
    (near, part), (far, _) = (
        TEXTS.closest(view, text_work(text), toolkit) for text in (story, example("last-watch"))
    )
    assert "not tonight" in part.place.text and near > far + 0.2


@pytest.mark.parametrize(
    ("phrase", "borne_out"),
    [
        ("the inspector", True),
        ("an inspector who asked for the log", True),
        ("a father asking for the log", False),
        ("a person who never learned her name", True),
        ("a person who learned her name", False),
        ("a father writing ninety-two lines", False),
        ("ninety-one lines", True),
    ],
)
def test_a_phrase_must_follow_one_sentence(phrase, borne_out):
    text = (
        "The inspector asked for the log. Her father was writing ninety-one lines. "
        "He never learned her name."
    )
    assert whole(text).bears_out(phrase) == borne_out


def test_changes_and_things_are_taken_from_the_words():
    a = whole("Each year a crate of oranges was left on the quay, and the old doctor ate it all.")
    b = whole("Each year a barrel of oysters was left on the quay, and the old doctor ate it all.")
    assert [text for text, *_ in changed_words(a, b)] == [
        "the words “crate of oranges”",
        "the words “barrel of oysters”",
    ]
    assert shared_things(a, b) == ["the quay"]


def test_places_months_and_surnames_are_no_characters():
    text = (
        "One day in May, Tom Reed sailed to see Ida in Lisbon. By then Tom was old, and Ida had "
        "lived in Lisbon since May. So Tom wept."
    )
    assert list(cast_of(prepare(text_work(text)))) == ["Tom", "Ida"]
