# Each target sets up all that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: example test lint floors

example: .venv/installed
	$(BIN)/dbt build
	$(BIN)/atwork report .

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint models analyses tests/data

# The tests, with every dependency at the lowest version that pyproject.toml allows.
floors: .venv-floors/installed
	.venv-floors/bin/pytest --numprocesses 2 --dist loadgroup

.venv-floors/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-floors
	sed -nE 's/.*"([a-z0-9-]+)(\[[a-z]+\])?>=([0-9.]+).*/\1==\3/p' $< > .venv-floors/floors.txt
	.venv-floors/bin/pip install --quiet --constraint .venv-floors/floors.txt --editable ".[test]"
	touch $@

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
