PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
SCHEMAS := .venv/github-schemas
PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements" pyproject.toml

.PHONY: demo test lint format install requirements schemas

demo: $(INSTALLED)
	$(BIN)/superpattern demo

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

install: $(INSTALLED)

# Pins what pyproject.toml asks for, and keeps the pins that still fit. A deployment installs
# requirements.txt; requirements-dev.txt has the same pins, and the tools.
requirements: $(INSTALLED)
	$(BIN)/pip install --quiet uv
	$(PIN) --output-file requirements.txt
	$(PIN) --output-file requirements-dev.txt --extra dev --constraints requirements.txt

# GitHub's published schemas. With them, the tests check all that passes through the stand-in.
schemas: $(SCHEMAS)/rest.json $(SCHEMAS)/webhooks.json $(SCHEMAS)/schema.graphql

$(SCHEMAS)/rest.json: | $(INSTALLED)
	$(call unpack,@octokit/openapi@24.0.0,generated/api.github.com.json)

$(SCHEMAS)/webhooks.json: | $(INSTALLED)
	$(call unpack,@octokit/openapi-webhooks@12.1.0,generated/api.github.com.json)

$(SCHEMAS)/schema.graphql: | $(INSTALLED)
	$(call unpack,@octokit/graphql-schema@16.0.0,schema.graphql)

unpack = mkdir -p $(@D) && cd $(@D) && archive=$$(npm pack --silent $(1)) \
	&& tar -xzOf $$archive package/$(2) >$(@F).part && mv $(@F).part $(@F) && rm $$archive

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Superpattern needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(INSTALLED): requirements-dev.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@
