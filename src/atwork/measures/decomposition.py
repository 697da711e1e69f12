"""The task's decomposition as a graph: its cycles, and distances in it (Section 3.1)."""

import networkx as nx
import polars as pl

CYCLES = pl.Schema(
    {"seed": pl.String(), "source_row": pl.Int64(), "subtask_ids": pl.List(pl.String)}
)
DISTANCES = pl.Schema({"from_id": pl.String, "to_id": pl.String, "hops": pl.Int64})
IMPLIED_ROOT = ""  # no id is blank


def cycles(subtasks: pl.DataFrame, dependencies: pl.DataFrame) -> pl.DataFrame:
    """One cycle from each tangle of parents or of dependencies."""
    links = {
        "subtasks": subtasks.select("parent_id", "subtask_id", "source_row"),
        "dependencies": dependencies.select("before_id", "after_id", "source_row"),
    }
    found = []
    for seed, edges in links.items():
        graph = nx.DiGraph(
            (start, end, {"row": row}) for start, end, row in edges.drop_nulls().rows()
        )
        for tangle in nx.strongly_connected_components(graph):
            if (within := graph.subgraph(tangle)).number_of_edges():
                cycle = nx.find_cycle(within, min(tangle))
                last_row = max(graph.edges[edge]["row"] for edge in cycle)
                found.append((seed, last_row, [cycle[0][0], *(end for _, end in cycle)]))
    return pl.DataFrame(sorted(found), schema=CYCLES, orient="row")


def subtask_distances(edges: pl.DataFrame, among: pl.Series, distance_edges: str) -> pl.DataFrame:
    """Count hops between subtasks, ignoring direction (d in Eq. 11)."""
    if distance_edges == "hierarchy":
        edges = edges.filter(kind="hierarchy")
    graph = nx.Graph(edges.select(pl.col("from_id").fill_null(IMPLIED_ROOT), "to_id").rows())
    ids = among.unique().sort()
    frames = [pl.DataFrame(schema=DISTANCES)]
    for start in ids:
        reached = nx.single_source_shortest_path_length(graph, start)
        hops = [reached[end] for end in ids.to_list()]
        frames.append(pl.DataFrame({"from_id": start, "to_id": ids, "hops": hops}, DISTANCES))
    return pl.concat(frames)
