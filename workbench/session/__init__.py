"""One visitor's stay: actions, frames, background work, and the shell around the pages."""
