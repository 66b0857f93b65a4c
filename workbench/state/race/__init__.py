"""The state of the semantic page, free of Panel."""
