"""A run to and from bytes, under the names that the workbench calls."""

from core.run import Run

to_bytes, read = Run.to_bytes, Run.read
