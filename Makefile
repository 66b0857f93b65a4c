# `make run` and `make test` each set up all they need, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PORT ?= 5006

.PHONY: run test quick firefox check compiled browser

run: .venv/run.ready
	$(BIN)/pnn-workbench serve --port $(PORT) --show

test:
	$(MAKE) --jobs=2 check compiled browser
	$(BIN)/pytest -q -n 2 --dist worksteal

firefox: compiled
	$(BIN)/pytest -q tests/firefox

# No browser, and none of the tests that are marked slow.
quick:
	$(MAKE) --jobs=2 check compiled
	$(BIN)/pytest -q -n 2 --dist worksteal --ignore tests/browser -m "not slow"

# Or else every test process would compile the kernels for itself.
compiled: .venv/test.ready
	$(BIN)/python -c "from workbench.server.warm import warm_up; warm_up()"

check: .venv/test.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests use a Chromium on the PATH, or else Playwright's own.
browser: .venv/test.ready
	@if command -v chromium || command -v chromium-browser || command -v google-chrome; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; \
	else $(BIN)/playwright install chromium; fi

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test.ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[test]'
	touch $@ .venv/run.ready
