from hypothesis import given
from hypothesis import strategies as st

from forensics_app.models.packing import Line, packs

SEQUENCES = st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=7).map(tuple), max_size=12)


@given(SEQUENCES, st.integers(1, 30), st.randoms())
def test_each_token_is_predicted_from_its_own_beginning_alone(sequences, most, random):
    lines = [Line(s, random.randrange(1, len(s)), n) for n, s in enumerate(sequences)]
    seen = []
    for pack in packs(lines, most):
        assert len(pack.tokens) <= max(most, 6)
        for node, target, number in zip(pack.predictors, pack.targets, pack.numbers, strict=True):
            visible = [j for j in range(node + 1) if node < pack.ends[j]]
            assert [pack.depths[j] for j in visible] == list(range(len(visible)))
            seen.append((number, (*(pack.tokens[j] for j in visible), target)))
    assert sorted(seen) == [
        (line.number, line.tokens[: end + 1])
        for line in lines
        for end in range(line.given, len(line.tokens))
    ]


@given(SEQUENCES)
def test_a_common_beginning_is_laid_out_once(sequences):
    laid = sum(len(p.tokens) for p in packs([Line(s, 1, 0) for s in sequences], 1000))
    assert laid == len({s[:end] for s in sequences for end in range(1, len(s))})
