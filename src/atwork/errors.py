"""The one error that is shown to users without a traceback."""


class AtworkError(Exception):
    """A fault that the user can mend; the message names the cause and the remedy."""
