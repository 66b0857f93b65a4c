"""Geometric semantic GP, racing against the sphere bound."""
