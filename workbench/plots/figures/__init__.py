"""Draws a `Sheet` with Matplotlib, for a slide or a handout."""
