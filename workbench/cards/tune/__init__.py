"""A μ × κ map, or two sets of settings compared, from repeated runs."""
