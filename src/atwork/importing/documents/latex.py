"""The text that a LaTeX source prints."""

import logging
import re

from atwork.importing import files

# By macro, its arguments and what is printed of them, where pylatexenc loses or adds text.
MACROS = {
    **dict.fromkeys(("cite", "citep", "citet", "ref", "eqref", "includegraphics"), ("*[[{", "")),
    **dict.fromkeys(("pagestyle", "thispagestyle", "bibliographystyle", "cline"), ("{", "")),
    **dict.fromkeys(("title", "author", "date", "caption", "paragraph"), ("[{", "\n%(2)s\n")),
    **dict.fromkeys(("chapter", "section", "subsection", "subsubsection"), ("*[{", "\n%(3)s\n")),
    **dict.fromkeys(("texttt", "textsf", "mbox", "url"), ("{", "%(1)s")),
    **dict.fromkeys(("maketitle", "today"), ("", "")),
    "href": ("{{", "%(2)s"),
    "multicolumn": ("{{{", "%(3)s"),
}
GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
CODE_OR_COMMENT = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted(?=\}\{))\}(?:\{\w+\})?(?P<code>.*?)(?:\\end\{\1\}|\Z)"
    r"|\\verb(?P<mark>[^\w\s])(?P<short>[^\n]*?)(?P=mark)|(?P<escaped>\\[\\%])"
    r"|%[^\n]*\n?|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)|\\iffalse\b.*?(?:\\fi\b|\Z)",
    re.DOTALL,
)
CONSTANT = re.compile(rf"\\(?:newcommand\*?|def)\{{?\\([A-Za-z]+)\}}?{GROUP}")
PLACE = "\ue000"  # of a piece of code, which is printed as it is written


def text(source: str, left_out: list[str]) -> str:
    from pylatexenc import latex2text, latexwalker, macrospec

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)  # it logs each flaw it gets past
    grammar = latexwalker.get_default_latex_context_db()
    specs = [macrospec.MacroSpec(name, arguments) for name, (arguments, _) in MACROS.items()]
    grammar.add_context_category("atwork", specs, prepend=True)
    printing = latex2text.get_default_latex_context_db()
    forms = [latex2text.MacroTextSpec(name, printed) for name, (_, printed) in MACROS.items()]
    printing.add_context_category("atwork", forms, prepend=True)

    code: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if piece := found["code"] or found["short"]:
            code.append(piece)
            return f"{PLACE}{len(code) - 1}{PLACE}"
        return found["escaped"] or ""

    source = CODE_OR_COMMENT.sub(set_aside, source.replace(PLACE, ""))
    source = source.partition(r"\end{document}")[0]
    constants = dict(CONSTANT.findall(source))
    preamble, _, body = source.rpartition(r"\begin{document}")
    titles = re.finditer(rf"\\(?:title|author|date){GROUP}", preamble * (r"\maketitle" in body))
    body = "".join(title[0] for title in titles) + CONSTANT.sub("", body)
    body = re.sub(r"\\([A-Za-z]+)", lambda macro: constants.get(macro[1], macro[0]), body)
    for name in re.findall(r"\\(?:input|include|bibliography)\{([^{}]*)\}", body):
        left_out.append(f"the file '{name}' (import the PDF to have it)")
    with files.parsing("LaTeX"):
        printed = latex2text.LatexNodes2Text(printing).latex_to_text(body, latex_context=grammar)
    return re.sub(rf"{PLACE}(\d+){PLACE}", lambda place: code[int(place[1])], printed)
