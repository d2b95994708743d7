"""Errors that callers may want to tell apart."""


class LimitError(ValueError):
    """A job is larger than a stated limit. The message names the limit and the way out."""


class NotDerivableError(ValueError):
    """The rules say neither yes nor no, since they were cut at a support or a confidence."""
