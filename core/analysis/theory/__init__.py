"""The chapter's theory, beside the engine."""
