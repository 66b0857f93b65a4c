"""A package, so that one browser serves all of it and Playwright's event loop ends with it."""
