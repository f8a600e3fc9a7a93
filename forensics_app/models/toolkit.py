"""The models of one process. Each is loaded, and torch imported, on first use."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from forensics_app.models.cache import ResultCache, shared_cache
from forensics_app.models.hub import (
    DETECTOR_MODEL,
    PATCH_MODEL,
    Fingerprint,
    fingerprint,
    model_folder,
)
from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import DEFAULT_MODEL

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer
    from forensics_app.models.detector import Detector
    from forensics_app.models.device import Placement
    from forensics_app.models.encoders import PatchEncoder, SentenceEncoder


class Toolkit:
    def __init__(self, model: str = DEFAULT_MODEL, device: str = "auto") -> None:
        self.model = model
        self.asked_device = device
        self._fingerprints: dict[str, Fingerprint] = {}
        self._recordings: list[set[str]] = []

    @cached_property
    def placement(self) -> "Placement":
        from forensics_app.models.device import Placement

        return Placement(self.asked_device)

    @property
    def device(self) -> str:
        return self.placement.device

    @property
    def device_name(self) -> str:
        from forensics_app.models.device import describe_device

        return describe_device(self.device)

    @property
    def fallback(self) -> str:
        """A sentence on why "auto" has left the GPU for the CPU. Empty unless it has."""
        return self.placement.fallback

    @cached_property
    def cache(self) -> ResultCache:
        return shared_cache()

    @cached_property
    def describer(self) -> "Describer":
        from forensics_app.models.loading import load_describer

        placement = self.placement  # a wrong device must not wait for a download
        return load_describer(self.model, self.fingerprint(self.model), placement, self.cache)

    def prepare_describer(self, progress: Progress) -> "Describer":
        """The describer, with word of what the first use of it is waiting for.

        A job starts with this, so here models whose files have changed are forgotten.
        """
        holders = {
            self.model: "describer",
            PATCH_MODEL: "_patches",
            DETECTOR_MODEL: "_detector",
            SENTENCE_MODEL: "_sentences",
            MULTILINGUAL_MODEL: "_multilingual",
        }
        for name, known in list(self._fingerprints.items()):
            if not known.is_current():
                del self._fingerprints[name]
                vars(self).pop(holders[name], None)
        if "describer" not in vars(self):
            model_folder(self.model, progress)
            progress(Step("Loading the model"))
        return self.describer

    @property
    def patches(self) -> "PatchEncoder":
        self._note(PATCH_MODEL)
        return self._patches

    @property
    def detector(self) -> "Detector":
        self._note(DETECTOR_MODEL)
        return self._detector

    @property
    def sentences(self) -> "SentenceEncoder":
        self._note(SENTENCE_MODEL)
        return self._sentences

    @sentences.setter
    def sentences(self, encoder: "SentenceEncoder") -> None:
        self._sentences = encoder

    @property
    def multilingual(self) -> "SentenceEncoder":
        self._note(MULTILINGUAL_MODEL)
        return self._multilingual

    def identity(self, encoder: str) -> str:
        """For the key of what is cached from an encoder. It counts as a use, but loads nothing."""
        self._note(encoder)
        return self.fingerprint(encoder).identity

    def fingerprint(self, name: str) -> Fingerprint:
        if name not in self._fingerprints:
            self._fingerprints[name] = fingerprint(model_folder(name), self.cache)
        return self._fingerprints[name]

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        """Collects the name of each encoder that is used, or that the cache speaks for."""
        self._recordings.append(used := set[str]())
        try:
            yield used
        finally:
            self._recordings = [other for other in self._recordings if other is not used]

    def _note(self, encoder: str) -> None:
        for used in self._recordings:
            used.add(encoder)

    @cached_property
    def _patches(self) -> "PatchEncoder":
        from forensics_app.models.encoders import PatchEncoder

        return PatchEncoder(self.fingerprint(PATCH_MODEL).folder, self.placement)

    @cached_property
    def _detector(self) -> "Detector":
        from forensics_app.models.detector import Detector

        return Detector(self.fingerprint(DETECTOR_MODEL).folder, self.placement)

    @cached_property
    def _sentences(self) -> "SentenceEncoder":
        from forensics_app.models.encoders import SentenceEncoder

        return SentenceEncoder(self.fingerprint(SENTENCE_MODEL).folder, self.placement)

    @cached_property
    def _multilingual(self) -> "SentenceEncoder":
        from forensics_app.models.encoders import SentenceEncoder

        folder = self.fingerprint(MULTILINGUAL_MODEL).folder
        return SentenceEncoder(folder, self.placement, window=128)
