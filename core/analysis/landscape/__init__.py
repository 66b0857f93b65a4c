"""How fitness varies from tree to tree."""
