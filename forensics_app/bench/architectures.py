"""Real architectures with seeded random weights, for measuring speed where a model cannot be
had, and for tests. Their descriptions mean nothing."""

from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

_SPECIAL = [
    "<|im_start|>",
    "<end_of_utterance>",
    "<image>",
    "<fake_token_around_image>",
    "<global-img>",
    "<|vision_start|>",
    "<|image_pad|>",
    "<|vision_end|>",
]
_ENDS = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 1}
# With these words as whole tokens, prompts are about as long as under a real tokenizer.
_WORDS = (
    "User: Text: Describe this image briefly. Assistant: The image shows It is about Yes No "
    "In your own words, what is this text about? Does the image show a tree and the sea"
)
_TEMPLATE = (
    "<|im_start|>User:{% if messages[0].content is string %} {{ messages[0].content }}"
    "{% else %}{% for part in messages[0].content %}"
    "{% if part.type == 'image' %}PICTURE{% else %} {{ part.text }}{% endif %}"
    "{% endfor %}{% endif %}<end_of_utterance>\nAssistant:"
)


def _sizes(width: int, inner: int, layers: int, heads: int, **more: Any) -> dict[str, Any]:
    named = {"hidden_size": width, "intermediate_size": inner, "num_hidden_layers": layers}
    return named | {"num_attention_heads": heads} | more


def _llama(*sizes: int, key_heads: int, vocabulary: int, **more: Any) -> dict[str, Any]:
    shape = _sizes(*sizes, num_key_value_heads=key_heads, vocab_size=vocabulary, **more)
    return {"model_type": "llama", "max_position_embeddings": 8192, **_ENDS} | shape


def _smolvlm(text: dict[str, Any], vision: dict[str, Any]) -> dict[str, Any]:
    parts = {"text_config": text, "vision_config": vision, "scale_factor": 4}
    return {"model_type": "idefics3", "image_token_id": 2, "pad_token_id": 1} | parts


def _llava(text: dict[str, Any], vision: dict[str, Any]) -> dict[str, Any]:
    parts = {"text_config": text, "vision_config": vision | {"model_type": "clip_vision_model"}}
    return {"model_type": "llava", "image_token_index": 2} | parts


# Larger weights than usual make a tiny model's answers depend visibly on its input.
_TINY = _llama(32, 64, 2, 4, key_heads=2, vocabulary=400, initializer_range=0.2)
_TINY_EYE = _sizes(32, 64, 2, 2, image_size=64, patch_size=8, initializer_range=0.2)

ARCHITECTURES: dict[str, dict[str, Any]] = {
    "smolvlm-500m": _smolvlm(
        _llama(960, 2560, 32, 15, key_heads=5, vocabulary=49280),
        _sizes(768, 3072, 12, 12, image_size=512, patch_size=16),
    ),
    "llava-13b": _llava(
        _llama(5120, 13824, 40, 40, key_heads=40, vocabulary=32064),
        _sizes(1024, 4096, 24, 16, image_size=336, patch_size=14),
    ),
    "tiny-smolvlm": _smolvlm(_TINY, _TINY_EYE),
    "tiny-smolvlm2": _smolvlm(_TINY, _TINY_EYE | {"image_size": 52})
    | {"model_type": "smolvlm", "scale_factor": 3},
    "tiny-llava": _llava(_TINY, _TINY_EYE),
    "tiny-llama": _TINY,
    "tiny-qwen3": _TINY | {"model_type": "qwen3", "head_dim": 16},
    "tiny-gpt2": {"model_type": "gpt2", "n_embd": 32, "n_layer": 2, "n_head": 2}
    | {"vocab_size": 400, "initializer_range": 0.2, **_ENDS},
    "tiny-qwen3-vl": {
        "model_type": "qwen3_vl",
        "vision_start_token_id": 5,
        "image_token_id": 6,
        "vision_end_token_id": 7,
        "text_config": _TINY
        | {
            "model_type": "qwen3_vl_text",
            "head_dim": 16,
            "rope_parameters": {"rope_type": "default", "mrope_section": [4, 2, 2]},
        },
        "vision_config": {"depth": 2, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2}
        | {"out_hidden_size": 32, "patch_size": 4, "deepstack_visual_indexes": [0]},
    },
}


def write_layout(architecture: str, folder: Path) -> Any:
    """Write all of a model's files but its weights, and return its configuration."""
    config = transformers.AutoConfig.for_model(**ARCHITECTURES[architecture])
    config.save_pretrained(folder)
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    pieces.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=_TINY["vocab_size"],
        special_tokens=_SPECIAL,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    pieces.train_from_iterator([_WORDS], trainer)
    picture = "".join(_SPECIAL[5:]) if config.model_type == "qwen3_vl" else "<image>"
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces,
        bos_token=_SPECIAL[0],
        eos_token=_SPECIAL[1],
        chat_template=_TEMPLATE.replace("PICTURE", picture),
    ).save_pretrained(folder)
    return config


def random_model(config: Any, device: str, dtype: torch.dtype) -> Any:
    sees = hasattr(config, "vision_config")
    maker = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    torch.manual_seed(0)
    with torch.device(device):
        return maker.from_config(config, dtype=dtype).eval().requires_grad_(False)


def write_random_model(architecture: str, folder: Path) -> Path:
    random_model(write_layout(architecture, folder), "cpu", torch.float32).save_pretrained(folder)
    return folder
