"""The cards of the Landscape page."""
