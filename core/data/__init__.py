"""`Dataset`, the built-in problems, and the way from a user's file to a dataset."""
