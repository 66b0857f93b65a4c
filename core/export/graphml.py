"""A model's tree as a graph, with all its numbers."""

import io
import re
from dataclasses import asdict

import networkx as nx

from core.model.formula import leaf_labels
from core.model.formula.notation import shown_names
from core.model.layout import tree_graph
from core.model.model import Model
from core.model.outline import Vertex, outline

_WEIGHTS = ("w_1", "w_a", "w_b", "w_ab", "w_aa", "w_bb")


def source(model: Model) -> str:
    names, target = shown_names(model)
    graph = _operations(outline(model.expression, names)) if model.expression else _network(model)
    graph.graph.update(target=target, guard=model.clips)
    nx.write_graphml_xml(graph, file := io.BytesIO())
    # NetworkX writes Python's spelling, which is not a boolean of XML Schema.
    text = file.getvalue().decode()
    (key,) = re.findall(r'<key id="(\w+)" for="graph" attr.name="guard"', text)
    return re.sub(rf'<data key="{key}">\w+', lambda data: data[0].lower(), text)


def _operations(root: Vertex) -> nx.DiGraph:
    """Edges lead from an operation to its operands. Values are in the user's units."""
    graph = nx.DiGraph()

    def add(vertex: Vertex) -> int:
        value = {} if vertex.value is None else {"value": float(vertex.value)}
        graph.add_node(number := len(graph), kind=vertex.kind, label=vertex.label, **value)
        graph.add_edges_from([(number, add(child)) for child in vertex.children])
        return number

    add(root)
    return graph


def _network(model: Model) -> nx.DiGraph:
    """Edges lead from a node to its operands a and b. Weights and bounds are standardised."""
    network, tree = model.network, model.tree
    graph = tree_graph(tree, leaf_labels(model))
    graph.graph.update(asdict(model.y_transform))
    for locus, gene in enumerate(tree.genes):
        vertex = graph.nodes[locus]
        vertex["low"], vertex["high"] = network.bounds[locus].tolist()
        if gene > 0:
            vertex.update(zip(_WEIGHTS, network.weights[locus].tolist(), strict=True))
            for operand, child in zip("ab", tree.children(locus), strict=True):
                graph.edges[locus, child]["operand"] = operand
        else:
            vertex.update(asdict(model.given_derived.x_transform.column(-1 - gene)))
    return graph
