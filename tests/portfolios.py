"""Small portfolios, and a hand-made search, for the tests of searching."""

import random
from dataclasses import replace

from forensics_app.records.request import Settings
from forensics_app.records.search import Hit, LeftOut, Member, Search, SearchRequest
from tests import builders
from tests.cases import result_for, text_file

_STOCK = """harbour lantern orchard pencil river saddle timber velvet window anchor basket candle
desert engine forest garden hammer island jacket kettle ladder meadow needle oyster pepper quarry
ribbon silver tunnel valley walnut barrel copper feather glacier helmet marble pillow rocket"""
_SMALL = "the and with their but had was of to in that his for not"


def tale(seed, sentences=8):
    """English enough for the models, and with no run of words in common with another."""
    stream, stock = random.Random(seed), _STOCK.split()
    pattern = "The {} and the {} {} were with their {} {}, but the {} had {} {}."
    return " ".join(pattern.format(*stream.sample(stock, 8)) for _ in range(sentences))


def yarn(seed, sentences=8):
    """As `tale`, but with no pattern that the alignment could find in another."""
    stream, stock = random.Random(seed), _STOCK.split()
    small = _SMALL.split()

    def sentence():
        pairs = (f"{stream.choice(small)} {word}" for word in stream.sample(stock, 8))
        return f"{' '.join(pairs).capitalize()}."

    return " ".join(sentence() for _ in range(sentences))


def text_portfolio(folder, count):
    return [text_file(folder / f"tale-{seed:02}.txt", yarn(seed)) for seed in range(count)]


def quick_settings(model):
    return Settings(model=str(model), samples=3, max_tokens=4)


def made_search(query, hits, left_out=()):
    """`query` and each hit are a member with its work. The first hit is a match."""
    ranked = []
    for member, work in hits:
        result = result_for(work, query[1])
        if ranked:
            result = replace(result, containment=builders.comparison(finding="none").containment)
        ranked.append(Hit(member, result, 3 if ranked else 120))
    return Search(query[0], "Catalogue", SearchRequest(), tuple(ranked), tuple(left_out))


def stored_search(case, query_id, hit_ids, screened_out_ids=()):
    from forensics_app.jobs.load import load_work

    def member(work_id):
        entry = case.works.get(work_id)
        return Member(entry.name, "", entry.sha256, entry.kind, entry.label, work_id)

    query, *hits = ((member(id), load_work(case, id)) for id in (query_id, *hit_ids))
    left_out = [LeftOut(member(id), "screened_out") for id in screened_out_ids]
    return case.searches.add(made_search(query, hits, left_out))
