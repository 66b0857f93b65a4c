"""The cards of the Timeline page."""
