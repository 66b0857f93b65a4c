"""Cards that show the run, for any page to use."""
