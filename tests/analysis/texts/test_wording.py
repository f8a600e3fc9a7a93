import textwrap

import pytest

from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.links import share
from forensics_app.analysis.texts.wording import find_wording
from forensics_app.records.regions import Span, WorkMarks
from forensics_app.records.work import text_work

LETTER = (
    "When the ferry failed, old Tobias told Wenna that Harl had rowed to Skerry with Maud's "
    "lantern. “You’ll never catch him,” said Tobias, “for the well-known channel shifts nightly, "
    "and the marker buoys have all drifted.” So Wenna followed Harl along the shingle until dawn."
)
CHINESE = (
    "那天夜里灯塔的机器坏了，小女孩独自爬上九十一级台阶，用肩膀推着沉重的透镜一圈一圈地转到天亮。"
)
JAPANESE = (
    "その夜、灯台の機械がこわれたので、少女はひとりで階段をのぼり、朝まで重いレンズを回しつづけた。"
)
THAI = "คืนนั้นเครื่องจักรของประภาคารเสียเด็กหญิงจึงปีนบันไดขึ้นไปคนเดียวและผลักเลนส์ที่หนักให้หมุนจนถึงเช้า"
RUSSIAN = "В ту ночь механизм маяка сломался, и девочка одна до самого утра вращала тяжёлую линзу."


def wording(a, b):
    a, b = (text if hasattr(text, "words") else prepare(text_work(text)) for text in (a, b))
    matches = find_wording(a, b).matches
    return matches.cited(a, b), share(a, matches.covered_a), share(b, matches.covered_b)


def marked(passage):
    return [piece for piece, shared in passage.pieces() if shared]


def renamed(text):
    for old, new in {"Tobias": "Ng", "Wenna": "Jo", "Harl": "Piet", "Skerry": "Ys"}.items():
        text = text.replace(old, new)
    return text.replace("Maud", "Ada")


def hyphenated(text):
    return " ".join(f"{w[:3]}-\n{w[3:]}" if w.isalpha() and w[5:] else w for w in text.split())


DISGUISES = {
    "changed names": renamed,
    "capitals": str.upper,
    "small letters": str.lower,
    "quotation marks": lambda text: text.translate(str.maketrans("“”’'", "«»'’")),
    "hyphens at line ends": hyphenated,
    "soft hyphens": lambda text: hyphenated(text).replace("-\n", "\u00ad\n"),
    "rewrapping": lambda text: textwrap.fill(text, 20),
    "Cyrillic look-alikes": lambda text: text.translate(str.maketrans("aeopcyTHM", "аеорсуТНМ")),
    "Greek look-alikes": lambda text: text.translate(str.maketrans("ovuiTHY", "ονυιΤΗΥ")),
    "digits and capital I": lambda text: text.replace("ll", "II").replace("ow", "0w"),
    "full-width letters": lambda text: "".join(
        chr(ord(c) + 0xFEE0) if c.isascii() and c.isalpha() else c for c in text
    ),
    "accents": lambda text: text.replace("e", "e\u0301").replace("a", "à"),
    "ligatures": lambda text: text.replace("ft", "f\u200dt").replace("ff", "ﬀ"),
    "zero-width characters": "\u200b".join,
    "all at once": lambda text: "\u2060".join(hyphenated(renamed(text)).upper().replace("E", "Е")),
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_a_disguise_does_not_hide_a_match(disguise):
    _, share_of_a, share_of_b = wording(LETTER, disguise(LETTER))
    assert share_of_a == share_of_b == 1


@pytest.mark.parametrize("name", ["zero-width characters", "Cyrillic look-alikes", "soft hyphens"])
def test_the_models_read_through_a_disguise_too(name):
    plain, disguised = (prepare(text_work(text)) for text in (LETTER, DISGUISES[name](LETTER)))
    assert disguised.language.english
    assert disguised.reading(0, len(disguised.words)) == plain.reading(0, len(plain.words))


def test_changed_names_are_inside_the_match_but_are_not_marked_as_shared():
    (pair,), _, _ = wording(LETTER, renamed(LETTER))
    assert marked(pair.b)[:3] == ["When the ferry failed, old", "told", "that"]


@pytest.mark.parametrize("line", [CHINESE, JAPANESE, THAI, RUSSIAN])
def test_wording_is_found_in_other_scripts_with_or_without_spaces(line):
    (pair,), share_of_a, share_of_b = wording(line, f"{line[::-1]}\n{line.upper()}")
    assert share_of_a == 1 and 0.4 < share_of_b < 0.6
    assert pair.b.citation == "line 2"


def test_a_few_shared_characters_are_no_match():
    assert wording(CHINESE, "那天夜里下了很大的雨，我们都没有出门，一直聊到天亮。")[0] == []


def test_a_stock_phrase_or_shared_names_are_no_match():
    a = "It was at the end of the day that they sent for Ida Marsh and Tom Reed of Long Acre."
    b = "Nobody, not even Ida Marsh and Tom Reed of Long Acre, was dry at the end of the day."
    assert wording(a, b)[0] == []


def test_one_line_is_found_among_thousands_of_words_and_cited(filler):
    line = "The sea will have what it is due, but not tonight and not this way."
    a, b = filler(100, 1), filler(40, 2)
    a[70:70], b[3:3] = ["CHAPTER IX", line], [line]
    (pair,), _, _ = wording("\n\n".join(a), "\n\n".join(b))
    assert (pair.a.citation, pair.a.section, pair.b.citation) == (
        "line 143",
        "CHAPTER IX",
        "line 7",
    )
    assert pair.a.text == pair.b.text == line


def test_a_long_copy_is_shown_as_short_pairs_that_leave_nothing_out(filler):
    text = "\n\n".join(filler(30, 3))
    pairs, _, _ = wording(text, text)
    assert [pair.id for pair in pairs] == [f"W{n + 1}" for n in range(len(pairs))]
    assert max(len(pair.a.text.split()) for pair in pairs) <= 130
    assert " ".join(pair.a.text for pair in pairs).split() == text.split()


def test_an_excluded_passage_is_in_no_pair_and_no_share(filler):
    first, second, third = filler(3, 4)
    text = f"{first} {second} {third}"
    marks = WorkMarks(excluded=(Span(len(first), len(first) + len(second) + 1),))
    pairs, share_of_a, share_of_b = wording(prepare(text_work(text), marks), f"{first} {third}")
    assert [pair.a.text for pair in pairs] == [first, third]
    assert share_of_a == share_of_b == 1


def test_wording_in_the_prior_art_is_set_aside_under_its_source(filler):
    hymn, own_a, own_b = filler(3, 5)
    earlier = [prepare(text_work(hymn, "hymn")), prepare(text_work(hymn, "reprint"))]
    a, b = (prepare(text_work(f"{own}\n\n{hymn}"), None, earlier) for own in (own_a, own_b))
    assert wording(a, b)[0] == []
    assert [(aside.reason, aside.source) for aside in a.asides] == [("prior_art", "hymn")]
    assert a.words.count == 60
