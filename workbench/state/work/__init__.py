"""All of a visitor's work: as one file to save, and as a folder that outlives the page."""
