"""Remove ChatGPT's inline markers, whose digits would otherwise be matched as numbers."""

import json
import re

# The second form is a marker left open by a reply that was stopped.
SPAN = re.compile("\ue200([^\ue200\ue201]*)\ue201|\ue200[a-z_]*(?:\ue202[^\\s\ue200]*)?")
DEBRIS = re.compile("【[^【】†\n]*†[^【】\n]*】|[\ue201-\ue206]")


def strip_markers(text: str) -> str:
    return DEBRIS.sub("", SPAN.sub(_visible, text))


def _visible(span: re.Match[str]) -> str:
    kind, _, fields = (span[1] or "").partition("\ue202")
    if not kind.endswith("entity"):
        return ""
    try:
        return str(json.loads(fields)[1])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
