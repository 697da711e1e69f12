"""The grade scales that a study declares, and the ways that graders write a grade."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from atwork.errors import AtworkError
from atwork.importing.names import fold, folded

DEFAULT_SCALES = {
    "completeness": (0, 5),
    "output_quality": (0, 5),
    "room_for_improvement": (0, 5),
    "satisfactory": (0, 1),
}
NOT_APPLICABLE = re.compile(r"(n/a|n\.a\.?|na)( - .*)?|not applicable|-+")
YES_NO = {"yes": "1", "y": "1", "true": "1", "satisfactory": "1"} | dict.fromkeys(
    ("no", "n", "false", "unsatisfactory", "not satisfactory"), "0"
)
# A label's words must start with a letter: "3-4" and "3.5" are not the grade 3.
GRADE = re.compile(
    r"(-?\d{1,6})(?:[.,]0*)?(?: ?[-:=.)(]+ ?\(?[^\W\d_].*| (?!(?:or|to|and|out)\b)[^\W\d_]\D*)?"
    r"|[^\W\d_]\D* ?\((-?\d{1,6})\)"
)


class Scales:
    def __init__(self, folder: Path, labels: Mapping[str, str] | None = None) -> None:
        self._labels = folded(labels)
        path = folder / "dbt_project.yml"
        try:
            settings = (yaml.safe_load(path.read_bytes()) or {}).get("vars") or {}
            declared = DEFAULT_SCALES | (settings.get("grade_scales") or {})
            self._ranges = {name: (int(low), int(high)) for name, (low, high) in declared.items()}
        except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
            raise AtworkError(
                f"{path}: the grade scales cannot be read ({error}). Write them under vars as "
                "grade_scales: {output_quality: [0, 5]}."
            ) from None

    def read(self, measure: str, cell: str) -> str | None:
        """Give the grade as the seed holds it, or None for "not applicable"."""
        text = fold(self._labels.get(fold(cell), cell))
        if not text or NOT_APPLICABLE.fullmatch(text):
            return None
        low, high = self._ranges[measure]
        if (low, high) == (0, 1):
            text = YES_NO.get(text.rstrip("."), text)
        if not (found := GRADE.fullmatch(text)):
            raise AtworkError(
                f"'{cell}' is not a whole grade. Correct it, or give --label \"{cell}=GRADE\"."
            )
        if not low <= (grade := int(found[1] or found[2])) <= high:
            raise AtworkError(
                f"'{cell}' is outside the scale of {measure}, {low} to {high}. Correct it, or "
                "declare the scale as grade_scales in dbt_project.yml."
            )
        return str(grade)
