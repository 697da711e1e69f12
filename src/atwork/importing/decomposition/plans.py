"""Read the plans of a hierarchical task analysis, such as "Plan 2: do 2.1 then 2.2", as order."""

import re
from itertools import pairwise

from atwork.importing.decomposition.tree import Node
from atwork.importing.files import Warn

# "Plan 2: Rapid growth" is a subtask's name.
PLAN = re.compile(
    r"[(\[]?plan(?: (?:for )?(?P<owner>\d+(?:\.\d+)*))? ?[:.–—-] *(?P<body>"
    r"(?:do|if|repeat|perform|either|first|in (?:any )?order)\b.*?|.*?\bthen \d.*?"
    r"|\d[\d.]*\W+(?:(?:and|or) )?\d.*?)[.)\]]*",
    re.IGNORECASE,
)
IN_ORDER = re.compile(r",? ?\bin (?:that |this )?(?:order|sequence)\b:?")
THEN = re.compile(r"[,;]? (?:and )?(?:then|followed by)(?: do)? | ?(?:->|→|>) ?")
AND = re.compile(r",? and | ?[,&+] ?")


def link(plans: list[Node], nodes: list[Node], warn: Warn) -> None:
    by_id = {node.id: node for node in nodes}
    for plan in plans:
        parts = PLAN.fullmatch(plan.name)
        assert parts
        body, listed = IN_ORDER.subn("", parts["body"].lower().replace(" in any order", ""))
        body = re.sub(r"^\s*(?:do|perform|first)\s+", "", body).strip()
        steps = [AND.split(step) for step in THEN.split(body)]
        if listed:
            steps = [[label] for step in steps for label in step]
        owner = by_id.get(parts["owner"]) if parts["owner"] else None
        known = {node.id: node for node in nodes if not owner or node.parent is owner}
        # Within plan 2, "1" means 2.1.
        known |= {(name or "").rpartition(".")[2]: n for name, n in known.items() if owner}
        if any(label not in known for step in steps for label in step):
            warn(
                f"{plan.place}: '{plan.name}' is not a plain sequence of subtasks, and was left "
                "out. Write (after ...) on the subtasks that have an order."
            )
            continue
        for earlier, later in pairwise(steps):
            for label in later:
                known[label].after += [known[before] for before in earlier]
