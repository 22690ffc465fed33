# `make demo` and `make test` set up all that they need, given Python 3.11.5 or newer.

PYTHON ?= python3
# Tests of real processes often wait, so even two cores have room for three.
WORKERS ?= 3
BIN := .venv/bin

.PHONY: bench demo drill test test-packaging lint

demo: .venv/.run
	$(BIN)/kitebase demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n $(WORKERS) --dist worksteal $(ARGS)

test-packaging: .venv/.dev
	$(BIN)/pytest -m packaging tests/processes $(ARGS)

bench: .venv/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

drill: .venv/.dev
	$(BIN)/python -m tests.drill $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	! LC_ALL=C.UTF-8 grep -rnE '^.{121}' templates
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11, 5) and "Kitebase needs Python 3.11.5 or newer. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,search]'
	@touch $@ .venv/.run
