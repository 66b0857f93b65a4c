"""A model's tree as a graph, with all its numbers."""

import io
import re
from dataclasses import asdict

import networkx as nx

from core.model.formula.notation import shown_names
from core.model.layout import tree_graph
from core.model.model import Model

_WEIGHTS = ("w_1", "w_a", "w_b", "w_ab", "w_aa", "w_bb")


def source(model: Model) -> str:
    """Edges lead from a node to its operands a and b. Weights and bounds are standardised."""
    network, tree = model.network, model.tree
    names, target = shown_names(model)
    graph = tree_graph(tree, names)
    graph.graph.update(target=target, **asdict(model.y_transform), guard=model.clips)
    for locus, gene in enumerate(tree.genes):
        vertex = graph.nodes[locus]
        vertex["low"], vertex["high"] = network.bounds[locus].tolist()
        if gene > 0:
            vertex.update(zip(_WEIGHTS, network.weights[locus].tolist(), strict=True))
            for operand, child in zip("ab", tree.children(locus), strict=True):
                graph.edges[locus, child]["operand"] = operand
        else:
            vertex.update(asdict(model.x_transform.column(-1 - gene)))
    nx.write_graphml_xml(graph, file := io.BytesIO())
    # NetworkX writes Python's spelling, which is not a boolean of XML Schema.
    text = file.getvalue().decode()
    (key,) = re.findall(r'<key id="(\w+)" for="graph" attr.name="guard"', text)
    return re.sub(rf'<data key="{key}">\w+', lambda data: data[0].lower(), text)
