"""A model's tree as a graph, with all its numbers."""

import io
import re

import networkx as nx

from core.model.layout import tree_graph
from core.model.model import Model
from core.model.steps import shown_names

_WEIGHTS = ("w_1", "w_a", "w_b", "w_ab", "w_aa", "w_bb")


def source(model: Model) -> str:
    """Edges lead from a node to its operands a and b. Weights and bounds are standardised."""
    tree, scaling = model.tree, model.scaling
    names, target = shown_names(model)
    graph = tree_graph(tree, names)
    graph.graph.update(
        target=target,
        mean=float(scaling.y_mean),
        scale=float(scaling.y_scale),
        guard=model.clips,
    )
    for locus, gene in enumerate(tree.genes):
        vertex = graph.nodes[locus]
        vertex["low"], vertex["high"] = model.bounds[locus].tolist()
        if gene > 0:
            vertex.update(zip(_WEIGHTS, model.weights[locus].tolist(), strict=True))
            for operand, child in zip("ab", tree.children(locus), strict=True):
                graph.edges[locus, child]["operand"] = operand
        else:
            column = -1 - gene
            vertex.update(mean=float(scaling.x_mean[column]), scale=float(scaling.x_scale[column]))
    nx.write_graphml_xml(graph, file := io.BytesIO())
    # NetworkX writes Python's spelling, which is not a boolean of XML Schema.
    text = file.getvalue().decode()
    (key,) = re.findall(r'<key id="(\w+)" for="graph" attr.name="guard"', text)
    return re.sub(rf'<data key="{key}">\w+', lambda data: data[0].lower(), text)
