"""How a fit can end."""

from typing import Literal

Status = Literal["ok", "boundary", "not_estimable", "not_converged"]
RUNAWAY = "{} grows without bound: within groups the outcome is perfectly predicted."
NOT_UNIQUE = "The likelihood is flat: the estimates are not unique."


class NoEstimate(Exception):
    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason
