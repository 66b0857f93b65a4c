"""Inductive genetic programming of polynomial networks, and geometric semantic GP."""
