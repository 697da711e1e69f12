"""The grade scales that a study declares, and the cells that fit them."""

import re
from collections.abc import Mapping
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing.names import folded
from atwork.importing.tables.grid import held
from atwork.study.cells import MISSING, fold, is_not_applicable, read_grade
from atwork.study.project import ProjectFile
from atwork.study.settings import Settings


class Scales:
    def __init__(self, folder: Path, labels: Mapping[str, str] | None = None) -> None:
        self._labels = folded(labels)
        path = folder / "dbt_project.yml"
        try:
            declared = ProjectFile(folder).vars.get("grade_scales") or {}
            scales = Settings.model_validate({"grade_scales": declared}).grade_scales
        except ValueError:
            raise AtworkError(
                f"{path}: the grade scales cannot be read. Write them under vars as "
                "grade_scales: {output_quality: [0, 5]}."
            ) from None
        self.ranges = {str(measure): scale for measure, scale in scales.items()}

    def read(self, measure: str, cell: str) -> str | None:
        """Give the grade as the seed holds it, or None for "not applicable"."""
        cell = held(cell)
        text = fold(self._labels.get(fold(cell), cell))
        if not text or text in MISSING or is_not_applicable(text):
            return None
        low, high = self.ranges[measure]
        text = re.sub(rf"(?<=\d) (out )?of {high}$", "", text)
        if (grade := read_grade(text, low, high)) is None:
            raise AtworkError(
                f"'{cell}' is not one whole grade. Correct it, or give --label \"{cell}=GRADE\"."
            )
        if not low <= grade <= high:
            raise AtworkError(
                f"'{cell}' is outside the scale of {measure}, {low} to {high}. Correct it, or "
                "declare the scale as grade_scales in dbt_project.yml."
            )
        return str(grade)
