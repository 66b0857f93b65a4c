"""Trees, fitted models, their formulas and their file."""
