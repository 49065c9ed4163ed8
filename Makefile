PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
HOSTS ?= build/hosts

.PHONY: demo test test-hosts lint

demo: $(VENV)/.installed
	$(BIN)/skilllint check examples
	$(BIN)/skillpack build examples

test: $(VENV)/.installed
	$(BIN)/pytest -q -n auto

# The real assistants, against a mock model, in a network namespace that has only loopback. Needs Linux, npm and ip.
test-hosts: $(VENV)/.installed $(HOSTS)/.installed
	SKILLLINT_HOSTS=$(abspath $(HOSTS)) unshare --net --map-root-user \
		sh -c 'ip link set lo up && exec $(BIN)/pytest -q tests/live'

$(HOSTS)/.installed: tests/live/package.json
	mkdir -p $(HOSTS)
	cp $< $(HOSTS)/
	npm install --prefix $(HOSTS) --ignore-scripts --no-audit --no-fund
	touch $@

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
