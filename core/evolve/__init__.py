"""The search of Table 2.3: its settings, operators, generations and runs."""
