"""From a model's name to a `Describer`."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.chat import ChatFormat, read_template
from forensics_app.models.describer import Describer
from forensics_app.models.device import (
    best_dtype,
    describe_device,
    free_bytes,
    is_out_of_memory,
    memory_faults_explained,
)
from forensics_app.models.engine import Engine
from forensics_app.models.features import PictureFeatures
from forensics_app.models.generic import GenericDecoder
from forensics_app.models.hub import fingerprint, model_folder, weights_files
from forensics_app.models.llama import LlamaDecoder
from forensics_app.models.llama_layers import is_plain_llama
from forensics_app.models.traits import Traits
from forensics_app.models.vision import FAMILIES, Vision
from forensics_app.records.errors import ForensicsError
from forensics_app.records.result import ModelInfo

_END_OF_TURN = ("<end_of_utterance>", "<|im_end|>", "<|eot_id|>", "<end_of_turn>", "<|end|>")


class ModelFiles:
    """A model's folder, with all but the weights read."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with self._faults_explained():
            local = {"local_files_only": True, "trust_remote_code": False}
            self.config = transformers.AutoConfig.from_pretrained(self.folder, **local)
            self.vision = self._vision()
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.folder, **local)
            template = read_template(self.folder, self.tokenizer)
            self.chat = ChatFormat(self.tokenizer, template, self.vision)

    def traits(self, device: str, dtype: torch.dtype, digest: str) -> Traits:
        dtype_name = str(dtype).removeprefix("torch.")
        settings = hashlib.sha256()
        for path in sorted(self.folder.iterdir()):
            if path.suffix in (".json", ".jinja"):
                settings.update(path.read_bytes())
        text = self.config.get_text_config()
        context = getattr(text, "max_position_embeddings", 2048)
        added = self.tokenizer.get_added_vocab()
        ends = self._json("generation_config.json").get("eos_token_id")
        stops = {self.tokenizer.eos_token_id, *map(added.get, _END_OF_TURN), *np.ravel([ends])}
        return Traits(
            ModelInfo(self.name, digest, describe_device(device), dtype_name),
            device,
            cache_key(digest, settings.hexdigest(), device.split(":")[0], dtype_name),
            tuple(sorted(int(token) for token in stops if token is not None)),
            # A packed mask cannot slide, so a window is a limit too.
            min(context, getattr(text, "sliding_window", None) or context),
            self.vision is not None,
        )

    @property
    def model_class(self) -> Any:
        if self.vision:
            return transformers.AutoModelForImageTextToText
        return transformers.AutoModelForCausalLM

    def load(self, device: str, dtype: torch.dtype) -> Any:
        with self._faults_explained(), memory_faults_explained(device):
            self._check_room(device, dtype)
            model, report = self.model_class.from_pretrained(
                self.folder, dtype=dtype, local_files_only=True, output_loading_info=True
            )
            if report["missing_keys"]:  # transformers would fill the gaps with random numbers
                raise ValueError("some of its weights are missing")
            return model.to(device).eval().requires_grad_(False)

    def _check_room(self, device: str, dtype: torch.dtype) -> None:
        from safetensors import safe_open

        count = 0
        for path in weights_files(self.folder):
            with safe_open(path, "pt") as file:
                names = file.keys()
                count += sum(int(np.prod(file.get_slice(name).get_shape())) for name in names)
        needed, free = 1.15 * count * dtype.itemsize, free_bytes(device)
        if needed > free:
            raise ForensicsError(
                f"The model {self.name} needs about {needed / 1e9:.1f} GB of memory, and the "
                f"{describe_device(device)} has {free / 1e9:.1f} GB free; "
                "close other programs, or choose a smaller --model."
            )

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
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as fault:  # each library has its own classes for a damaged file
            if isinstance(fault, ForensicsError) or is_out_of_memory(fault):
                raise
            cause = str(fault).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
            raise ForensicsError(
                f"The model {self.name} cannot be read ({cause}); "
                f"delete {self.folder} and fetch it again, or choose another model."
            ) from fault


def load_describer(name: str, device: str, cache: ResultCache) -> Describer:
    files, dtype = ModelFiles(name, model_folder(name)), best_dtype(device)
    traits = files.traits(device, dtype, fingerprint(files.folder, cache).weights)

    def load() -> Engine:
        return build_engine(files.load(device, dtype), files.vision, traits, cache, consume=True)

    return Describer(traits, files.chat, load, cache)


@torch.inference_mode()
def build_engine(
    model: Any, vision: Vision | None, traits: Traits, cache: ResultCache, consume: bool = False
) -> Engine:
    """With `consume`, memory is saved and `model` cannot be run afterwards."""
    if is_plain_llama(model.config.get_text_config()):
        features = PictureFeatures(model, vision, cache, traits.identity) if vision else None
        return Engine(LlamaDecoder(model, features, consume))
    unsupported = ForensicsError(
        f"The architecture of {traits.info.name} cannot score many descriptions in one pass; "
        "choose a plain transformer such as LLaMA or Qwen."
    )
    try:
        decoder = GenericDecoder(model, vision)
        agrees = decoder.agrees_with_model()
    except (TypeError, ValueError, AttributeError, IndexError, RuntimeError) as fault:
        if is_out_of_memory(fault):
            raise
        raise unsupported from fault
    if not agrees:
        raise unsupported
    return Engine(decoder)
