"""From a model's name to a `Describer`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from forensics_app.models.cache import ResultCache
from forensics_app.models.chat import ChatFormat, read_template
from forensics_app.models.describer import Describer, Traits
from forensics_app.models.device import (
    Placement,
    describe_device,
    device_faults_explained,
    first_clause,
    free_bytes,
    is_gpu_fault,
    is_out_of_memory,
    memory_fault,
)
from forensics_app.models.engine import Engine
from forensics_app.models.generic import GenericDecoder
from forensics_app.models.hub import Fingerprint, weights_files
from forensics_app.models.llama import LlamaDecoder, is_plain_llama
from forensics_app.models.products import float_dtype, weights_dtype
from forensics_app.models.siglip import SiglipTower, is_plain_siglip
from forensics_app.models.tiers import ROOM_FOR_WEIGHTS
from forensics_app.models.vision import FAMILIES, PictureFeatures, Vision
from forensics_app.records.errors import ForensicsError
from forensics_app.records.result import ModelInfo

_END_OF_TURN = ("<end_of_utterance>", "<|im_end|>", "<|eot_id|>", "<end_of_turn>", "<|end|>")


class ModelFiles:
    """A model's folder, with all but the weights read."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        with reading_model(folder):
            local = {"local_files_only": True, "trust_remote_code": False}
            self.config = transformers.AutoConfig.from_pretrained(self.folder, **local)
            self.vision = self._vision()
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.folder, **local)
            template = read_template(self.folder, self.tokenizer)
            self.chat = ChatFormat(self.tokenizer, template, self.vision)

    def traits(self, device: str, number_format: str, known: Fingerprint | None = None) -> Traits:
        """Without a fingerprint, they suit only a cache that no other model shares."""
        known = known or Fingerprint(self.folder, "not computed", "", "")
        text = self.config.get_text_config()
        context = getattr(text, "max_position_embeddings", 2048)
        added = self.tokenizer.get_added_vocab()
        ends = self._json("generation_config.json").get("eos_token_id")
        stops = {self.tokenizer.eos_token_id, *map(added.get, _END_OF_TURN), *np.ravel([ends])}
        return Traits(
            ModelInfo(
                self.name, known.weights, describe_device(device), number_format, known.revision
            ),
            device,
            known.identity,
            tuple(sorted(int(token) for token in stops if token is not None)),
            # A packed mask cannot slide, so a window is a limit too.
            min(context, getattr(text, "sliding_window", None) or context),
            self.vision is not None,
            self.takes_integers,
        )

    @property
    def takes_integers(self) -> bool:
        """Whether all of the model runs in this package's own layers."""
        has_fast_tower = self.vision is None or is_plain_siglip(self.config)
        return has_fast_tower and is_plain_llama(self.config.get_text_config())

    @property
    def model_class(self) -> Any:
        if self.vision:
            return transformers.AutoModelForImageTextToText
        return transformers.AutoModelForCausalLM

    def load(self, device: str, number_format: str) -> Any:
        self.check_room(device, number_format)
        with reading_model(self.folder):
            model = load_weights(self.model_class, self.folder, weights_dtype(number_format))
        return model.to(device)

    def check_room(self, device: str, number_format: str) -> None:
        from safetensors import safe_open

        count = 0
        for path in weights_files(self.folder):
            with reading_model(self.folder), safe_open(path, "pt") as file:
                names = file.keys()
                count += sum(int(np.prod(file.get_slice(name).get_shape())) for name in names)
        needed, free = (
            ROOM_FOR_WEIGHTS * count * float_dtype(number_format).itemsize,
            free_bytes(device),
        )
        if needed > free:
            cause = (
                f"The model {self.name} needs about {needed / 1e9:.1f} GB of memory, and the "
                f"{describe_device(device)} has {free / 1e9:.1f} GB free"
            )
            raise memory_fault(cause, device)

    def _vision(self) -> Vision | None:
        kind = self.config.model_type
        if kind in FAMILIES:
            return FAMILIES[kind](self.config, self._json("preprocessor_config.json"))
        named = self.config.architectures or ["ForCausalLM"]
        if hasattr(self.config, "vision_config") or not named[0].endswith(
            ("CausalLM", "HeadModel")
        ):
            raise ForensicsError(
                f"The model {self.name} is of a kind ({kind}) that cannot write descriptions here; "
                "choose SmolVLM, LLaVA-1.5, Qwen3-VL or a text-only causal model."
            )
        return None

    def _json(self, name: str) -> dict[str, Any]:
        path = self.folder / name
        return dict(json.loads(path.read_text(encoding="utf-8"))) if path.is_file() else {}


@contextmanager
def reading_model(folder: Path) -> Iterator[None]:
    """Keeps transformers quiet, and explains a damaged file or a lack of memory."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with device_faults_explained("cpu"):
            yield
    except ForensicsError:
        raise
    except Exception as fault:  # each library has its own classes for a damaged file
        raise ForensicsError(
            f"The model in {folder} cannot be read ({first_clause(fault)}); "
            "delete that folder and fetch the model again."
        ) from fault


def load_weights(model_class: Any, folder: Path, dtype: torch.dtype) -> Any:
    """The model, on the CPU and ready to run."""
    model, report = model_class.from_pretrained(
        folder, dtype=dtype, local_files_only=True, output_loading_info=True
    )
    if report["missing_keys"]:  # transformers would fill the gaps with random numbers
        raise ValueError("some of its weights are missing")
    return model.eval().requires_grad_(False)


def load_describer(
    name: str, known: Fingerprint, placement: Placement, cache: ResultCache
) -> Describer:
    files = ModelFiles(name, known.folder)

    def placed() -> Traits:
        device, number_format = placement.device, placement.number_format(files.takes_integers)
        if device != "cpu":  # a small card is left now, before any result is keyed by it
            files.check_room(device, number_format)
        return files.traits(device, number_format, known)

    def load(traits: Traits) -> Engine:
        model = files.load(traits.device, traits.info.dtype)
        if traits.device == "cpu":
            # One weight that stays mapped would keep the whole file in memory beside its copy.
            for weight in model.parameters():
                weight.data = weight.data.clone()
        return build_engine(model, files.vision, traits, cache, consume=True)

    return Describer(placement.run(placed), files.chat, load, cache, placement)


@torch.inference_mode()
def build_engine(
    model: Any, vision: Vision | None, traits: Traits, cache: ResultCache, consume: bool = False
) -> Engine:
    """With `consume`, memory is saved and `model` cannot be run afterwards."""
    if is_plain_llama(model.config.get_text_config()):
        number_format, features = traits.info.dtype, None
        if vision:
            is_fast = is_plain_siglip(model.config)
            tower = SiglipTower(model, number_format, consume) if is_fast else None
            features = PictureFeatures(model, vision, tower, cache, traits.identity)
        return Engine(LlamaDecoder(model, features, number_format, consume))
    unsupported = ForensicsError(
        f"The architecture of {traits.info.name} cannot score many descriptions in one pass; "
        "choose a plain transformer such as LLaMA or Qwen."
    )
    try:
        decoder = GenericDecoder(model, vision)
        agrees = decoder.agrees_with_model()
    except (TypeError, ValueError, AttributeError, IndexError, RuntimeError) as fault:
        if is_out_of_memory(fault) or is_gpu_fault(fault, traits.device):
            raise
        raise unsupported from fault
    if not agrees:
        raise unsupported
    return Engine(decoder)
