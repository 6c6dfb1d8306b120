PYTHON ?= python3
PORT ?= 8000
GOLD ?= ../shared/gold
BIN := .venv/bin
# On Linux, PyPI's torch brings gigabytes of CUDA. With no NVIDIA driver, and no index of your own set for pip, the CPU
# build is tried first. TORCH=pypi turns that off.
TORCH ?= $(shell test "$$(uname)" = Linux && ! command -v nvidia-smi >/dev/null && echo cpu)

.PHONY: run install test lint wheels bench

run: install
	@exec $(BIN)/termbank demo --port $(PORT)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	TERMBANK_HOME=.mypy_cache/home $(BIN)/mypy

wheels: .venv/installed-dev
	$(BIN)/python scripts/check_wheels.py

# eflomal is under the GPL, so it goes in a folder of its own that only this target reads.
bench: install
	test -d .venv/peers || $(BIN)/pip install --no-deps --target .venv/peers eflomal==2.0.0
	PYTHONPATH=.venv/peers $(BIN)/python bench/against_peers.py $(GOLD) $(JOBS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Termbank needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
ifeq ($(TORCH),cpu)
	$(BIN)/pip config list | grep -qE 'index|find-links' || \
		$(BIN)/pip install --no-deps --index-url https://download.pytorch.org/whl/cpu $$(grep ^torch== requirements.txt) || true
endif
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps -e .
	$(BIN)/python -m aligner.precompile
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install -r requirements.txt -r requirements-dev.txt
	@touch $@
