"""Faults that a user can fix."""


class ForensicsError(Exception):
    """An expected fault. Its message is one sentence that gives the cause and the fix."""


class Cancelled(Exception):
    """The user stopped a job. A progress callback raises it to end the work."""
