"""Which method made a result. `analysis.method` holds the current one."""

from dataclasses import dataclass, field

METHOD_VERSION = 2
"""Raise it in any release that changes a result, a prompt, a bar or a stored field."""


@dataclass(frozen=True)
class PinnedModel:
    """A model that the method's bars were set for."""

    revision: str  # its commit on the model hub
    digest: str  # SHA-256 over its weights files


@dataclass(frozen=True)
class Method:
    """Everything besides the works and the request that decides a result.

    Version 1 recorded nothing of itself, so its tables are empty.
    """

    version: int = METHOD_VERSION
    prompts: dict[str, str] = field(default_factory=dict)  # by purpose
    bars: dict[str, dict[str, float]] = field(default_factory=dict)  # by weights digest, then name
    models: dict[str, PinnedModel] = field(default_factory=dict)  # by name

    @property
    def is_earlier(self) -> bool:
        return self.version < METHOD_VERSION

    @property
    def notice(self) -> str:
        """The sentence that must stand beside a result of an earlier method; otherwise empty."""
        if not self.is_earlier:
            return ""
        return (
            f"This result was made by an earlier method (version {self.version}; today's is "
            f"{METHOD_VERSION}), so today's error rates do not apply, and a new run may differ."
        )
