"""The models of one process. Each is loaded, and torch imported, on first use."""

from functools import cached_property
from typing import TYPE_CHECKING

from forensics_app.models.cache import ResultCache, shared_cache
from forensics_app.models.hub import Fingerprint, fingerprint, model_folder
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import DEFAULT_MODEL

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer
    from forensics_app.models.patches import PatchEncoder
    from forensics_app.models.sentences import SentenceEncoder


class Toolkit:
    def __init__(self, model: str = DEFAULT_MODEL, device: str = "auto") -> None:
        self.model = model
        self.asked_device = device
        self._fingerprints: dict[str, Fingerprint] = {}

    @cached_property
    def device(self) -> str:
        from forensics_app.models.device import pick_device

        return pick_device(self.asked_device)

    @cached_property
    def device_name(self) -> str:
        from forensics_app.models.device import describe_device

        return describe_device(self.device)

    @cached_property
    def cache(self) -> ResultCache:
        return shared_cache()

    def identity(self, encoder: str) -> str:
        """For the key of whatever is cached from an encoder. It loads no model."""
        if encoder not in self._fingerprints:
            self._fingerprints[encoder] = fingerprint(model_folder(encoder), self.cache)
        return self._fingerprints[encoder].identity

    @cached_property
    def describer(self) -> "Describer":
        from forensics_app.models.loading import load_describer

        return load_describer(self.model, self.device, self.cache)

    def prepare_describer(self, progress: Progress) -> "Describer":
        """The describer, with word of what the first use of it is waiting for."""
        if "describer" not in vars(self):
            model_folder(self.model, progress)
            progress(Step("Loading the model"))
        return self.describer

    @cached_property
    def patches(self) -> "PatchEncoder":
        from forensics_app.models.patches import PatchEncoder

        return PatchEncoder(self.device)

    @cached_property
    def sentences(self) -> "SentenceEncoder":
        from forensics_app.models.sentences import SentenceEncoder

        return SentenceEncoder(self.device)
