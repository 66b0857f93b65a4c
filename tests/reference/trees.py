"""Trees as nested tuples: a leaf is −j, a node is (k, left, right)."""

from core.model.tree import Tree


def nest(tree):
    genes = iter(tree.genes)

    def read():
        gene = next(genes)
        return gene if gene < 0 else (gene, read(), read())

    return read()


def flatten(nested):
    def genes(part):
        return [part] if is_leaf(part) else [part[0], *genes(part[1]), *genes(part[2])]

    return Tree(tuple(genes(nested)))


def is_leaf(nested):
    return not isinstance(nested, tuple)


def depth(nested):
    return 0 if is_leaf(nested) else 1 + max(depth(nested[1]), depth(nested[2]))


def random_tree(rng, size, n_inputs=5, polynomials=16):
    """Exactly `size` vertices, of any shape."""

    def grow(nodes):
        if nodes == 0:
            return -int(rng.integers(1, n_inputs + 1))
        left = int(rng.integers(nodes))
        return int(rng.integers(1, polynomials + 1)), grow(left), grow(nodes - 1 - left)

    return flatten(grow(size // 2))
