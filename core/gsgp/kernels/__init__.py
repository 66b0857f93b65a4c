"""Compiled code of the semantic search."""
