"""How trees come about."""
