import numpy as np
import pandas as pd
import polars as pl
import pytest
from ordinal.support import INTERCEPT, synthetic
from pytest import approx

from atwork import ordinal

FRAME = synthetic(groups=12).with_columns(
    level=pl.Series(["c", "a", "b"] * 60), **{"odd name": pl.col("w").exp()}
)
x, w, d, level = map(pl.col, ["x", "w", "d", "level"])


@pytest.mark.parametrize(
    ("terms", "columns"),
    [
        ("x * d", {"x": x, "d": d * 1.0, "x:d": x * d}),
        ("level", {"level[T.b]": level == "b", "level[T.c]": level == "c"}),
        ("0 + level", {"level[T.b]": level == "b", "level[T.c]": level == "c"}),
        ("C(d)", {"C(d)[T.1]": d}),
        ("log(`odd name`)", {"log(`odd name`)": w}),
        ("center(x) + I(x ** 2)", {"center(x)": x - x.mean(), "I(x ** 2)": x**2}),
        ("I((x > 0) & (level == 'a'))", {"I((x > 0) & (level == 'a'))": (x > 0) & (level == "a")}),
        ("np.sqrt(np.abs(x))", {"np.sqrt(np.abs(x))": x.abs().sqrt()}),
        (
            "C(level, contr.treatment('c'))",
            {f"C(level, contr.treatment('c'))[T.{name}]": level == name for name in "ab"},
        ),
    ],
)
def test_terms_equal_columns_made_by_hand(terms, columns):
    made = {f"v{i}": column for i, column in enumerate(columns.values())}
    by_hand = ordinal.fit(f"y ~ {' + '.join(made)} + (1 | g)", FRAME.with_columns(**made))
    result = ordinal.fit(f"y ~ (1 | g) + {terms}", FRAME)
    assert list(result.params.index[: len(columns)]) == list(columns)
    assert result.params.tolist() == approx(by_hand.params.tolist(), abs=1e-6)


def test_rows_are_dropped_by_first_cause():
    row = pl.int_range(pl.len())
    frame = FRAME.with_columns(
        y=pl.when(row >= 3).then("y"),
        d=pl.when(row >= 5).then(d),
        w=pl.when(row == 9).then(0.0).when(row == 10).then(np.nan).otherwise(w.exp()),
        x=pl.when(row == 11).then(np.inf).otherwise(x),
        g=pl.when(row != 12).then("g"),
    )
    formula = "y ~ d + log(w) + center(x) + (1 | g)"
    for data in (frame, frame.to_pandas().set_axis([7] * len(frame))):
        result = ordinal.fit(formula, data)
        assert result.dropped == {
            "y is null": 3,
            "d is null": 2,
            "w is null": 1,
            "g is null": 1,
            "x is not finite": 1,
            "log(w) is not finite": 1,
        }
        clean = ordinal.fit(formula, frame.filter(row >= 5, ~row.is_between(9, 12)))
        assert result.params.to_dict() == approx(clean.params.to_dict())
        assert "d" in result.params


def test_ordered_labels_keep_their_order():
    labels = ["poor", "fair", "unused", "good", "best"]
    frame = FRAME.with_columns(
        y=pl.col("y").replace_strict(
            range(4), ["poor", "fair", "good", "best"], return_dtype=pl.Enum(labels)
        )
    )
    result = ordinal.fit(INTERCEPT, frame)
    assert result.categories == ["poor", "fair", "good", "best"]
    assert result.params.to_dict() == approx(ordinal.fit(INTERCEPT, FRAME).params.to_dict())


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.cast({"level": pl.Categorical, "d": pl.Int8, "g": pl.String}),
        FRAME.cast({"y": pl.Float64, "x": pl.Decimal(20, 12)}),
        FRAME.to_pandas().convert_dtypes(),
        FRAME.to_pandas(use_pyarrow_extension_array=True),
        FRAME.to_pandas().astype({"level": pd.CategoricalDtype(list("abcz")), "y": "category"}),
    ],
)
def test_column_types_do_not_matter(frame):
    formula = "y ~ x + d + level + (1 | g)"
    expected = ordinal.fit(formula, FRAME).params.to_dict()
    assert ordinal.fit(formula, frame).params.to_dict() == approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "one ~"),
        ("y ~", "one ~"),
        ("y + w ~ x", "one outcome"),
        ("y ~ x + (1 | g", "brackets do not match"),
        ("y ~ x + 1 | g", "own brackets"),
        ("y ~ x * * w", "cannot be read"),
        ("y ~ Q(x)", "may hold only"),
        ("y ~ levels", "Did you mean level"),
        ("y ~ x + (1 | nobody)", "no column named nobody"),
        ("y ~ nothing(x)", "may hold only"),
        ("y ~ log(level)", "level is text"),
        ("y ~ I(level * 99)", "level is text"),
        ("y ~ lag(x)", "may hold only"),
        ("y ~ log(center(x))", "depend on other rows"),
        ("y ~ I(x^2)", r"Write \*\*"),
        ("y ~ x^2", r"as I\(x\*\*2\)"),
        ("y ~ x + x**2", r"as I\(x\*\*2\)"),
        ("y ~ I(x > 0 & w > 0)", "may hold only"),
        ("y ~ I(d & d)", "own brackets"),
        ("y ~ I((x > 0) + (w > 0))", "sums on two comparisons"),
        ("y ~ I(level != 1.1)", "compares text with a number"),
        ("y ~ I(x == '1')", "compares text with a number"),
        ("y ~ I(x * 9**9**9)", "Write the number"),
        ("y ~ bs(x, df=100000)", "limit of 50 columns"),
        ("y ~ (x + w + d)**40", "limit of 500 terms"),
        ("y ~ " + "*".join("abcdefghijkl"), "limit of 500 terms"),
        ("y ~ " + "x + " * 600 + "x", "limit of 2,000 characters"),
        ("y ~ I(" + "-" * 30 + "x)", "limit of 20 levels"),
        ("level ~ x", "has no order"),
        ("y ~ x + (1 | g + level)", "then a grouping"),
        ("y ~ x + (1 + x || g)", "then a grouping"),
        ("y ~ x + (1 + C(g) | level) + (1 | g)", "13 effects; the limit is 12"),
        ("y ~ x + (0 | g)", "no random effect"),
        ("y ~ cut1", "name of a cutpoint"),
    ],
)
def test_faulty_formulas_say_why(formula, message):
    with pytest.raises(ordinal.FormulaError, match=message):
        ordinal.fit(formula, FRAME.with_columns(cut1=w))


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ I(x + 0 * open('PATH', 'w').write('a'))",
        "y ~ {open('PATH', 'w')}",
        "np.savetxt('PATH', x) ~ x",
        "y ~ x + (1 + I(x.to_csv('PATH')) | g)",
        "y ~ C(level, open('PATH', 'w'))",
        "y ~ C(level, contr.treatment(open('PATH', 'w')))",
        "y ~ bs(x, df=[open('PATH', 'w')])",
        "y ~ C(level, **{'a': open('PATH', 'w')})",
        "y ~ I('`' + str(open('PATH', 'w')) + '`')",
        "y ~ I(level == f'{open(`PATH`)}')",
    ],
)
def test_a_formula_runs_no_code(formula, tmp_path):
    with pytest.raises(ordinal.FormulaError):
        ordinal.fit(formula.replace("PATH", (tmp_path / "written").as_posix()), FRAME)
    assert list(tmp_path.iterdir()) == []


def test_a_power_of_a_large_integer_does_not_wrap():
    frame = FRAME.with_columns(income=(x.abs() * 100_000).cast(int))
    by_hand = ordinal.fit("y ~ v", frame.with_columns(v=pl.col("income").cast(float) ** 4))
    assert ordinal.fit("y ~ I(income**4)", frame).llf == approx(by_hand.llf)
