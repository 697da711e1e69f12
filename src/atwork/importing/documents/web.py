"""The text that a browser shows of some HTML."""

import re
import warnings
from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import Tag

BLOCKS = {
    *("p", "div", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th"),
    *("section", "article", "aside", "header", "footer", "main", "nav", "address", "center"),
    *("figure", "figcaption", "details", "summary", "legend", "text"),
}
UNSEEN = {"title", "script", "style", "template", "noscript", "button", "select", "desc", "xml"}
UNSEEN |= {"annotation", "annotation-xml", "del", "model-thoughts"}
FOR_SCREEN_READERS = {"sr-only", "visually-hidden", "cdk-visually-hidden", "anchor-link"}
HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.I)
CONDITIONAL = re.compile(r"@media[^{}]*\{(?:[^{}]*\{[^{}]*\})*")
RULE = re.compile(r"(?:^|(?<=[{}]))([^{}]*)\{([^{}]*)\}")
# What stands between the parts of a formula, so that their digits stay apart.
BETWEEN = {"mfrac": " / ", "msup": "^", "msub": "_", "msubsup": " ", "mtr": " ", "mtable": " "}


def parse(html: str) -> Tag:
    from bs4 import BeautifulSoup

    with warnings.catch_warnings(action="ignore"):  # that it looks like XML or a file's name
        page = BeautifulSoup(html, "html.parser")
    hidden = _hidden_by_styles("\n".join(style.text for style in page.find_all("style")))
    for tag in page.find_all(True):
        classes = set(tag.get_attribute_list("class"))
        if (
            tag.name in UNSEEN
            or tag.has_attr("hidden")
            or HIDING.search(str(tag.get("style")))
            or classes & FOR_SCREEN_READERS
            or hidden & {f"#{tag.get('id')}", *(f".{name}" for name in classes)}
            or str(tag.get("data-testid")).endswith("citation-pill")
        ):
            if tag.get("encoding") == "application/x-tex" and (math := tag.find_parent("math")):
                math["alttext"] = tag.text
            tag.clear()
    for math in page.find_all("math"):
        # KaTeX and MathJax hold a formula as MathML, and again as it is drawn.
        whole = math.find_parent(class_="katex") or math.find_parent("mjx-container") or math
        for tag in math.find_all(list(BETWEEN)):
            for part in tag.find_all(True, recursive=False)[1:]:
                part.insert_before(BETWEEN[tag.name])
        whole.string = str(math.get("alttext") or math.text)
    return page


def _hidden_by_styles(css: str) -> set[str]:
    """The classes and ids that one rule hides, and that no other rule may show again."""
    mentions = Counter(re.findall(r"[.#][\w-]+", css))
    rules = RULE.findall(CONDITIONAL.sub("", css))
    names = (
        name.strip() for names, style in rules if HIDING.search(style) for name in names.split(",")
    )
    return {name for name in names if mentions[name] == 1}


def text(element: Tag, as_written: bool = False) -> str:
    """An element's text, with a line for each paragraph, list item and table cell.

    Outside preformatted text, a line break in the source is a space, unless `as_written`.
    """
    from bs4 import NavigableString, Tag

    lines, line = list[str](), list[str]()

    def end_line(even_if_blank: bool) -> None:
        if (ended := "".join(line)).strip() or even_if_blank:
            lines.append(ended)
        line.clear()

    stack: list[tuple[object, bool]] = [(element, as_written)]
    while stack:
        node, is_kept = stack.pop()
        if isinstance(node, Tag):
            if node.name == "br" or node.name in BLOCKS:
                end_line(node.name == "br")
                stack.append((node.name == "p" and not node.contents, is_kept))
            elif node.name == "sup" and node.text.isdigit():
                line.append(" ")  # or a note's mark would become a number's last digit
            is_kept |= node.name == "pre" or "pre-wrap" in f"{node.get('style')}{node.get('class')}"
            stack += [(child, is_kept) for child in reversed(node.contents)]
        elif isinstance(node, bool):  # a block's end, and whether it is an empty paragraph
            end_line(node)
        elif type(node) is NavigableString:
            line.append(node if is_kept else re.sub(r"[ \t\r\n]+", " ", node))
    end_line(False)
    return "\n".join(lines)
