"""Each view of the workbench, declared once. `card.py` says how."""
