"""The one error that is shown to users without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class AtworkError(Exception):
    """A fault that the user can mend; the message names the cause and the remedy."""


@contextmanager
def plainly_in_dbt() -> Iterator[None]:
    """dbt prints a Python model's whole traceback, which would bury the message."""
    try:
        yield
    except AtworkError as error:
        sys.tracebacklimit = 0
        raise error from None
