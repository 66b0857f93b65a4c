"""The limits on trees and schemata that a user types."""

from core.evolve.settings import MAX_DEPTH
from core.model.tree import Tree, TreeSyntaxError
from core.support.refusal import Refusal

LONGEST_TEXT = 4000
LARGEST_TREE = 255  # The splice of two such trees is within the highest size cap.
DEEPEST_TREE = MAX_DEPTH - 3  # which leaves room for the deepest insert


def read_tree(text: str) -> Tree:
    """A tree that the operators can take."""
    return operable(Tree.parse(bounded(text)))


def bounded(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise TreeSyntaxError(f"more than {LONGEST_TEXT:,} characters: it should end", LONGEST_TEXT)
    return text


def operable(tree: Tree) -> Tree:
    if not 3 <= tree.size <= LARGEST_TREE or tree.depth > DEEPEST_TREE:
        raise Refusal(
            f"the tree must have a size from 3 to {LARGEST_TREE} and a depth of at most "
            f"{DEEPEST_TREE}, not {tree.size} and {tree.depth}"
        )
    return tree
