"""The models that an analysis needs. Nothing here imports torch."""

from forensics_app.models.hub import PUBLISHED, download_models, local_folder
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import DEFAULT_MODEL


def needed_models(model: str = DEFAULT_MODEL) -> list[str]:
    """`model` writes the descriptions. The encoders of pictures and sentences are fixed."""
    return [model, *(name for name in PUBLISHED if name not in (DEFAULT_MODEL, model))]


def missing_models(model: str = DEFAULT_MODEL) -> list[str]:
    return [name for name in needed_models(model) if local_folder(name) is None]


def download_megabytes(names: list[str]) -> int | None:
    """None where one of them is a model whose size only the hub knows."""
    if all(name in PUBLISHED for name in names):
        return sum(PUBLISHED[name].megabytes for name in names)
    return None


def fetch_models(model: str = DEFAULT_MODEL, progress: Progress = silent) -> None:
    """Downloads those that are missing. With none missing, it uses no network."""
    if missing := missing_models(model):
        download_models(missing, progress)
