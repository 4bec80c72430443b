PYTHON ?= python3
VENV := .venv

.PHONY: load faults pages bench install install-dev demo test lint docs

install: $(VENV)/installed

$(VENV)/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Markalign needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --disable-pip-version-check --requirement requirements.txt
	$(VENV)/bin/pip install --disable-pip-version-check --quiet --no-deps --editable .
	@touch $@

install-dev: $(VENV)/installed-dev

$(VENV)/installed-dev: requirements-dev.txt $(VENV)/installed
	$(VENV)/bin/pip install --disable-pip-version-check --constraint requirements.txt --requirement requirements-dev.txt
	@touch $@

demo: install
	@$(VENV)/bin/markalign demo

test: install-dev
	@command -v chromium chromium-browser >/dev/null || $(VENV)/bin/playwright install chromium
	$(VENV)/bin/markalign models
	$(VENV)/bin/pytest --numprocesses 2 $(TESTS)

lint: install-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

docs: install
	$(VENV)/bin/python -m docs.generate

# Options go in ARGS, such as ARGS="--database sqlite".
# "load" must not come first: at the start of a line it is a directive of GNU make.
faults load pages: install-dev
	$(VENV)/bin/python -m benchmarks.$@ $(ARGS)

# The peers need PyTorch, so they have an environment of their own.
bench: .venv-bench/installed
	$(if $(DATA),,$(error Name the folder of graded sets: make bench DATA=folder))
	.venv-bench/bin/python -m benchmarks.speed "$(DATA)" $(ARGS)

.venv-bench/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --disable-pip-version-check --quiet --constraint requirements.txt --editable '.[bench]'
	@touch $@
