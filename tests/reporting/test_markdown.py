import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lxml import etree

from forensics_app.reporting import figures
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.markdown import to_html
from forensics_app.reporting.pdf import typeset
from forensics_app.reporting.templating import render
from tests.reporting.reading import Report, squeezed

TAGS = {"div", "p", "br", "hr", "ul", "ol", "li", "blockquote", "em", "strong", "code"}
MARKS = [
    *("\n", "\n\n", " ", "    ", "# ", "### ", "###### ", "> ", "- ", "1. ", "7) ", "---", "==="),
    *("*", "**", "_", "`", "```", "\\", "|", "|-|", "[", "]", "](", ")", "]: ", "![", "&", ";"),
    *("<", ">", "</", '="', "<!--", "{{", "}}", "{%", "%}", "$", "://", "\0", "\r", "\u202e"),
]
WORDS = ["script", "img", "http", "amp", "Маяк", "منارة", "灯台"]
typed = st.lists(st.sampled_from(MARKS + WORDS), max_size=40).map("".join)


def parsed(text, level=3):
    return etree.fromstring(
        f"<div>{to_html(text, level)}</div>".replace("<br>", "<br/>").replace("<hr>", "<hr/>")
    )


def shown(text):
    return "".join(parsed(text).itertext()).strip()


def test_the_simple_forms_are_set():
    root = parsed("# View\n\nA *fair*, **firm** `view`.\n\n- one\n- two\n\n3. three\n\n> said")
    tags = "div h3 p em strong code ul li li ol li blockquote p"
    assert [element.tag for element in root.iter()] == tags.split()
    assert root.find("ol/li").get("style") == "list-style-type: '3. '"


@pytest.mark.parametrize(
    "text",
    [
        '<img src="a_b_ *c*.png"> <script>x</script> <!-- y -->',
        "{{ a*b*c }} {% if __x__ %} {# *no* #}",
        "$a*b*c$ and $x_1 + _y_$ cost $5",
        "![alt](file:///picture.png) [words](http://example.org) <http://example.org>",
        "[1]: page 12",
        "&amp; &#65; C:\\works\\a_b_c.png",
        "A plank of 2*6*8 in, or 2 * 6 * 8, or 2**6**8, or (a+b)*c*(d+e)",
        r"D:\scans\_old\*.tif and \\server\share\#1\ and \*",
        "scan_*.tif, copy_*.tif, *.png, *draft*.doc, __init__.py and _x_",
        "2020 WL 123, at *3, *5-*6; at *7, it got 5*",
        "f**k and s**t, ``so'' and `so' or `so'",
        *("> 50% of it", ">= 3", ">.5", "> $5", "> -2", ">", "- 5 degrees", "+ 3 more", "-"),
        *("# of copies: 4", "# 3 is alike", "#", "* Not to scale", "* * *", "___", "***"),
        *("007. Bond", "1999.", "0. none"),
    ],
)
def test_everything_else_prints_as_typed(text):
    assert shown(text) == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("(*Moby-Dick*’s end)", "<p>(<em>Moby-Dick</em>’s end)</p>"),
        ("*1984*, ***so***.", "<p><em>1984</em>, <strong><em>so</em></strong>.</p>"),
        ("**In *Emma* too**", "<p><strong>In <em>Emma</em> too</strong></p>"),
        ("**In *Emma***", "<p><strong>In <em>Emma</em></strong></p>"),
        ("**Finding:** `a*b*c`", "<p><strong>Finding:</strong> <code>a*b*c</code></p>"),
        ("* a\n* > 5%", "<ul><li>a</li><li>&gt; 5%</li></ul>"),
        ("- 5 cm\n- 6 cm", "<ul><li>5 cm</li><li>6 cm</li></ul>"),
        ("> A\n>\n> B", "<blockquote><p>A</p><p>B</p></blockquote>"),
        ("> 5%\n> 6%", "<p>&gt; 5%<br>&gt; 6%</p>"),
        ("## *Key* of C #", '<h3 style="bookmark-level: none"><em>Key</em> of C #</h3>'),
    ],
)
def test_what_is_plainly_markup_is_set_and_no_more(text, html):
    assert str(to_html(text)).replace("\n", "") == html


def with_numbers(text):
    """The printed characters, with those of the lists' numbers and without white space."""
    root = parsed(text)
    for item in root.iterfind(".//ol/li"):
        item.text = item.get("style").split("'")[1] + (item.text or "")
    return "".join("".join(root.itertext()).split())


@seed(1)
@settings(max_examples=300)
@given(st.lists(st.sampled_from([*MARKS[:-3], *WORDS, "3", "9. ", "50%", "+ "])).map("".join))
def test_a_character_is_dropped_only_as_the_mark_of_something_that_is_set(text):
    root, printed, wanted = parsed(text), with_numbers(text), "".join(text.split())
    rest = iter(wanted)
    assert all(character in rest for character in printed)
    lost = Counter(wanted) - Counter(printed)
    count = lambda path: len(root.xpath(path))  # noqa: E731
    assert set(lost) <= set("*-`#>")
    assert lost["`"] == 2 * count("//code")
    marks = 2 * count("//em") + 4 * count("//strong") + count("//ul/li") + 3 * count("//hr")
    assert lost["*"] + lost["-"] == marks
    assert bool(lost["#"]) == bool(count("//h3"))
    assert bool(lost[">"]) == bool(count("//blockquote"))


@seed(2)
@given(st.lists(st.from_regex(r"[a-c1-3]([*_\\`#>+-]{1,3}[a-c1-3])+", fullmatch=True), max_size=6))
def test_signs_inside_words_are_never_markup(words):
    assert shown(" ".join(words)) == " ".join(words)


@seed(3)
@given(st.lists(st.tuples(st.integers(0, 3000), st.sampled_from(".)")), max_size=6))
def test_each_item_keeps_the_number_that_was_typed(items):
    text = "\n".join(f"{number}{mark} item" for number, mark in items)
    assert with_numbers(text) == "".join(text.split())


def test_the_pdf_prints_each_items_own_number(tmp_path):
    text = "4. fourth\n\n8. eighth\n\n2) second\n\n> 20% of 2*6*8"
    rules = render("styles/analyst.css", None, figures=figures)
    html = f'<style>{rules}</style><div class="opinion">{to_html(text)}</div>'
    (tmp_path / "a.pdf").write_bytes(typeset(html, Assets())[0])
    assert squeezed(Report(tmp_path / "a.pdf").pages[0]) == squeezed(text)


def test_sums_of_money_do_not_stop_emphasis():
    assert parsed("From $5 to *about* US$9").findtext("p/em") == "about"


def test_nothing_is_lost_however_deeply_it_is_nested():
    assert "deep" in shown("> " * 60 + "deep")


@given(typed | st.text())
def test_only_plain_tags_come_out_and_none_can_fetch(text):
    for element in parsed(text).iter():
        assert element.tag in TAGS | {"h3", "h4", "h5", "h6"}
        for name, value in element.items():
            assert name == "style"
            assert re.fullmatch(r"bookmark-level: none|list-style-type: '\d+[.)] '", value)


@given(typed)
def test_every_letter_is_kept_in_order(text):
    assert list(filter(str.isalpha, shown(text))) == list(filter(str.isalpha, text))


@given(st.lists(st.integers(1, 6), min_size=1, max_size=8), st.integers(2, 5))
def test_headings_start_at_the_given_level_and_skip_none(depths, level):
    root = parsed("\n".join("#" * depth + " title" for depth in depths), level)
    levels = [int(heading.tag[1]) for heading in root]
    assert levels[0] == min(levels) == level
    assert all(later <= earlier + 1 for earlier, later in pairwise(levels))
