# Each target sets up all that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: example test lint

example: .venv/installed
	$(BIN)/dbt build
	$(BIN)/atwork report .

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models analyses tests/data

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
