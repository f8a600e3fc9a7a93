"""The second stage: the distance and the containment of each work that the screen passes on."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from forensics_app.analysis.compare import with_distance
from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.analysis.identity import method_identity
from forensics_app.analysis.medium import medium_of, view
from forensics_app.analysis.method import current_method
from forensics_app.analysis.run import run_comparison
from forensics_app.analysis.search.index import Content, Screened
from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.portfolio import Portfolio, failure
from forensics_app.analysis.search.prior_art import PriorArt
from forensics_app.models.cache import cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.errors import Cancelled
from forensics_app.records.measurement import Measurement
from forensics_app.records.progress import Progress
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.search import LeftOut, SearchRequest
from forensics_app.records.work import Work

_CPU_BATCH, _DEVICE_BATCH = 4, 64  # works; a kill loses at most one batch's descriptions
_BATCH_PIXELS = 200_000_000
_READERS = 2

_Loaded = tuple[Screened, Work, Work]  # with the whole work, and its view


class HitAnalysis:
    """Compares works with one query. A work that is at fault goes into `failures`."""

    def __init__(
        self,
        query: Work,
        portfolio: Portfolio,
        request: SearchRequest,
        toolkit: Toolkit,
        prior_art: PriorArt,
    ) -> None:
        self._query, self._query_view = query, view(query)
        self._portfolio, self._request, self._toolkit = portfolio, request, toolkit
        self._content, self._prior_art = Content.of(query), prior_art
        self._medium, self._method = medium_of(query.kind), current_method()
        self.failures: dict[Screened, LeftOut] = {}
        self.found: dict[Screened, Comparison] = {}

    def comparisons(
        self, works: Sequence[Screened], progress: Progress
    ) -> dict[Screened, Comparison]:
        """Each is cached as it is finished, which is what lets a search resume."""
        found = self.found = {work: kept for work in works if (kept := self._recall(work))}
        pace = Pace(progress, "Analysing the best works", len(works))
        pace.skip(len(found))
        for batch in self._batches([work for work in works if work not in found], pace):
            device = self._toolkit.device
            measured = self._measure(batch, pace)
            for work, whole, its_view in batch:
                if work in measured and (result := self._compare(work, whole, pace)):
                    pairs = self._pair(self._query, whole), self._pair(self._query_view, its_view)
                    found[work] = with_distance(result, measured[work], *pairs)
                    if self._toolkit.device == device:  # or its numbers are those of two devices
                        self._keep(work, found[work])
            pace.advance(len(batch))
        return found

    def distances(self, works: Sequence[Screened], progress: Progress) -> list[float]:
        pace, distances = Pace(progress, "Measuring the baseline", len(works)), []
        for batch in self._batches(works, pace):
            distances += [one.distance for one in self._measure(batch, pace).values()]
            pace.advance(len(batch))
        return distances

    def _batches(self, works: Sequence[Screened], pace: Pace) -> Iterator[list[_Loaded]]:
        most = _CPU_BATCH if self._toolkit.device == "cpu" else _DEVICE_BATCH
        with closing(read_ahead(self._load, works, _READERS, ahead=_CPU_BATCH)) as reads:
            while True:
                batch, pixels, taken = list[_Loaded](), 0, 0
                for work, read in islice(reads, most):
                    taken += 1
                    try:
                        batch.append(read.result())
                    except Exception as fault:
                        self.failures[work] = failure(work.member, fault)
                        pace.skip(1)
                        continue
                    pixels += batch[-1][1].pixel_count
                    if pixels >= _BATCH_PIXELS:
                        break
                if not taken:
                    return
                if batch:
                    yield batch

    def _load(self, work: Screened) -> _Loaded:
        whole = self._portfolio.load(work.member)
        return work, whole, view(whole)

    def _measure(self, batch: Sequence[_Loaded], pace: Pace) -> dict[Screened, Measurement]:
        pairs = [self._pair(self._query_view, its_view) for _, _, its_view in batch]
        try:
            measured = measure_many(pairs, self._toolkit, self._request.settings, pace.within)
        except Cancelled:
            raise
        except Exception as fault:
            if len(batch) > 1:  # find the work that is at fault
                return {k: v for one in batch for k, v in self._measure([one], pace).items()}
            self.failures[batch[0][0]] = failure(batch[0][0].member, fault)
            return {}
        return {work: one for (work, _, _), one in zip(batch, measured, strict=True)}

    def _compare(self, work: Screened, whole: Work, pace: Pace) -> Comparison | None:
        request = Request(self._request.settings, only="containment")
        a, b = self._pair(self._query, whole)
        earlier = self._prior_art.against(work.member)

        def compared(references: References) -> Comparison:
            return run_comparison(a, b, request, self._toolkit, pace.within, references)

        try:
            # Prior art that is not set aside is slow to read, and bears only on a match.
            result = compared(earlier if self._medium.sets_aside_prior_art else NO_REFERENCES)
            if earlier.prior_art and result.containment and result.containment.parts:
                result = compared(earlier)
        except Cancelled:
            raise
        except Exception as fault:
            self.failures[work] = failure(work.member, fault)
            return None
        asked = replace(result.provenance, request=replace(request, only=None))
        return replace(result, provenance=asked, views=())  # or a search holds every picture

    def _pair(self, query: Work, other: Work) -> Pair:
        return (query, other) if self._request.query_role == "claimant" else (other, query)

    def _recall(self, work: Screened) -> Comparison | None:
        kept = self._toolkit.cache.get(self._key(work), self._secret(work))
        return from_plain(Comparison, json.loads(kept["json"].tobytes())) if kept else None

    def _keep(self, work: Screened, result: Comparison) -> None:
        stored = np.frombuffer(json.dumps(to_plain(result)).encode(), "u1")
        self._toolkit.cache.put(self._key(work), {"json": stored}, self._secret(work))

    def _secret(self, work: Screened) -> bytes:
        """A result quotes and names works, so only someone who has them all may read it."""
        return self._content.secret + work.content.secret + self._prior_art.secret

    def _key(self, work: Screened) -> str:
        query, member, request = self._query, work.member, self._request
        names = query.name, query.sha256, member.name, member.sha256
        pages = self._content.pages, work.content.pages
        pair = self._prior_art.against(member)
        earlier = [(w.ref, w.date, w.admitted, w.work_id in pair.pair_ids) for w in pair.works()]
        encoder = self._toolkit.identity(self._medium.encoder)
        models = self._toolkit.describer.traits.identity, encoder
        asked = request.query_role, request.settings, earlier, pair.claimant_date
        return cache_key("hit", names, pages, asked, models, self._method, method_identity())
