"""Whether a description may be cited for a work.

Fit alone is not enough, since rare words fit anything. So the model is also asked outright.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from forensics_app.analysis.descriptions.phrases import content_words, is_style, occurs_in
from forensics_app.analysis.descriptions.prompts import check_prompt
from forensics_app.models.prompt import Tick
from forensics_app.records.work import Work

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer

# Log-odds of yes over no. Between the bars the ladder says nothing.
SHOWN = {"image": 3.0, "text": 2.0}
STYLE_SHOWN = 5.0  # it says yes to nearly any medium that looks about right
STYLE_SHOWN_IN_FOCUS = 3.0
STYLE_LIKELY = 1.35  # enough to be worth striking as prior art, and never to be cited
# Looking for phrases on which the answers differ finds the model's mistakes too, so a difference
# must be clearer than a likeness. Of a text the answers are fainter, but its words bear on them.
DISTINCT = {"image": 4.0, "text": 2.0}
ABSENT = {"image": -3.0, "text": -1.0}
GAP = {"image": 9.0, "text": 3.0}


def ask_margins(
    questions: Sequence[tuple[Work, str]], describer: "Describer", tick: Tick
) -> list[float]:
    """The log-odds of yes over no, when the model is asked whether each work shows its phrase."""
    answers = [describer.tokens("", answer) for answer in ("Yes", "No")]
    asked = [(check_prompt(work, text), answers) for work, text in questions]
    return [float(yes - no) for yes, no in describer.score(asked, tick)]


class Checker:
    """Sides are 0 for A and 1 for B. A description must be asked about before it is judged."""

    def __init__(
        self,
        works: tuple[Work, Work],
        describer: "Describer",
        style_focus: bool,
        whole: tuple[Work, Work] | None = None,
    ) -> None:
        """`whole` holds the texts that `works` were selected from."""
        self.style_bar = STYLE_SHOWN_IN_FOCUS if style_focus else STYLE_SHOWN
        self._vocabularies = [content_words(work.text or "") for work in whole or works]
        self._works = works
        self._describer = describer
        self._margins: dict[tuple[str, int], float] = {}

    def ask(self, questions: Iterable[tuple[str, int]], tick: Tick) -> None:
        new = sorted(set(questions) - set(self._margins))
        asked = [(self._works[side], text) for text, side in new]
        self._margins.update(zip(new, ask_margins(asked, self._describer, tick), strict=True))

    def margins(self) -> dict[str, tuple[float, float]]:
        """Of each description that both works were asked about."""
        both = (text for text, side in self._margins if side and (text, 0) in self._margins)
        return {text: (self._margins[text, 0], self._margins[text, 1]) for text in both}

    def shows(self, text: str, side: int, atoms: Sequence[str] = ()) -> bool:
        """`atoms` are those of a list, which have each passed already."""
        work, margin = self._works[side], self._margins[text, side]
        if self._quotes(atoms or [text], side):
            return margin > ABSENT[work.kind]
        return margin > (self.style_bar if is_style(text) and not atoms else SHOWN[work.kind])

    def tells_apart(self, text: str, side: int, atoms: Sequence[str]) -> bool:
        """A clear yes for `side`, and for the other a clear no that nothing contradicts."""
        other, words = self._works[1 - side], content_words(text)
        granted = (
            content_words(asked)
            for (asked, asked_of), margin in self._margins.items()
            if asked_of != side and margin > 0
        )
        if any(words <= some for some in (self._vocabularies[1 - side], *granted)):
            return False
        yes, no = self._margins[text, side], self._margins[text, 1 - side]
        clear = yes > DISTINCT[self._works[side].kind] and yes - no > GAP[other.kind]
        return no < ABSENT[other.kind] and (clear or self._quotes(atoms, side))

    def _quotes(self, atoms: Sequence[str], side: int) -> bool:
        """Of a short text the model is sure of nothing, but its own words need no vouching."""
        return all(occurs_in(atom, self._works[side].text or "") for atom in atoms)
