"""Measurements of runs and models. Nothing here changes what it looks at."""
