"""A directed graph as GraphML.

A study's graphs have millions of elements, too many to make one by one as NetworkX does.
So lxml writes each distinct piece once, and Polars puts the pieces together.
"""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any

import polars as pl
from lxml import etree
from lxml.builder import E

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
TYPES: dict[type, str] = {bool: "boolean", int: "long", float: "double", str: "string"}
IDS = {"graph": [], "node": ["id"], "edge": ["source", "target"]}


def graphml(nodes: pl.DataFrame, edges: pl.DataFrame, about: Mapping[str, Any]) -> str:
    """Each column but the IDS is an attribute, which a null leaves out. No two may share a name."""
    frames = {"graph": pl.DataFrame([about]), "node": nodes, "edge": edges}
    keys = [_key(column, tag) for tag in IDS for column in _attributes(frames[tag], tag)]
    document = E.graphml(*keys, E.graph("{}", edgedefault="directed"), xmlns=NAMESPACE)
    content = [_data(name, value) for name, value in about.items()]
    content += [_elements(nodes, "node"), _elements(edges, "edge")]
    shape = etree.tostring(document, encoding="utf-8", xml_declaration=True).decode()
    return shape.format("\n".join(content))


def _attributes(frame: pl.DataFrame, tag: str) -> list[pl.Series]:
    return [column for column in frame if column.name not in IDS[tag] and column.count()]


def _key(column: pl.Series, tag: str) -> Any:
    name, kind = column.name, TYPES[column.dtype.to_python()]
    return E.key({"id": name, "for": tag, "attr.name": name, "attr.type": kind})


def _elements(frame: pl.DataFrame, tag: str) -> str:
    ids = [_each(frame[name], escape) for name in IDS[tag]]
    data = [_each(column, partial(_data, column.name)) for column in _attributes(frame, tag)]
    shape = etree.tostring(E(tag, "{}" * len(data), dict.fromkeys(IDS[tag], "{}")), encoding=str)
    return pl.select(pl.format(shape, *ids, *data).str.join("\n")).item()


def _each(column: pl.Series, write: Callable[[Any], str]) -> pl.Series:
    distinct = column.drop_nulls().unique()
    written = pl.Series(map(write, distinct), dtype=pl.String)
    return column.replace_strict(distinct, written, default="", return_dtype=pl.String)


def _data(name: str, value: Any) -> str:
    return etree.tostring(E.data(str(value), key=name), encoding=str)
