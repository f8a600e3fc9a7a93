"""The last stage of a search for one work: the distance and the checked finding of the best."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from forensics_app.analysis.compare import with_distance
from forensics_app.analysis.distance import Pair as Works
from forensics_app.analysis.distance import measure_many
from forensics_app.analysis.medium import pairing_of, view
from forensics_app.analysis.method import method_for
from forensics_app.analysis.run import run_comparison
from forensics_app.analysis.search.locating import Locator
from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.sides import Pair
from forensics_app.analysis.search.stock import Piece, Stock, keep, recall
from forensics_app.models.cache import cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled
from forensics_app.records.measurement import Measurement
from forensics_app.records.progress import Progress
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work

_CPU_BATCH, _DEVICE_BATCH = 4, 64  # works; a kill loses at most one batch's descriptions
_BATCH_PIXELS = 200_000_000
_READERS = 2

_Loaded = tuple[Pair, Works, Works]  # with the whole works, and their views


class HitAnalysis:
    """Compares pairs of parts. The file of `searched` fails where its pair does."""

    def __init__(
        self, searched: Stock, locator: Locator, settings: Settings, toolkit: Toolkit
    ) -> None:
        self._searched, self._locator = searched, locator
        self._settings, self._toolkit = settings, toolkit
        self._viewed = lru_cache(2 * _READERS)(_with_view)  # the query's stays
        self.found: dict[Pair, Comparison] = {}

    def compare(self, pairs: Sequence[Pair], progress: Progress) -> None:
        """Each is cached as it is finished, which is what lets a search resume."""
        cache, secret = self._toolkit.cache, self._locator.secret
        for pair in pairs:
            if kept := recall(cache, self._key(pair), Comparison, secret(pair)):
                self.found[pair] = kept
        pace = Pace(progress, "Analysing the best works", len(pairs))
        pace.skip(len(self.found))
        for batch in self._batches([pair for pair in pairs if pair not in self.found], pace):
            device = self._toolkit.device
            measured = self._measure(batch, pace)
            for pair, works, views in batch:
                if pair in measured and (result := self._compare(pair, works, pace)):
                    self.found[pair] = with_distance(result, measured[pair], works, views)
                    if self._toolkit.device == device:  # or its numbers are those of two devices
                        keep(cache, self._key(pair), self.found[pair], secret(pair))
            pace.advance(len(batch))

    def distances(self, pairs: Sequence[Pair], progress: Progress) -> list[float]:
        pace, distances = Pace(progress, "Measuring the baseline", len(pairs)), []
        for batch in self._batches(pairs, pace):
            distances += [one.distance for one in self._measure(batch, pace).values()]
            pace.advance(len(batch))
        return distances

    def _batches(self, pairs: Sequence[Pair], pace: Pace) -> Iterator[list[_Loaded]]:
        most = _CPU_BATCH if self._toolkit.device == "cpu" else _DEVICE_BATCH
        with closing(read_ahead(self._load, pairs, _READERS, ahead=_CPU_BATCH)) as reads:
            while True:
                batch, pixels, taken = list[_Loaded](), 0, 0
                for pair, read in islice(reads, most):
                    taken += 1
                    try:
                        batch.append(read.result())
                    except Exception as fault:
                        self._fail(pair, fault)
                        pace.skip(1)
                        continue
                    pixels += batch[-1][1][pair.b.file.stock is self._searched].pixel_count
                    if pixels >= _BATCH_PIXELS:
                        break
                if not taken:
                    return
                if batch:
                    yield batch

    def _load(self, pair: Pair) -> _Loaded:
        (a, view_a), (b, view_b) = map(self._viewed, pair)
        return pair, (a, b), (view_a, view_b)

    def _measure(self, batch: Sequence[_Loaded], pace: Pace) -> dict[Pair, Measurement]:
        views = [views for _, _, views in batch]
        try:
            measured = measure_many(views, self._toolkit, self._settings, pace.within)
        except Cancelled:
            raise
        except Exception as fault:
            if len(batch) > 1:  # find the work that is at fault
                return {k: v for one in batch for k, v in self._measure([one], pace).items()}
            self._fail(batch[0][0], fault)
            return {}
        return {pair: one for (pair, _, _), one in zip(batch, measured, strict=True)}

    def _compare(self, pair: Pair, works: Works, pace: Pace) -> Comparison | None:
        request, earlier = (
            Request(self._settings, only="containment"),
            self._locator.references(pair),
        )

        def compared(references: References) -> Comparison:
            return run_comparison(*works, request, self._toolkit, pace.within, references)

        try:
            # Prior art that is not set aside is slow to read, and bears only on a match.
            result = compared(earlier if pairing_of(*works).sets_aside_prior_art else NO_REFERENCES)
            if earlier.prior_art and result.containment and result.containment.parts:
                result = compared(earlier)
        except Cancelled:
            raise
        except Exception as fault:
            self._fail(pair, fault)
            return None
        asked = replace(result.provenance, request=replace(request, only=None))
        return replace(result, provenance=asked, views=())  # or a search holds every picture

    def _fail(self, pair: Pair, fault: Exception) -> None:
        self._searched.fail(pair.of(self._searched).file, fault)

    def _key(self, pair: Pair) -> str:
        names = [(one.part.citation, one.part.sha256) for one in pair]
        asked = self._settings, self._toolkit.describer.traits.identity
        return cache_key("hit", self._locator.key(pair), names, asked, method_for(self._toolkit))


def _with_view(piece: Piece) -> tuple[Work, Work]:
    return (work := piece.load()), view(work)
