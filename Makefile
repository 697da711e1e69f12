# Each target sets up all that it needs.
PYTHON ?= python3
BIN := .venv/bin
# With no bytecode kept, each start of dbt and PyTorch takes nearly three times as long.
unexport PYTHONDONTWRITEBYTECODE
export UV_COMPILE_BYTECODE ?= 1

.PHONY: example test lint

example: .venv/installed
	$(BIN)/dbt build
	$(BIN)/atwork report .

# Each process has one core, on which numerical libraries' spare threads would only spin.
test: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint models analyses tests/data

# uv fetches the Python of .python-version, if the machine lacks it.
.venv/installed: pyproject.toml .python-version
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet --upgrade uv
	.venv-uv/bin/uv venv --quiet --clear --seed .venv
	.venv-uv/bin/uv pip install --quiet --python .venv --editable ".[dev]"
	touch $@
