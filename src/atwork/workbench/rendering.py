"""Draw a text as HTML in which each run of words says where it stands in the original.

A run is `<span data-at="START" data-to="END">`, in code points. Nothing of the text becomes
markup but by Markdown's rules, and links and images lead nowhere.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

FORMULA = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$", re.DOTALL)
MATH_ATTRIBUTES = ("display", "displaystyle", "mathvariant", "stretchy", "accent", "columnalign")
# A table's cell has lost the backslash before its bars, so a bar starts a new word.
WORD = re.compile(r"\S[^\s|]*|\s+")
LINE_END = re.compile(r"\r\n?|\n")
LINK_TARGET = re.compile(r"[*_~` ]*\]\((?:[^()]|\([^()]*\)){0,2000}\)")
# Its lines would be read as Markdown, and one that starts with a minus as an item of a list.
FORMULA_OF_LINES = re.compile(
    r"^ *(\\\[.{1,2000}?\\\]|\$\$.{1,2000}?\$\$)", re.DOTALL | re.MULTILINE
)
# What may hold letters or digits, and yet not be drawn as words.
NOT_WORDS = re.compile(
    rf"^[ \t>*+-]*(\d+[.)][ \t]*)*((```|~~~).*)?|{LINK_TARGET.pattern}", re.MULTILINE
)


def _formula(state: StateInline, silent: bool) -> bool:
    if not (found := FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.markup, token.content = found[0], found[found.lastindex or 0]
    state.pos = found.end()
    return True


MARKDOWN = MarkdownIt("js-default").disable(["text_join", "reference"])
MARKDOWN.inline.ruler.before("escape", "formula", _formula)


def as_plain(text: str) -> str:
    return f'<div class="plain">{_run(text, 0, len(text))}</div>'


def as_markdown(text: str) -> str:
    """Plain instead if Markdown would lose words, as it does of a table's row with a stray bar."""
    joined = FORMULA_OF_LINES.sub(lambda found: re.sub(r"[\r\n]", " ", found[0]), text)
    drawing = _Drawing(joined)
    html = "".join(drawing.draw(MARKDOWN.parse(joined)))
    is_whole = not any(map(str.isalnum, NOT_WORDS.sub("", "".join(drawing.undrawn))))
    return html if is_whole else as_plain(text)


def _run(shown: str, start: int, end: int) -> str:
    # A browser would read a bare carriage return or NUL as something else, and shift the rest.
    safe = escape(shown).replace("\r", "&#13;").replace("\0", "\ufffd")
    return f'<span data-at="{start}" data-to="{end}">{safe}</span>'


class _Drawing:
    """The parser gives only each block's lines, so its words are found in them, in order."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.limit = text, 0, len(text)
        self.lines = [0, *(found.end() for found in LINE_END.finditer(text)), len(text)]
        self.undrawn = list(text)

    def draw(self, tokens: Sequence[Token]) -> Iterator[str]:
        for token in tokens:
            if token.map and token.nesting == 0:
                first, last = token.map
                self.at = max(self.at, self.lines[first + (token.type == "fence")])
                self.limit = self.lines[last]
            if not token.hidden:
                yield from self._draw(token)

    def _draw(self, token: Token) -> Iterator[str]:
        match token.type:
            case "inline":
                yield from self.draw(token.children or [])
            case "text":
                yield from self._words(token.content)
            case "text_special":
                yield _run(token.content, *self._span(token.markup))
            case "code_inline":
                yield from ("<code>", *self._words(token.content), "</code>")
            case "fence" | "code_block":
                yield from ("<pre>", *self._words(token.content), "</pre>")
            case "formula":
                yield self._formula(token)
            case "link_open":
                yield f'<a title="{escape(str(token.attrs["href"]))}">'
            case "link_close" | "image":
                picture = token.children or []
                yield from ('<a title="An image">', *self.draw(picture)) if picture else ()
                yield "</a>"
                if target := LINK_TARGET.match(self.text, self.at, self.limit):
                    self.at = target.end()
            case "ordered_list_open":
                yield f'<ol start="{int(token.attrs.get("start", 1))}">'
            case "softbreak" | "hardbreak":
                yield "<br>\n"
            case _:
                yield f"<{'/' * (token.nesting < 0)}{token.tag}>" + "\n" * (
                    token.block and token.nesting < 0
                )

    def _span(self, original: str) -> tuple[int, int]:
        """Where the next words are. Those that the parser has changed take up no room."""
        start = self.at
        if not original.isspace():
            start = self.text.find(original, self.at, self.limit)
        if start < 0 or not self.text.startswith(original, start):
            return self.at, self.at
        self.at = start + len(original)
        self.undrawn[start : self.at] = re.sub(r"\S", "·", original)
        return start, self.at

    def _words(self, content: str) -> Iterator[str]:
        runs: list[tuple[list[str], int, int]] = []
        for word in WORD.findall(content):
            start, end = self._span(word)
            if runs and runs[-1][1] < runs[-1][2] == start < end:
                words, start, _ = runs.pop()
            else:
                words = []
            words.append(word)
            runs.append((words, start, end))
        return (_run("".join(words), start, end) for words, start, end in runs)

    def _formula(self, token: Token) -> str:
        spans = [self._span(word) for word in WORD.findall(token.markup)]
        start, end = spans[0][0], spans[-1][1]
        try:
            math = convert_to_element(
                re.sub(r"(?<!\\)%", r"\\%", token.content),  # or it would start a comment
                display="inline" if token.markup[1] == "(" else "block",
            )
        except Exception:  # the converter's errors have no common class
            return _run(token.markup, start, end)
        for part in math.iter():
            part.text = unescape(part.text or "")
            part.attrib = {name: part.attrib[name] for name in MATH_ATTRIBUTES & part.attrib.keys()}
        return f'<span data-at="{start}" data-to="{end}">{tostring(math, "unicode")}</span>'
