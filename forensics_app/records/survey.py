"""What was searched of two files before one part of each was compared."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OtherMatch:
    """Two further parts that the locator or the alignment matches firmly."""

    a: str  # each is a citation, such as "catalogue.zip › spring.pdf, page 4"
    b: str
    page_a: int | None
    page_b: int | None
    match: str


@dataclass(frozen=True)
class Survey:
    parts_a: int = 1  # pages, frames and pictures, or else texts, that it was chosen among
    parts_b: int = 1
    elsewhere: tuple[OtherMatch, ...] = ()
    unsearched: tuple[str, ...] = ()  # a sentence for each thing in which a match may yet lie
