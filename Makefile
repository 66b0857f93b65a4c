# `make run` and `make test` each set up all they need, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PORT ?= 5006
PYTEST := $(BIN)/pytest -q -n 2 --dist worksteal
HAS_CHROMIUM := for name in chromium-headless-shell chromium chromium-browser google-chrome; \
	do command -v $$name && exit; done
CAN_APT := [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release
APT_INSTALL := apt-get update -qq && apt-get install -y -qq --no-install-recommends fonts-dejavu-core

# The test install leaves each module to be byte-compiled when it is first imported.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick firefox check compiled browser debian-chromium

run: .venv/run.ready
	$(BIN)/pnn-workbench serve --port $(PORT) --show

test:
	$(MAKE) --jobs=2 browser compiled check
	$(PYTEST)

# No browser, and none of the tests that are marked slow.
quick:
	$(MAKE) --jobs=2 compiled check
	$(PYTEST) --ignore tests/browser -m "not slow"

firefox: compiled
	@command -v firefox || command -v firefox-esr || { $(CAN_APT) && $(APT_INSTALL) firefox-esr; } \
		|| { echo "Put Firefox on the PATH first."; exit 1; }
	$(BIN)/pytest -q tests/firefox

# Or else every test process would compile the kernels for itself.
compiled: .venv/test.ready
	$(BIN)/python -c "from workbench.server.warm import warm_up; warm_up()"

check: .venv/test.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests use a Chromium on the PATH, or else Playwright's own.
browser: debian-chromium .venv/test.ready
	@$(HAS_CHROMIUM); $(BIN)/playwright install --only-shell chromium

debian-chromium:
	@$(HAS_CHROMIUM); if $(CAN_APT); then $(APT_INSTALL) chromium-headless-shell; fi

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test.ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[test]'
	touch $@ .venv/run.ready
