from types import SimpleNamespace

import pypdfium2
import pytest
from fontTools.ttLib import TTFont

from forensics_app.records.paths import shipped_folder
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.pdf import font_warning, typeset

ARABIC = "منارة الميناء"


def page_of(html):
    pdf, warnings = typeset(
        f"<style>@page {{ size: 300px 60px; margin: 0 }}</style>{html}", Assets()
    )
    if warnings:
        pytest.skip(warnings[0])
    return pypdfium2.PdfDocument(pdf)[0]


def in_text(words):
    return page_of(f'<div style="font: 24px sans-serif">{words}</div>')


def in_drawing(words):
    label = f'<text x="8" y="36" font-size="24" font-family="sans-serif">{words}</text>'
    return page_of(f'<svg width="280" height="40">{label}</svg>')


def letters(page):
    """Each with its width, from left to right."""
    text = page.get_textpage()
    boxes = ((text.get_charbox(n), text.get_text_range(n, 1)) for n in range(text.count_chars()))
    return [(one, round(box[2] - box[0], 1)) for box, one in sorted(boxes) if one.strip()]


@pytest.mark.parametrize("file", sorted(shipped_folder("templates").glob("fonts/*.ttf")))
def test_the_reports_own_fonts_have_latin_greek_and_cyrillic(file):
    with TTFont(file) as font:
        assert set(map(ord, "ŁódźİğệΦάροςΩМаякЇґ")) <= set(font.getBestCmap())


def test_arabic_is_joined_and_runs_from_the_right_in_a_drawing_as_in_text():
    shown = letters(in_text(ARABIC))
    assert shown[-1][0] == ARABIC[0]
    assert letters(in_drawing(ARABIC)) == shown


@pytest.mark.parametrize("words", ["灯塔", "灯台のひかり", "등대"])
@pytest.mark.parametrize("place", [in_text, in_drawing])
def test_chinese_japanese_and_korean_print(words, place):
    assert "".join(letter for letter, _ in letters(place(words))) == words


def test_a_character_that_no_font_has_is_named():
    _, warnings = typeset("<p>unassigned: \U000e0fff \U0003fff0</p>", Assets())
    assert len(warnings) == 1
    assert "U+3FFF0" in warnings[0]


def test_the_font_to_install_is_named_for_each_script():
    assert "install Noto Sans Arabic and Noto Sans CJK, and" in font_warning(list("منの灯등"))


def test_fonts_carry_no_clock_where_harfbuzz_cannot_subset_them(monkeypatch):
    def typeset_at(seconds):
        monkeypatch.setattr("fontTools.misc.timeTools.time", SimpleNamespace(time=lambda: seconds))
        assets = Assets()
        face = f"font-family: Own; src: url({assets.font('SourceCodePro-Regular.ttf')})"
        return typeset(f"<style>@font-face {{ {face} }}</style><p style='font: 9pt Own'>a", assets)

    monkeypatch.setattr("weasyprint.pdf.fonts.harfbuzz_subset", None)
    assert typeset_at(1e9) == typeset_at(2e9)
