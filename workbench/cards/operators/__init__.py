"""The cards that explain births, try operators on typed trees, and compare generators."""
