# These targets need only Python 3.11+ and make. Without uv on the PATH, it is fetched into .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --frozen

.PHONY: serve test check bench faults schema client-types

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
	$(RUN) python -m benchmarks.events
	$(RUN) python -m benchmarks.scale
	$(RUN) python -m benchmarks.operations
	$(RUN) python -m benchmarks.bounds
	$(RUN) python -m benchmarks.bounds --storage postgresql
	$(RUN) python -m benchmarks.pictures
	$(RUN) python -m benchmarks.odds
	$(RUN) python -m benchmarks.tables
	$(RUN) python -m benchmarks.simulation
	$(RUN) python -m benchmarks.encounters
	$(RUN) python -m benchmarks.power_plays

faults: $(UV)
	$(RUN) python -m tests.chaos $(FAULTS)

schema: $(UV)
	$(RUN) awen schema > schema.graphql

# `npm pack` runs this, so it needs Node.js too. npx keeps node_modules out of the Python package.
CLIENT := services/api/awen_api/page/client
NPX := npx --yes --no-dry-run -p openapi-typescript@7.13.0 -p typescript@5.9.3

client-types: $(UV)
	$(RUN) awen schema --openapi | $(NPX) openapi-typescript -o $(CLIENT)/openapi.d.ts >&2
	rm -f $(CLIENT)/client.d.ts
	$(NPX) tsc $(CLIENT)/client.js --checkJs --strict --declaration --emitDeclarationOnly \
		--module nodenext --target es2022 >&2

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
