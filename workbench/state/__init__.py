"""A visitor's runs and other work, and the ways to change them. Nothing here knows Panel."""
