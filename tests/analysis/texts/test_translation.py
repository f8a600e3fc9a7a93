import pytest

from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.locate import locate
from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL
from forensics_app.records.work import text_work

pytestmark = pytest.mark.model

ENGLISH = (
    "The council voted on Monday to close the old swimming pool because repairs would cost too "
    "much. Engineers had found deep cracks in the concrete floor during the winter. Many parents "
    "complained that their children would have nowhere to learn to swim. The mayor promised that "
    "a new pool would be built within five years."
)
FRENCH = (
    "Le conseil a voté lundi la fermeture de la vieille piscine, car les réparations coûteraient "
    "trop cher. Des ingénieurs avaient trouvé de profondes fissures dans le sol en béton pendant "
    "l'hiver. De nombreux parents se sont plaints que leurs enfants n'auraient nulle part où "
    "apprendre à nager. Le maire a promis qu'une nouvelle piscine serait construite d'ici cinq ans."
)
FRENCH_AGAIN = (
    "Lundi, les élus municipaux ont décidé de fermer l'ancienne piscine, dont la remise en état "
    "serait trop onéreuse. Cet hiver, le fond bétonné s'était révélé largement fissuré lors d'une "
    "visite d'ingénieurs. Beaucoup de familles déplorent que les petits ne puissent plus prendre "
    "de cours de natation. Un bassin neuf verra le jour dans les cinq années, assure le maire."
)
CHINESE = (
    "市议会周一投票决定关闭旧游泳池，因为维修费用太高。工程师们在冬天发现混凝土地板上有很深的裂缝。"
    "许多家长抱怨说，他们的孩子将没有地方学习游泳。市长承诺将在五年之内建成一座新的游泳池。"
)
SAME_EVENT = (
    "Nach neunzig Jahren ist Schluss: Das alte Schwimmbad der Stadt wird im Sommer geschlossen. "
    "Der Schwimmverein sammelt bereits Unterschriften und will vor dem Rathaus demonstrieren. "
    "Der Bürgermeister versprach, dass innerhalb von fünf Jahren ein neues Bad gebaut werde. "
    "Die Opposition hält das für ein leeres Versprechen, denn die Kassen der Stadt sind leer."
)
SWAHILI = (
    "Baraza lilipiga kura Jumatatu kufunga bwawa la zamani la kuogelea kwa sababu matengenezo "
    "yangegharimu sana. Wahandisi walikuwa wamepata nyufa kubwa kwenye sakafu ya zege wakati wa "
    "baridi. Wazazi wengi walilalamika kwamba watoto wao hawangekuwa na mahali pa kujifunza."
)


def aligned(a, b, toolkit):
    return align(prepare(text_work(a)), prepare(text_work(b)), toolkit)


@pytest.mark.parametrize(("a", "b"), [(ENGLISH, FRENCH), (CHINESE, ENGLISH), (FRENCH, CHINESE)])
def test_a_translation_is_the_same_work(a, b, toolkit):
    found = locate(aligned(a, b, toolkit))
    assert (found.finding, found.match) == ("same", "translation")


def test_translated_passages_stand_side_by_side_within_a_longer_text(example, toolkit):
    found = aligned(FRENCH, f"{example('last-watch')}\n\n{ENGLISH}", toolkit)
    assert (locate(found).finding, locate(found).match) == ("a_in_b", "translation")
    pairs = found.record().pairs
    assert [pair.id for pair in pairs] == ["T1", "T2", "T3", "T4"]
    assert pairs[1].a.text.startswith("Des ingénieurs") and pairs[1].b.text.startswith("Engineers")


def test_another_report_of_the_event_is_no_translation(toolkit):
    assert locate(aligned(ENGLISH, SAME_EVENT, toolkit)).match is None


def test_within_one_language_it_is_paraphrase(toolkit):
    assert locate(aligned(FRENCH, FRENCH_AGAIN, toolkit)).match == "paraphrase"


@pytest.mark.parametrize("other", [ENGLISH, FRENCH, " ".join(SWAHILI.split()[::-1])])
def test_a_language_that_is_not_covered_is_indeterminate(other, toolkit):
    found = locate(aligned(other, SWAHILI, toolkit))
    assert found.finding == "indeterminate" and "do not cover" in found.clause


@pytest.mark.parametrize(("b", "model"), [(ENGLISH, SENTENCE_MODEL), (FRENCH, MULTILINGUAL_MODEL)])
def test_one_sentence_model_is_used_and_recorded(b, model, toolkit):
    with toolkit.recording() as used:
        assert aligned(ENGLISH, b, toolkit).record().encoder == model
    assert used == {model}
