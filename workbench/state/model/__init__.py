"""From the present data to a front of models, the one on show, and its predictions."""
