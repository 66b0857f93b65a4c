"""The cards of the Model page."""
