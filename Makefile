# `make demo` and `make test` set up all that they need, given Python 3.11.5 or newer.

PYTHON ?= python3
# Tests of real processes often wait, so even two cores have room for three.
WORKERS ?= 3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install

.PHONY: bench demo drill test test-packaging lint

demo: $(VENV)/.run
	$(BIN)/kitebase demo $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n $(WORKERS) --dist worksteal $(ARGS)

test-packaging: $(VENV)/.dev
	$(BIN)/pytest -m packaging tests/processes $(ARGS)

bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

drill: $(VENV)/.dev
	$(BIN)/python -m tests.drill $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	! LC_ALL=C.UTF-8 grep -rnE '^.{121}' templates
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11, 5) and "Kitebase needs Python 3.11.5 or newer. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[dev,search]'
	@touch $@ $(VENV)/.run
