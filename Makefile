# Tools that Go and apt do not bring are installed here, once.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/forge-dev
GOLANGCI_VERSION := 2.12.2
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
PYTHON_TOOLS := $(TOOLS)/python-tools
PYTHON_SOURCE := $(wildcard internal/toolchain/scripts/*.py internal/evalmodel/harness/*.py repair/internal/evalmend/*.py deploy/*/*.py)
# The vendors' Python clients and MCP's, and the tests' scripts that use them.
CLIENTS := $(TOOLS)/clients
MCP_CLIENT := cmd/forge/testdata/mcp_client.py
CLIENTS_SOURCE := $(wildcard internal/recorder/testdata/*.py) $(MCP_CLIENT)
NODE_TOOLS := $(TOOLS)/node-tools
NODE_SOURCE := $(wildcard internal/toolchain/scripts/*.cjs verify/internal/browser/*.js internal/evalmodel/harness/*.mjs)
DASHBOARD := api/internal/dashboard/web
BANDIT := $(TOOLS)/bandit-1.9.4/bin/bandit
# It is installed where Docker has none. Debian 12 has only version 1, which cannot read the compose files.
COMPOSE := $(TOOLS)/compose/bin/docker-compose
COMPOSE_FILE ?= compose.yaml
IMAGE_DIR ?= $(TOOLS)/image
TYPESCRIPT_SOURCES := $(TOOLS)/typescript-sources
# The race detector would only slow these, which run nothing side by side.
READERS := /(script|site)?goal$$
# Many tests wait on a timeout or a server, so more packages run at once than two cores would have. The linter has vetted them.
GO_TEST = GORACE=atexit_sleep_ms=0 go test $(SHORT) -p 4 -vet=off -timeout 30m
SHORT ?= -short
SEEDS ?= 100
GOALS ?= evals/aside.jsonl
FUZZTIME ?= 2m

.PHONY: help test test-all lint bench eval eval-model eval-repair explore fuzz up check-image

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile

test: $(COMPOSE) $(CLIENTS)/installed ## Run the tests, with the race detector; of those that repeat much slow work, only a part
	@scripts/need python3-venv python3-pip python3-pytest nodejs npm git chromium postgresql caddy prometheus python3-seccomp tmux curl
	$(GO_TEST) -race $$(go list ./... | grep -Ev '$(READERS)')
	$(GO_TEST) $$(go list ./... | grep -E '$(READERS)')

test-all: ## Run all of every test, and vet the sandbox for ARM64, macOS and Windows
	$(MAKE) test SHORT=
	for target in linux/arm64 darwin/arm64 windows/amd64; do CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go vet ./sandbox/... || exit; done

lint: $(GOLANGCI) $(PYTHON_TOOLS)/installed $(NODE_TOOLS)/installed $(CLIENTS)/installed ## Lint and type-check the Go, the Python and the JavaScript
	GOFLAGS="$$(go env GOFLAGS) -race" $(GOLANGCI) run # which compiles what the tests need
	$(PYTHON_TOOLS)/bin/ruff format --check --no-cache --line-length 120 $(PYTHON_SOURCE) $(CLIENTS_SOURCE)
	$(PYTHON_TOOLS)/bin/ruff check --no-cache $(PYTHON_SOURCE) $(CLIENTS_SOURCE)
	$(PYTHON_TOOLS)/bin/mypy --strict --cache-dir /dev/null $(PYTHON_SOURCE)
	$(PYTHON_TOOLS)/bin/mypy --strict --cache-dir /dev/null --python-executable $(CLIENTS)/bin/python $(MCP_CLIENT)
	$(NODE_TOOLS)/node_modules/.bin/prettier --check --print-width 120 $(NODE_SOURCE) $(DASHBOARD)
	$(NODE_TOOLS)/node_modules/.bin/oxlint --deny-warnings $(NODE_SOURCE) $(DASHBOARD)
	$(NODE_TOOLS)/node_modules/.bin/tsc --noEmit --strict --allowJs --checkJs --skipLibCheck --target es2022 --module node16 \
		--typeRoots $(NODE_TOOLS)/node_modules/@types --types node $(NODE_SOURCE)
	$(NODE_TOOLS)/node_modules/.bin/tsc --noEmit --strict --allowJs --checkJs --skipLibCheck --target es2023 --module preserve \
		$(DASHBOARD)/assets/*.js $(DASHBOARD)/assets/views/*.js

bench: $(BANDIT) ## Measure what docs/performance.md reports; SPEC=file.sql times that schema too
	@scripts/need python3-venv nodejs npm chromium curl bubblewrap procps
	go test ./synth -run '^$$' -bench ReadAndRender
	go test ./cmd/forge -run '^$$' -bench EveryKind -benchtime 3x -timeout 30m
	go test ./cmd/forge -run '^$$' -bench ManyEntities -benchtime 1x -timeout 30m
	go test ./cmd/forge -run '^$$' -bench Launch -benchtime 15x
	go test ./internal/runs -run '^$$' -bench LongRuns -benchtime 21x -timeout 30m
	go test ./cmd/forge -run '^$$' -bench IdleServer -benchtime 1x
	go test ./cmd/forge -run '^$$' -bench 'LoadOf(Builds|Commands)' -benchtime 1x -timeout 1h
	go test ./cmd/forge -run '^$$' -bench LoadOfStoredTasks -benchtime 200x -timeout 1h
	go test ./cmd/forge -run '^$$' -bench Scan -benchtime 3x -timeout 30m -bandit $(BANDIT)
	go test ./cmd/forge -run '^$$' -bench GoalToVerdict -benchtime 7x -timeout 30m -spec '$(abspath $(SPEC))'

eval: ## Build each goal of GOALS, and print its state, its time and any miss
	@scripts/need python3-venv nodejs npm chromium
	go build -o $(TOOLS)/forge ./cmd/forge
	$(TOOLS)/forge warm
	go run ./internal/eval -forge $(TOOLS)/forge '$(GOALS)'

eval-model: ## Build ten goals with the configured model, and judge each by hidden tests; takes ONLY, KEEP and LIMIT
	@scripts/need python3-venv nodejs npm
	go build -o $(TOOLS)/forge ./cmd/forge
	go run ./internal/evalmodel -forge $(TOOLS)/forge -only "$$ONLY" -keep "$$KEEP" -limit "$${LIMIT:-30m}"

eval-repair: $(TYPESCRIPT_SOURCES)/fetched ## Measure syntax repair on PAIRS of broken and fixed Python and on mutated files; takes HALF and COUNT
	go run ./repair/internal/evalmend -pairs '$(PAIRS)' -half $(or $(HALF),report) -count $(or $(COUNT),200) -ts $(TYPESCRIPT_SOURCES) \
		-go "$$(go env GOROOT)/src" -py "$$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"

explore: ## Try SEEDS random blueprints of each kind and stack in the battery, the readers on fresh random input, and 50 kills
	@scripts/need python3-venv nodejs npm chromium
	go test ./cmd/forge -run KillsLoseNoTask -v -timeout 0 -kills 50
	go test -p 1 ./synth ./synth/internal/cli ./synth/internal/script ./synth/internal/site -run Random -timeout 0 -seeds $(SEEDS)
	go test ./synth/internal/goal ./synth/internal/sqlschema -timeout 0 -rapid.seed 0 -rapid.checks 10000

# Inputs are not shrunk: Go does that for each one that reaches new code, which takes most of a short run.
fuzz: ## Run each fuzz target for FUZZTIME, one after another
	@git grep --untracked -o '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go' ':!*/testdata/*' | sed 's/:func / /' | { \
		while read -r file target; do \
			echo "$$target in $$(dirname $$file)"; \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 0s || failed=1; \
		done; test -z "$$failed"; }

up: ## Make a key and the mesh's network, then build and start Forge in Docker; takes COMPOSE_FILE
	@sh deploy/key.sh
ifeq ($(COMPOSE_FILE),compose.yaml)
	docker network inspect friday_mesh >/dev/null 2>&1 || docker network create friday_mesh
endif
	docker compose --file '$(COMPOSE_FILE)' up --build --detach --wait

check-image: $(COMPOSE) ## Build the last commit's image without Docker and run it, and its arm64 binary; needs root, and 20 GB in IMAGE_DIR
	@scripts/need buildah debootstrap iproute2 jq procps python3-seccomp qemu-user python3-venv nodejs npm
	mkdir -p '$(IMAGE_DIR)'
	deploy/check/build.sh '$(IMAGE_DIR)' $(BUILD_FLAGS)
	deploy/check/run.sh '$(IMAGE_DIR)' $(or $(wildcard $(COMPOSE)),docker compose)
	deploy/check/arm64.sh '$(IMAGE_DIR)'

$(COMPOSE):
	docker compose version >/dev/null 2>&1 || micromamba create -y -q -p $(dir $(@D)) -c conda-forge docker-compose=5.5.1

# conda-forge's build spares three minutes of compiling.
$(GOLANGCI):
	command -v micromamba >/dev/null && micromamba create -y -q -p $(dir $(@D)) -c conda-forge golangci-lint=$(GOLANGCI_VERSION) || \
		GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

$(PYTHON_TOOLS)/installed: internal/toolchain/python_tools.txt
$(CLIENTS)/installed: internal/testkit/clients.txt
$(PYTHON_TOOLS)/installed $(CLIENTS)/installed:
	@scripts/need python3-venv
	python3 -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

$(NODE_TOOLS)/installed: internal/toolchain/node_tools.json
	@scripts/need nodejs npm
	mkdir -p $(@D) && cp $< $(@D)/package.json
	npm install --prefix $(@D) --ignore-scripts --silent @types/node@20.19.0
	touch $@

$(TYPESCRIPT_SOURCES)/fetched:
	@scripts/need npm
	mkdir -p $(@D) && cd $(@D) && for package in rxjs@7.8.1 zod@3.25.76 @tanstack/react-router@1.45.0; do \
		archive=$$(npm pack --silent $$package) && mkdir -p $${archive%.tgz} && \
		tar -xzf $$archive -C $${archive%.tgz} package/src && rm $$archive || exit; done
	touch $@

$(BANDIT):
	@scripts/need python3-venv
	python3 -m venv $(dir $(@D))
	$(@D)/python -m pip install --quiet --disable-pip-version-check bandit==1.9.4
