"""Compiled code. Internal: arrays in, arrays out, no checks."""
