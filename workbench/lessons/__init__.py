"""Lessons are TOML files: those in this folder, and a lecturer's own. See docs/lecturer.md."""
