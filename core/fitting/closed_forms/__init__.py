"""The search for a closed formula, by its structure.

`search` draws a `sample` and collects proposals: `sums` of products of `factors` under one of the
`links`, `shapes` of one power product, `curves` in one input, and sums with `rates` inside their
factors. `constants` fits and snaps them, and `evidence` says whether the best replaces the network,
and whether it is a law.
"""
