"""The analyst's own words, from a file or from another case."""

from dataclasses import replace
from pathlib import Path

from forensics_app.intake.faults import Refusal, load_bytes
from forensics_app.intake.reading import decode, unify_line_ends
from forensics_app.records.errors import ForensicsError
from forensics_app.records.review import Profile
from forensics_app.store.case import Case

_MOST_BYTES = 1024**2
_DOCUMENTS = (b"PK\x03\x04", b"%PDF", b"{\\rtf")


def read_words(path: Path) -> str:
    """Plain text or Markdown, in any usual encoding, with its marks left as they are."""
    data = load_bytes(path)
    if len(data) <= _MOST_BYTES and not data.startswith(_DOCUMENTS):
        try:
            return unify_line_ends(decode(data, None, [])).strip()
        except Refusal:
            pass
    raise ForensicsError(f"{path} is not plain text of up to 1 MB; save it as .txt or .md.")


def copy_profile(case: Case, source: Path) -> Profile:
    """Takes who the analyst is from another case. What concerns that matter alone stays there:
    its instructions, its range of opinion and its pay."""
    with Case.open(source, write=False) as other:
        theirs, name = other.review.profile(), other.matter.get().analyst
    if theirs == Profile():
        raise ForensicsError(f"{source} holds no profile; choose a case in which you wrote one.")
    with case.transaction():
        own = case.review.profile()
        copied = replace(
            theirs,
            instructions=own.instructions,
            range_of_opinion=own.range_of_opinion,
            pay=own.pay,
        )
        case.review.save_profile(copied)
        case.matter.edit(analyst=case.matter.get().analyst or name)
    return copied
