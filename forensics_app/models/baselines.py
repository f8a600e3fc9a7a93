"""One embedding a work: the usual measure of likeness, which validation sets beside ours."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from PIL import Image, ImageOps

from forensics_app.models.device import device_faults_explained
from forensics_app.models.hub import PATCH_MODEL, model_folder

BASELINES = {"DINOv2": PATCH_MODEL, "SigLIP": "google/siglip-base-patch16-224"}
_SIDE, _CAPTION_TOKENS, _AT_ONCE = 224, 64, 8


@torch.inference_mode()
def embed_pictures(baseline: str, pictures: Sequence[Image.Image], device: str) -> np.ndarray:
    """Unit vectors, each model with the preprocessing that it was published with."""
    folder = model_folder(BASELINES[baseline])
    if baseline == "DINOv2":
        model = transformers.AutoModel.from_pretrained(folder)
        squares = [ImageOps.crop(ImageOps.fit(p, (256, 256)), 16) for p in pictures]
        mean, spread = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
    else:
        model = transformers.SiglipVisionModel.from_pretrained(folder)
        squares = [picture.resize((_SIDE, _SIDE)) for picture in pictures]
        mean = spread = [0.5, 0.5, 0.5]
    pixels = torch.from_numpy((np.array(squares) / 255 - mean) / spread).float().permute(0, 3, 1, 2)
    return _pooled(model, pixels, device)


@torch.inference_mode()
def embed_captions(captions: Sequence[str], device: str) -> np.ndarray:
    """Unit vectors in the space of SigLIP's pictures."""
    folder = model_folder(BASELINES["SigLIP"])
    # SigLIP's own tokenizer class needs sentencepiece; this reads the same vocabulary without.
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="</s>"
    )
    tokens = tokenizer(
        list(captions), padding="max_length", truncation=True, max_length=_CAPTION_TOKENS
    )
    model = transformers.SiglipTextModel.from_pretrained(folder)
    return _pooled(model, torch.tensor(tokens.input_ids), device)


def _pooled(model: torch.nn.Module, inputs: torch.Tensor, device: str) -> np.ndarray:
    with device_faults_explained(device):
        model.to(device).eval()
        vectors = [model(some.to(device)).pooler_output for some in inputs.split(_AT_ONCE)]
    return np.asarray(torch.nn.functional.normalize(torch.cat(vectors), dim=1).cpu())
