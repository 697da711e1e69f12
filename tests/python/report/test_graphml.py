import networkx as nx
import polars as pl
import pytest

from atwork.report.graphml import graphml

HOSTILE = ["<b>&amp;\"'", "{} {0} %s", "]]><!-- -->", '"/><node id="x', "é 表 😀", " padded "]


def read_back(nodes, edges, **about):
    return nx.parse_graphml(graphml(pl.DataFrame(nodes), pl.DataFrame(edges), about))


@pytest.mark.parametrize("text", HOSTILE)
def test_ids_and_text_come_back_as_they_were(text):
    lines = f"{text}\r\n\t{text}"
    graph = read_back(
        {"id": [text, "plain"], "text": [lines, None]},
        {"source": [text], "target": ["plain"], "kind": [text]},
        participant_id=text,
    )
    assert dict(graph.nodes(data=True)) == {text: {"text": lines}, "plain": {}}
    assert list(graph.edges(data=True)) == [(text, "plain", {"kind": text})]
    assert graph.graph["participant_id"] == text


def test_values_keep_their_types_and_nulls_are_left_out():
    graph = read_back(
        {"id": ["a", "b"], "turn": [0, None], "subtask_id": ["1.10", "007"], "text": [None, None]},
        {"source": ["a", "b"], "target": ["b", "a"], "weight": [0.1 + 0.2, None]},
        synthetic=False,
    )
    assert repr(dict(graph.nodes(data=True))) == repr(
        {"a": {"turn": 0, "subtask_id": "1.10"}, "b": {"subtask_id": "007"}}
    )
    assert list(graph.edges(data=True)) == [("a", "b", {"weight": 0.1 + 0.2}), ("b", "a", {})]
    assert graph.graph["synthetic"] is False


def test_a_graph_may_have_no_edges():
    edges = pl.DataFrame(schema={"source": pl.String, "target": pl.String, "weight": pl.Float64})
    graph = read_back({"id": ["a"]}, edges, synthetic=True)
    assert (list(graph.nodes), list(graph.edges)) == (["a"], [])
