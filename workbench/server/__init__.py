"""The server, and what joins one browser tab to its state and pages."""
