# These targets need only Python 3.11+ and make. Without uv on the PATH, it is fetched into .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --frozen

.PHONY: serve test check bench faults schema

serve: $(UV)
	$(RUN) --no-dev awen serve --demo

test: $(UV)
	$(RUN) pytest -n auto $(TESTS)

check: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

bench: $(UV)
	$(RUN) python -m benchmarks.api
	$(RUN) python -m benchmarks.scale
	$(RUN) python -m benchmarks.operations
	$(RUN) python -m benchmarks.bounds
	$(RUN) python -m benchmarks.bounds --storage postgresql
	$(RUN) python -m benchmarks.pictures
	$(RUN) python -m benchmarks.odds
	$(RUN) python -m benchmarks.tables
	$(RUN) python -m benchmarks.simulation
	$(RUN) python -m benchmarks.power_plays

faults: $(UV)
	$(RUN) python -m tests.chaos $(FAULTS)

schema: $(UV)
	$(RUN) awen schema > schema.graphql

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
