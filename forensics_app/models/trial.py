"""Whether a device computes what the CPU does. A faulty driver or kernel may raise no error."""

import copy
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image

from forensics_app.models.cache import ResultCache, cache_key, shared_cache
from forensics_app.models.chat import Prefix
from forensics_app.models.describer import Traits
from forensics_app.models.device import DeviceFault, describe_device
from forensics_app.models.engine import Engine
from forensics_app.models.loading import build_engine
from forensics_app.models.products import weights_dtype
from forensics_app.models.prompt import Tokens
from forensics_app.models.vision import SmolVision, Vision
from forensics_app.records.result import ModelInfo
from forensics_app.records.work import picture_work

LIMITS = {"float32": 0.002, "bfloat16": 0.1, "int8": 0.2}
"""The most `disagreement` that rounding explains. Scores that owe nothing to the input give 1.4."""

_PICTURE_TOKEN, _PICTURE_TOKENS = 2, 16
_FIRST_WORD = 8  # the tokens before it are special
_TEXT = {"model_type": "llama", "vocab_size": 512, "num_key_value_heads": 2, "pad_token_id": 1}
_EYE = {"image_size": 128, "patch_size": 16}
# Heads as wide as a real model's, so that the same attention kernels are chosen.
_SIZES = {"hidden_size": 256, "intermediate_size": 512, "num_attention_heads": 4}
_SIZES_OF_BOTH = _SIZES | {"num_hidden_layers": 2, "initializer_range": 0.05}


def check_once(device: str, number_format: str) -> None:
    """The short form, on a small model. A pass is remembered until the card or a library changes,
    and a failure is tried again at the next start, in case its cause has been mended."""
    versions = (str(torch.__version__), torch.version.cuda, transformers.__version__)
    key = cache_key("trial", device, describe_device(device), number_format, versions)
    cache = shared_cache()
    if not cache.get_numbers([key]):
        model, vision, prefixes = _small_model()
        found = disagreement(model, vision, prefixes, device, number_format)
        require_agreement(found, device, number_format)
        cache.put_numbers({key: found})


def require_agreement(found: float, device: str, number_format: str) -> None:
    if not found <= LIMITS[number_format]:  # also where it is not a number
        raise DeviceFault(
            f"The {describe_device(device)} gives wrong results in {number_format} (a test model's "
            f"scores are off by {found:.1%}, and rounding explains {LIMITS[number_format]:.1%})",
            "choose --device cpu/float32, or update the driver and torch",
        )


@torch.inference_mode()
def disagreement(
    model: Any, vision: Vision | None, prefixes: list[Prefix], device: str, number_format: str
) -> float:
    """How far the product's sampling and scoring on `device` lie from plain passes through `model`,
    which is on the CPU in float32: the worse root mean square error, over the scores' spread."""
    engine = _engine(model, vision, device, number_format)
    chances = np.random.default_rng(0).random((len(prefixes), 6, 4), dtype=np.float32)
    draws = [([prefix], chance) for prefix, chance in zip(prefixes, chances, strict=True)]
    engine.sample(draws[::-1], ())  # a second batch replays the graph that this one captures
    drawn = [
        (prefix, one)
        for prefix, some in zip(prefixes, engine.sample(draws, ()), strict=True)
        for one in some
        # A plain pass would take this token for the place of another picture.
        if not vision or vision.token_id not in one.tokens
    ]
    asked = [(prefix, one.tokens) for prefix, one in drawn]
    expected = np.array([_plain_score(model, vision, *one) for one in asked])
    found = np.array([[one.log_probability for _, one in drawn], engine.score(asked)])
    return float(np.sqrt(np.square(found - expected).mean(axis=1)).max() / expected.std())


def _engine(model: Any, vision: Vision | None, device: str, number_format: str) -> Engine:
    placed = copy.deepcopy(model)
    for weight in placed.parameters():  # as loading does, this leaves the rotation's table exact
        weight.data = weight.data.to(weights_dtype(number_format))
    info = ModelInfo("a test model", "", device, number_format)
    traits = Traits(info, device, "", (), 0, vision is not None)
    return build_engine(placed.to(device), vision, traits, ResultCache(), consume=True)


def _plain_score(model: Any, vision: Vision | None, prefix: Prefix, line: Tokens) -> float:
    tokens, given = torch.tensor([prefix.shared + prefix.rest + line[:-1]]), {}
    if vision and prefix.picture:
        given = vision.inputs(model, prefix.picture.picture, tokens)
    logits = model(input_ids=tokens, use_cache=False, **given).logits[0, -len(line) :]
    return float(logits.log_softmax(-1)[range(len(line)), line].sum())


def _small_model() -> tuple[Any, Vision, list[Prefix]]:
    config = transformers.AutoConfig.for_model(
        "idefics3",
        text_config=_TEXT | _SIZES_OF_BOTH,
        vision_config=_EYE | _SIZES_OF_BOTH,
        image_token_id=_PICTURE_TOKEN,
        pad_token_id=1,
        initializer_range=0.05,
    )
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        model = transformers.AutoModelForImageTextToText.from_config(config, dtype=torch.float32)
    stream, prefixes = np.random.default_rng(0), []
    for length in (3, 9):
        pixels = stream.integers(0, 255, (8, 8, 3), dtype=np.uint8)
        words = tuple(stream.integers(_FIRST_WORD, 512, 2 * length).tolist())
        shared = words[:length] + (_PICTURE_TOKEN,) * _PICTURE_TOKENS
        prefixes.append(Prefix(shared, words[length:], picture_work(Image.fromarray(pixels))))
    return model.eval().requires_grad_(False), SmolVision(config, {}), prefixes
