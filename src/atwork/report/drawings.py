"""Each participant's figures and graph file: most of a report's work, so it is shared out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tqdm import tqdm

from atwork.cores import spread
from atwork.report.figures.semantic_graph import graph_plot
from atwork.report.figures.timeline import timeline_plot
from atwork.report.graphml import graphml
from atwork.report.results import Row
from atwork.report.semantic_graph import SemanticGraph

ROWS_WORTH_SPREADING = 20_000


class Drawings(NamedTuple):
    """Each is empty if there is nothing to draw."""

    timeline: str
    graph: str
    graphml: str


@dataclass(frozen=True)
class Material:
    """All that one participant's drawings are made from."""

    participant_id: str
    subtasks: Mapping[str, Row]
    turns: list[int]
    mentions: list[Row]
    graph: SemanticGraph | None
    is_synthetic: bool

    def draw(self) -> Drawings:
        timeline = graph = file = ""
        if self.mentions:
            timeline = timeline_plot(self.subtasks, self.turns, self.mentions, self.is_synthetic)
        if self.graph:
            graph = graph_plot(self.graph, self.is_synthetic)
            about = {"participant_id": self.participant_id, "synthetic": self.is_synthetic}
            file = graphml(self.graph.nodes, self.graph.edges, about)
        return Drawings(timeline, graph, file)


def drawings(materials: Sequence[Material]) -> Iterable[Drawings]:
    size = sum(len(material.graph.edges) for material in materials if material.graph)
    drawn = spread([material.draw for material in materials], size >= ROWS_WORTH_SPREADING)
    return tqdm(drawn, "Participants", len(materials), delay=2)
