"""Long lists in messages."""

from collections.abc import Iterable


def listing(items: Iterable[str], separator: str = ", ", limit: int = 40) -> str:
    distinct = list(dict.fromkeys(items))
    rest = [f"and {len(distinct) - limit:,} more"] if len(distinct) > limit else []
    return separator.join(distinct[:limit] + rest)


def bullets(items: Iterable[str], limit: int = 40) -> str:
    return "\n  " + listing(items, "\n  ", limit)
