"""Each participant's figures and graph file: most of a report's work, so shared out and kept."""

import io
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

from tqdm import tqdm

from atwork.cores import spread
from atwork.report.figures.semantic_graph import graph_plot
from atwork.report.figures.timeline import timeline_plot
from atwork.report.results import Results, Row
from atwork.report.semantic_graph import SemanticGraph
from atwork.study.cache import Cache, digest

ROWS_WORTH_SPREADING = 20_000


class Drawings(NamedTuple):
    timeline: str | None
    graph: str | None
    graphml: str | None


@dataclass(frozen=True)
class Sitter:
    """All that one participant's drawings are made from."""

    participant_id: str
    subtasks: Mapping[str, Row]
    turns: list[int]
    mentions: list[Row]
    graph: SemanticGraph | None
    is_synthetic: bool

    def key(self, release: object) -> bytes:
        frames = [self.graph.nodes, self.graph.edges] if self.graph else []
        plain = {name: value for name, value in vars(self).items() if name != "graph"}
        return digest("drawings", release, plain, [frame.write_csv() for frame in frames])

    def draw(self) -> bytes:
        timeline = graph = graphml = None
        if self.mentions:
            timeline = timeline_plot(self.subtasks, self.turns, self.mentions, self.is_synthetic)
        if self.graph:
            graph, graphml = graph_plot(self.graph, self.is_synthetic), self._graphml(self.graph)
        return zlib.compress(json.dumps([timeline, graph, graphml]).encode(), 1)

    def _graphml(self, graph: SemanticGraph) -> str:
        import networkx as nx

        # NetworkX refuses a mixed graph, so a similarity edge is marked by its kind alone.
        network = nx.DiGraph(participant_id=self.participant_id, synthetic=self.is_synthetic)
        for node in graph.nodes.iter_rows(named=True):
            network.add_node(node.pop("id"), **_without_nulls(node))
        for edge in graph.edges.iter_rows(named=True):
            network.add_edge(edge.pop("source"), edge.pop("target"), **_without_nulls(edge))
        file = io.BytesIO()
        nx.write_graphml(network, file, prettyprint=False, named_key_ids=True)
        return file.getvalue().decode()


def drawings(sitters: Sequence[Sitter], results: Results) -> Iterator[Drawings]:
    """A graph with text in it is never kept, since the cache holds none."""
    release = results.row("select code_fingerprint from fct_build"), version("matplotlib")
    keys = [sitter.key(release) for sitter in sitters]
    caches = [Cache(results.cache_dir, sitter.participant_id) for sitter in sitters]
    kept = [cache.get_many([key]).get(key) for cache, key in zip(caches, keys, strict=True)]
    todo = [sitter for sitter, found in zip(sitters, kept, strict=True) if not found]
    size = sum(len(sitter.graph.edges) for sitter in todo if sitter.graph)
    tasks = [sitter.draw for sitter in todo]
    fresh = spread(tasks) if size >= ROWS_WORTH_SPREADING else (task() for task in tasks)
    for cache, key, found in zip(tqdm(caches, "Participants", delay=2), keys, kept, strict=True):
        if not found:
            found = next(fresh)
            if not results.include_text:
                cache.put_many({key: found})
        yield Drawings(*json.loads(zlib.decompress(found)))


def _without_nulls(row: Row) -> Row:
    return {name: value for name, value in row.items() if value is not None}
