"""GraphML, for Gephi, yEd and Cytoscape. It is written only."""

import os
import re

lazy import networkx as nx

from fca_explore.core.files import atomic_path

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write(graph: nx.DiGraph, path: str | os.PathLike[str]) -> None:
    """GraphML has no lists, so the graph's intents become texts, parted by semicolons."""
    for _, data in graph.nodes(data=True):
        data["intent"] = _NOT_XML.sub("\ufffd", "; ".join(data["intent"]))
    with atomic_path(path) as temporary:
        nx.write_graphml(graph, temporary, named_key_ids=True)
