"""Choosing settings on evidence: repeated runs at equal budgets, and what they show."""
