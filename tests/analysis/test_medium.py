import subprocess
import sys

from forensics_app.analysis.medium import medium_of, pairing_of, view
from forensics_app.records.progress import silent
from forensics_app.records.regions import Box, Span, WorkMarks
from forensics_app.records.request import Request
from tests import builders


def test_each_medium_applies_its_own_marks():
    picture, text = builders.lighthouse(), builders.story()
    assert view(picture) is picture and view(text) is text
    assert view(picture, WorkMarks(region=Box(0, 0, 0.5, 0.25))).extent == "240 × 90 pixels"
    first_line = Span(0, text.text.index("\n"))
    assert view(text, WorkMarks(excluded=(first_line,))).text.startswith("She trimmed")


def test_a_mixed_pair_is_asked_what_it_is_about_and_has_no_containment():
    for works in (builders.lighthouse(), builders.story()), (builders.story(), builders.poster()):
        pairing = pairing_of(*works)
        assert pairing.prompts == medium_of("text").prompts
        assert pairing.containment(works, Request(), (), None, silent).finding == "not_applicable"


def test_a_comparison_needs_no_library_that_reads_files():
    script = (
        "import sys; from forensics_app.analysis import compare, medium;"
        "medium.medium_of('image'), medium.medium_of('text');"
        "print([name for name in sys.modules if name.startswith('forensics_app.intake')])"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == "[]"
