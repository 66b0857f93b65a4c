"""The state of the Tune page, free of Panel."""
