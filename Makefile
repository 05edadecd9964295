PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
MISSION := ghost_in_the_machine
MISSIONS := $(patsubst envs/%/presets.toml,%,$(wildcard envs/*/presets.toml))
RUN ?= runs/demo
MINUTES ?= 3
EXTRAS ?= dev
CONSTRAINTS ?= constraints.txt
# Or each of the tests' many processes would compile torch's source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint types pytest generated soak kills firefox ecosystem benchmarl oldest newest

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml $(CONSTRAINTS)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-compile --constraint $(CONSTRAINTS) --editable '.[$(EXTRAS)]'
	touch $@

# The demo needs none of the extras.
$(VENV)/installed-demo: pyproject.toml $(CONSTRAINTS)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --constraint $(CONSTRAINTS) --editable .
	touch $@

demo: $(VENV)/installed-demo
	$(BIN)/hullbreach train $(MISSION) --out "$(RUN)" --minutes $(MINUTES) \
		$$(test -f "$(RUN)/run.json" && echo --resume)
	$(BIN)/hullbreach evaluate $(MISSION) --games 4000 --agent random --agent scripted --agent "$(RUN)"
	@printf '%s\n' '' 'Your policy is in $(RUN). To try more, run these commands:' \
		'  . $(VENV)/bin/activate' \
		'  hullbreach rate $(MISSION) --agent "$(RUN)"    # its Elo rating' \
		'  hullbreach report "$(RUN)" --out report.html    # its learning curve, as a page' \
		'Then follow docs/tutorial.md to watch a game, change a rule and add your own agent.'

test: lint
	$(MAKE) pytest BESIDE=types

# Compiling first keeps pytest's two workers from each doing all of it. All tests check bounds.
pytest: export NUMBA_BOUNDSCHECK = 1
pytest: install
	$(MAKE) --jobs 2 $(addprefix compile-,$(MISSIONS)) $(BESIDE)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

compile-%: install
	$(BIN)/hullbreach compile $*

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# The folders install as one package, so mypy has to find them under that name.
types: install
	scratch=$$(mktemp -d) && trap 'rm -r "$$scratch"' EXIT && cd "$$scratch" && \
	ln -s "$(CURDIR)" hullbreach && \
	$(BIN)/mypy --config-file hullbreach/pyproject.toml --cache-dir "$(CURDIR)/.mypy_cache" \
		--explicit-package-bases $(addprefix hullbreach/,envs storage agents evaluation training cli)

# Rewrites the committed playthroughs and the manual's tables and pictures of the games.
generated: install
	$(BIN)/python -m tests.generated
	$(BIN)/python -m tests.pictures

soak: install
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m tests.soak

kills: install
	$(BIN)/python -m tests.kills

# Playwright 1.66 sends a command that Firefox 157 does not know yet, so this takes an older one.
firefox: install
	test -d build/firefox || $(BIN)/pip install --no-compile --target build/firefox 'playwright==1.60.*'
	PYTHONPATH=build/firefox NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -m firefox tests/test_pages.py

# These four each install an environment of their own.
ecosystem:
	$(MAKE) install VENV=build/ecosystem EXTRAS=dev,ecosystem
	build/ecosystem/bin/pytest -m 'ecosystem or torchrl'

# BenchMARL needs an older TorchRL, and torchvision, which picks its own torch.
benchmarl: build/newest.txt
	$(MAKE) install VENV=build/benchmarl EXTRAS=dev,benchmarl CONSTRAINTS=$<
	build/benchmarl/bin/pytest -m 'benchmarl or torchrl'

oldest newest: %: build/%.txt
	$(MAKE) pytest VENV=build/$@ CONSTRAINTS=$<

build/oldest.txt: pyproject.toml
	mkdir -p build
	grep -oE '"[a-z0-9-]+>=[0-9.]+' $< | sed 's/"//; s/>=/==/' > $@

build/newest.txt:
	mkdir -p build
	touch $@
