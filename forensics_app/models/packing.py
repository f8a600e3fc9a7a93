"""Lays token sequences out as a tree, so that common beginnings are computed once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from forensics_app.models.prompt import Tokens


@dataclass(frozen=True)
class Line:
    """A sequence of which all but the first `given` tokens are scored. `given` is 1 or more."""

    tokens: Tokens
    given: int
    number: int  # where its score goes


@dataclass
class Pack:
    """A tree's nodes in depth-first order. Node j is seen by the nodes from j up to `ends[j]`."""

    tokens: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    # One entry for each scored token: the node that predicts it, itself, and its line's number.
    predictors: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


def packs(lines: Sequence[Line], most_nodes: int) -> Iterator[Pack]:
    """Attention grows with the square of a pack, so a pack passes `most_nodes` only where one
    line does."""
    pack, path = Pack(), list[int]()
    for line in sorted(lines, key=lambda line: line.tokens):
        fed = line.tokens[:-1]  # nothing follows the last token, so it is never run
        shared = 0
        while shared < min(len(path), len(fed)) and pack.tokens[path[shared]] == fed[shared]:
            shared += 1
        if pack.tokens and len(pack.tokens) + len(fed) - shared > most_nodes:
            yield pack
            pack, path, shared = Pack(), [], 0
        if shared < len(fed):
            first = len(pack.tokens)
            pack.tokens += fed[shared:]
            pack.depths += range(shared, len(fed))
            pack.ends += [0] * (len(fed) - shared)
            path[shared:] = range(first, len(pack.tokens))
            for node in path:
                pack.ends[node] = len(pack.tokens)
        pack.predictors += path[line.given - 1 : len(fed)]
        pack.targets += line.tokens[line.given :]
        pack.numbers += [line.number] * (len(line.tokens) - line.given)
    if pack.tokens:
        yield pack
