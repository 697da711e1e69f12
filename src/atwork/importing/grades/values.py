"""The grade scales that a study declares, and the ways that graders write a grade."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from atwork.errors import AtworkError
from atwork.importing.names import fold, folded
from atwork.study.settings import Settings, project_vars

NOT_APPLICABLE = re.compile(r"(#?n/a|n\.a\.?|na)( - .*)?|not applicable|-+")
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
            declared = project_vars(folder).get("grade_scales") or {}
            scales = Settings.model_validate({"grade_scales": declared}).grade_scales
        except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
            raise AtworkError(
                f"{path}: the grade scales cannot be read. Write them under vars as "
                "grade_scales: {output_quality: [0, 5]}."
            ) from None
        self._ranges = {str(measure): scale for measure, scale in scales.items()}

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
