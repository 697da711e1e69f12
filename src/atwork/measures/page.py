"""A text as a reader sees it, once its LaTeX, Markdown and HTML are drawn."""

import html
import re
from bisect import bisect_right

THIN_SPACE = "\u202f"
STYLES = r"text[a-z]{0,6}|math[a-z]{2,4}|mbox|boxed|bm|boldsymbol|underline|emph|operatorname|num"
GAPS = r"left|right|[bB]igg?[lr]?|q?quad|hline|displaystyle|approx|sim|[lgn]eq?|div|pm|ld?ots"
SYMBOLS = {"times": "×", "cdot": "×", "euro": "€", "pounds": "£", "yen": "¥", "to": "→"}
INLINE_TAGS = "a|b|i|u|s|em|strong|span|mark|code|small|font"
BLOCK_TAGS = "p|br|hr|div|table|thead|tbody|tr|td|th|ul|ol|li|img|h[1-6]"
MARKUP = re.compile(
    rf"""(?=[\\{{}}$*_`~&<\]\ue200-\ue206【\u200b\u00ad])(?:
      (?P<unseen>
        \\(?:{STYLES})\s?\{{ | \\! | [\u200b\u00ad] | (?<=[_^])\{{
        | </?(?:{INLINE_TAGS})(?:\s[a-z-]+=[^<>\n]{{0,500}})?>
        | \ue200[^\ue200\ue201]{{0,200}}\ue201 | 【[^【】]{{0,200}}】
      )
    | (?P<gap>
        \\(?:begin|end|tag|label|ref|hspace)\{{[^{{}}]{{0,40}}\}} | \\(?:{GAPS})(?![a-zA-Z])
        | \\[a-zA-Z]+\{{ | \\[\\()\[\]] | \$\$ | \}}\{{
        | </?(?:{BLOCK_TAGS})(?:\s[a-z-]+=[^<>\n]{{0,500}})?\s?/?> | <sup>[^<>]{{0,20}}</sup>
      )
    | (?P<link>\]\((?:[a-z]+:|[/\#.])[^\s()]{{0,2000}}\))
    | (?P<thin>\\[,;:\ ] | (?<=[\d}}])~(?=\d{{3}}\b|\\|[a-z]))
    | \{{(?P<braced>[,.])\}}
    | \\(?P<symbol>{"|".join(SYMBOLS)})(?![a-zA-Z])
    | \\(?P<escaped>[$%&\#_*.~{{}}|+-])
    | (?P<entity>&\#?\w{{2,8}};)
    | (?P<formula>\$(?=[^\s$](?:\\.|[^$\n|\\]){{0,200}}?(?<![\s(])\$(?!\d)))
    | (?P<style>[*`}}]+|_+|~~)
    )""",
    re.VERBOSE,
)


class Page:
    """`text` is what is seen, and `source` leads from a place in it back to the original."""

    def __init__(self, original: str) -> None:
        pieces: list[str] = []
        # Where each piece starts on the page, and the stretch of the original that it draws.
        self._starts: list[int] = []
        self._drawn: list[tuple[int, int, bool]] = []
        seen = done = 0

        def add(piece: str, start: int, end: int, is_markup: bool) -> None:
            nonlocal seen
            if piece:
                pieces.append(piece)
                self._starts.append(seen)
                self._drawn.append((start, end, is_markup))
                seen += len(piece)

        for markup in MARKUP.finditer(original):
            add(original[done : markup.start()], done, markup.start(), False)
            add(_drawing(markup), *markup.span(), True)
            done = markup.end()
        add(original[done:], done, len(original), False)
        self.text = "".join(pieces)

    def source(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original that draws `text[start:end]`."""
        return self._character(start)[0], self._character(end - 1)[1]

    def _character(self, place: int) -> tuple[int, int]:
        piece = bisect_right(self._starts, place) - 1
        start, end, is_markup = self._drawn[piece]
        at = start + place - self._starts[piece]
        return (start, end) if is_markup else (at, at + 1)


def _drawing(markup: re.Match[str]) -> str:
    kind = markup.lastgroup or ""
    if kind == "style":
        # Between two words it is no emphasis: 120*150 is a product, and net_debt a name.
        start, end = markup.span()
        before, after = markup.string[start - 1 : start], markup.string[end : end + 1]
        return markup[0] if before.isalnum() and after.isalnum() else ""
    if kind == "entity":
        return html.unescape(markup[0])
    if kind == "symbol":
        return SYMBOLS[markup[kind]]
    fixed = {"unseen": "", "formula": "", "gap": " ", "link": "]", "thin": THIN_SPACE}
    return fixed.get(kind, markup[kind])
