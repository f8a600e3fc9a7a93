"""Works whose pixels are read when they are drawn, so that a long report need not hold them."""

from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache
from typing import Any

from forensics_app.records.work import Picture, Work

_KEPT = 4  # a comparison's two works, and what the model saw of each


def deferred(load: Callable[[], Work]) -> Work:
    """The work that `load` gives, which is called again when the picture is wanted."""
    work = _recent(load)
    if not isinstance(work, Picture):
        return work
    made = object.__new__(_Deferred)
    vars(made).update({field.name: getattr(work, field.name) for field in fields(work)})
    vars(made).update(picture=None, digest=work.digest, _load=load)
    return made


@lru_cache(_KEPT)
def _recent(load: Callable[[], Work]) -> Work:
    return load()


forget_pictures = _recent.cache_clear


class _Deferred(Picture):
    def __new__(cls, **details: Any) -> Any:
        return Picture(**details)  # `dataclasses.replace` gives a plain work, with its pixels

    @property
    def picture(self) -> Any:
        return _recent(vars(self)["_load"]).picture
