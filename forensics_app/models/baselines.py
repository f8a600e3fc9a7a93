"""One embedding a picture: the usual measure of likeness, which validation sets beside ours."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from PIL import Image, ImageOps

from forensics_app.models.hub import model_folder

BASELINES = {"DINOv2": "facebook/dinov2-small", "SigLIP": "google/siglip-base-patch16-224"}
_SIDE = 224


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
    model.to(device).eval()
    vectors = [model(pixel_values=some.to(device)).pooler_output for some in pixels.split(8)]
    return np.asarray(torch.nn.functional.normalize(torch.cat(vectors), dim=1).cpu())
