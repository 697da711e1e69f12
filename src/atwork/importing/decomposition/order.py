"""Read the `(after ...)` of an outline's lines, and refuse what only resembles one."""

import re
from collections import defaultdict
from collections.abc import Collection
from difflib import get_close_matches

from atwork.errors import AtworkError
from atwork.importing.decomposition.tree import Node
from atwork.importing.files import Warn
from atwork.study.cells import fold

# A bracket, closed or not, with its first word and the rest.
REMARK = re.compile(r"\s*[(\[]\s*([^\W\d]+(?: on\b)?)[:\s]*([^()\[\]]+?)\s*(?:[)\]][.,;]?|$)")
OTHER_ORDERS = ("before", "depends on", "requires", "needs", "following", "follows", "then")


def link(nodes: list[Node], warn: Warn) -> None:
    bare = {node: fold(REMARK.sub("", node.name)) for node in nodes}
    siblings: dict[Node | None, dict[str, Node]] = defaultdict(dict)
    for node in nodes:
        unordered = REMARK.sub(lambda remark: remark[0] * (fold(remark[1]) != "after"), node.name)
        for label in filter(None, (bare[node], fold(unordered), fold(node.name), node.id)):
            siblings[node.parent][label] = node
    for node in nodes:
        known = siblings[node.parent]
        for remark in list(REMARK.finditer(node.name)):
            word, text = fold(remark[1]), remark[2]
            labels = [text] if fold(text) in known else re.split(r"[,;&]| and ", text)
            unknown = [label.strip() for label in labels if fold(label) not in known]
            if word == "after" and not unknown:
                node.after += [known[fold(label)] for label in labels]
                node.name = node.name.replace(remark[0], "").strip()
            elif word == "after":
                others = [label for label, sibling in known.items() if sibling is not node]
                if len(unknown) < len(labels) or _may_be_subtask(text, others, bare.values()):
                    raise AtworkError(
                        f"{node.place}: '{unknown[0]}' is not a sibling of '{bare[node]}'. Give "
                        "the number or name of one or, if it is no order, leave out the brackets."
                    )
                warn(f"{node.place}: '(after {text})' names no subtask, so it is part of the name.")
            elif not unknown and (word in OTHER_ORDERS or get_close_matches(word, ["after"])):
                raise AtworkError(
                    f"{node.place}: '{remark[0].strip()}' seems to give an order. Write (after "
                    "...) on the later subtask or, if it is no order, leave out the brackets."
                )


def _may_be_subtask(text: str, siblings: list[str], names: Collection[str]) -> bool:
    """Whether it is unlike the words in "Profit (after tax)"."""
    words = [word for label in siblings for word in label.split() if len(word) > 3]
    return (
        not text.islower()
        or any(character.isdigit() for character in text)
        or bool(get_close_matches(fold(text), names, cutoff=0.75))
        or any(get_close_matches(word, words, cutoff=0.8) for word in fold(text).split())
    )
