"""Figures that are built once and then fed numbers."""
