"""What a formula may say. formulaic runs a term as Python, so each is checked here first."""

import ast
import re
from collections.abc import Collection

from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode, Factor, Token

from atwork.errors import AtworkError

QUOTED = re.compile(r"""`[^`'"\\]*`|'[^`'"\\]*'|"[^`'"\\]*\"""")
MAX_LENGTH = 2000
MAX_TERMS = 500
MAX_DEPTH = 20
MAX_COLUMNS = 50  # of one spline or polynomial
# Each function, and how many options it takes after its column.
FUNCTIONS = {
    **dict.fromkeys(("I", "log", "log2", "log10", "exp", "center"), 0),
    **dict.fromkeys(("np.log", "np.log1p", "np.log2", "np.log10", "np.exp"), 0),
    **dict.fromkeys(("np.sqrt", "np.abs"), 0),
    **dict.fromkeys(("C", "scale", "poly", "bs", "cr"), 6),
}
CONTRASTS = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "Treatment", "Sum")
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
TEXT, NUMBER, TRUTH = "text", "number", "truth"


class FormulaError(AtworkError, ValueError):
    """A formula that cannot be read, or that does not suit the data's columns."""


def check_text(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula is longer than the limit of {MAX_LENGTH:,} characters.")
    if re.search(r"""[`'"\\#;]""", QUOTED.sub("", text)):
        raise FormulaError(
            "The formula has a #, a ; or a \\, or a quotation mark that is open or inside another."
        )


def check_size(text: str) -> None:
    """Products of sums multiply out, so a short formula could take for ever to expand."""
    if _most_terms(DefaultFormulaParser().get_ast(text)) > MAX_TERMS:
        raise FormulaError(f"The formula expands to more than the limit of {MAX_TERMS} terms.")


def _most_terms(node: ASTNode | Token | None) -> int:
    if not isinstance(node, ASTNode):
        return 1
    sizes = [min(_most_terms(part), MAX_TERMS + 1) for part in node.args]
    if node.operator.symbol in ("**", "^"):
        base, power = node.args
        if not str(power).isdecimal():
            return 1  # which formulaic refuses
        if sizes[0] == 1:  # as in R, x^2 would be x
            raise FormulaError(f"Write a power as I({base}**{power}).")
        return sizes[0] ** min(int(str(power)), 10)
    if node.operator.symbol in ("*", ":"):
        return sizes[0] * sizes[1] + sum(sizes) * (node.operator.symbol == "*")
    return sum(sizes)


class Expression:
    """A factor that is within the grammar. Given the text columns, its types are checked too."""

    def __init__(self, factor: Factor, texts: Collection[str] | None = None) -> None:
        self.source, self._texts = factor.expr, texts
        self.columns: list[str] = []
        self.multiplied: list[str] = []
        if factor.eval_method == Factor.EvalMethod.LOOKUP:
            self.columns.append(factor.expr)
        elif factor.eval_method == Factor.EvalMethod.PYTHON:
            code = re.sub(r"`([^`]*)`", lambda name: f"Q({name[1]!r})", factor.expr)
            self._kind(ast.parse(code.strip(), mode="eval").body, 0)

    def _kind(self, node: ast.expr, depth: int) -> str | None:
        """What the node gives; None for a column whose type is not yet known."""
        if depth > MAX_DEPTH:
            raise self._fault(f"it is nested beyond the limit of {MAX_DEPTH} levels")
        match node:
            case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(str(name))], []):
                self.columns.append(name)
                return None if self._texts is None else TEXT if name in self._texts else NUMBER
            case ast.Constant(str()):
                return TEXT
            case ast.Constant(int() | float()):
                return NUMBER
            case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
                return self._number(operand, depth)
            case ast.BinOp(left, operator, right) if isinstance(operator, ARITHMETIC):
                start = len(self.columns)
                kinds = self._number(left, depth), self._number(right, depth)
                if isinstance(operator, ast.Pow) and not self.columns[start:]:
                    raise self._fault("it raises one constant to another. Write the number")
                if kinds == (TRUTH, TRUTH):  # NumPy's true + true is true
                    raise self._fault("it does sums on two comparisons. Join them by & or |")
                if isinstance(operator, ast.Pow | ast.Mult):
                    self.multiplied += self.columns[start:]
                return NUMBER
            case ast.BinOp(_, ast.BitXor(), _):
                raise self._fault("^ is no power here. Write **")
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
                if {self._kind(left, depth + 1), self._kind(right, depth + 1)} != {TRUTH}:
                    raise self._fault("& and | join comparisons, each in its own brackets")
                return TRUTH
            case ast.Compare(left, [operator], [right]) if isinstance(operator, COMPARISONS):
                if {self._kind(left, depth + 1), self._kind(right, depth + 1)} == {TEXT, NUMBER}:
                    raise self._fault("it compares text with a number. Put an id in quotes")
                return TRUTH
            case ast.Call(function, [column, *options], named):
                name = ast.unparse(function)
                options += [option.value for option in named]
                if name in FUNCTIONS and len(options) <= FUNCTIONS[name]:
                    self._check_options(name, node, options)
                    if name in ("C", "I"):
                        return self._kind(column, depth + 1)
                    self._number(column, depth)
                    return NUMBER
        raise self._fault(
            "a term may hold only columns, numbers, quoted levels, arithmetic, comparisons "
            f"and the functions {', '.join(FUNCTIONS)}"
        )

    def _number(self, node: ast.expr, depth: int) -> str:
        if (kind := self._kind(node, depth + 1)) == TEXT:
            raise self._fault(f"{ast.unparse(node)} is text, not a number")
        return kind or NUMBER

    def _check_options(self, name: str, call: ast.Call, options: list[ast.expr]) -> None:
        for option in options:
            if name == "C" and ast.unparse(getattr(option, "func", option)) in CONTRASTS:
                if isinstance(option, ast.Call):
                    inner = [*option.args, *(named.value for named in option.keywords)]
                    self._check_options("", option, inner)
                continue
            try:
                ast.literal_eval(option)
            except ValueError, TypeError:
                raise self._fault(f"{ast.unparse(option)} is not a plain value") from None
        if any(named.arg is None or named.arg.startswith("_") for named in call.keywords):
            raise self._fault("its options must have plain names")
        sizes = call.args[1:] + [n.value for n in call.keywords if n.arg in ("df", "degree")]
        for size in map(ast.literal_eval, sizes if name in ("poly", "bs", "cr") else []):
            if isinstance(size, int | float) and size > MAX_COLUMNS:
                raise self._fault(f"it would make more than the limit of {MAX_COLUMNS} columns")

    def _fault(self, reason: str) -> FormulaError:
        return FormulaError(f"The formula cannot hold {self.source}: {reason}.")
