"""Reading tables, preparing them, and the built-in problems."""
