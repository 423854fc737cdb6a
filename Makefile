CACHELAB := bin/cachelab
LINTER   := bin/golangci-lint-v2.15.0

# docs/reference/testing.md describes the tiers.
TIER        := go run ./internal/labtest/runtier
MEASURING   := -count=1 -p 1 -timeout 40m
DOCKER_HALF := ^TestConforms/^docker$$
QUICK       := -short -count=1 -vet=off -skip '$(DOCKER_HALF)'
# These only draw, which the race detector makes ten times slower.
DRAWING     := -e /internal/gallery -e /internal/report
# make test leaves the race detector off for these, which mostly compute. make test-race turns it on.
UNRACED     := $(DRAWING) -e /cachetest -e /cmd/ -e /compose -e /internal/architecture -e /internal/language \
               -e /internal/calibrate -e /internal/search -e /internal/theory -e /internal/web \
               -e /plots -e /record -e /scenarios
CI_TARGETS  := lint test test-browser test-services test-conformance test-mysql test-docker-smoke test-scoreboard test-headlines
HEADLINES   := penetration breakdown avalanche failover
NEED_CC     := command -v cc >/dev/null || bash scripts/install.sh gcc libc6-dev
NEED_DOCKER := docker version >/dev/null 2>&1 || { echo "SKIPPED: no Docker engine answers."; exit 0; }
# The property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
# ENGINE=mysql installs MariaDB, and runs a tier on it. The name is too common to take from the environment.
export CACHELAB_TEST_ENGINE := $(if $(filter command line,$(origin ENGINE)),$(ENGINE))
INSTALL_FOR  = packages=$$($(CACHELAB) doctor --packages --engine $(1)) && bash scripts/install.sh $$packages
# With one setting, the build, the linters and the tests share their compiled packages.
export CGO_ENABLED := 0
# The race detector would otherwise wait a second at the end of each package.
export GORACE ?= atexit_sleep_ms=0

.DEFAULT_GOAL := help
.PHONY: help demo scenario build setup images verify soak bench lint clean serve recordings pictures workshop-kit dist
.PHONY: audit-demo audit-proof scoreboard test-scoreboard test-scoreboard-rest
.PHONY: calibrate twins reference fuzz test test-all test-ci test-rest test-browser test-services test-conformance test-docker-smoke
.PHONY: test-mysql test-race test-headlines test-long test-docker test-lessons test-workshop test-harness
.PHONY: test-versions
# Two targets at once would disturb each other's measurements.
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-17s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: setup ## Run the four lessons, in about 2.5 minutes
	@$(CACHELAB) run $(HEADLINES) $(ARGS)

audit-demo: setup ## Audit an example shop with its cache bugs, and then without
	@bash scripts/audit-demo.sh $(ARGS)

scenario: setup ## Run one: make scenario NAME=breakdown ARGS='--repeats 3'
	@test -n "$$NAME" || { echo "Give NAME=<file>, or one of:"; $(CACHELAB) list; exit 2; }
	@$(CACHELAB) run "$$NAME" $(ARGS)

serve: setup ## Serve the workbench: make serve ARGS='--lang zh'
	@$(CACHELAB) serve $(ARGS)

build: ## Build bin/cachelab
	go build -o $(CACHELAB) ./cmd/cachelab

setup: build ## Install Redis and PostgreSQL if they are missing; with ENGINE=mysql, MariaDB too
	@bash scripts/install.sh $$($(CACHELAB) doctor --packages)
	@$(if $(CACHELAB_TEST_ENGINE),$(call INSTALL_FOR,"$$CACHELAB_TEST_ENGINE"))

images: build ## Build the Docker images, with or without an image registry
	@bash scripts/images.sh
	@$(CACHELAB) images

# The layers' tests take longest, so they start first.
test: setup ## Run the quick tests and a few whole runs, on real local servers, in about 2 minutes
	@$(NEED_CC)
	go test $(QUICK) $$(go list ./... | grep $(UNRACED))
	CGO_ENABLED=1 go test $(QUICK) -race $$(go list ./strategies ./... | grep -v $(UNRACED))
	$(TIER) Smoke

test-all: test-ci test-rest ## Run the linters and every tier, each once

test-ci: $(CI_TARGETS) ## Run what CI runs

test-rest: test-race test-long test-docker test-lessons test-workshop test-scoreboard-rest ## Run the tiers that CI leaves out

test-race: setup ## Take every layer, fault and topology past the race detector
	@$(NEED_CC)
	CGO_ENABLED=1 $(TIER) Race -race
	CGO_ENABLED=1 go test $(QUICK) -race $$(go list ./... | grep $(UNRACED) | grep -v $(DRAWING))
	CGO_ENABLED=1 go test $(MEASURING) -race -run '^TestConforms' -skip '$(DOCKER_HALF)' ./cmd/...

test-browser: setup ## Try the workbench in Chromium
	@bash scripts/browser.sh
	$(TIER) Browser

test-services: setup ## Try a user's own service, code and servers
	@bash scripts/python.sh >/dev/null
	$(TIER) Services
	go test -C examples/library $(MEASURING) .

test-conformance: setup ## Check each fault on local servers, and the lab against theory
	$(TIER) Conformance

test-mysql: setup ## Check the database's faults, the theory, a service and a user's own server on MariaDB
	@$(call INSTALL_FOR,mysql)
	$(TIER) MySQL

test-docker-smoke: ## Play one short scenario in Docker
	@$(NEED_DOCKER); bash scripts/images.sh base && $(TIER) DockerSmoke

test-scoreboard: setup ## Check the scoreboard's pages, and play one Go library against its stored results
	go test -C scoreboard $(MEASURING) . -libraries go-redis-cache

test-scoreboard-rest: setup ## Play one library in each of the scoreboard's other languages
	go test -C scoreboard $(MEASURING) -run StillBehaves . -libraries django-redis,rails,symfony-cache

test-headlines: setup ## Check the expect lines of the four headline lessons
	@$(CACHELAB) run $(HEADLINES) $(ARGS)

test-long: setup ## Run the other measurements, and break the lab itself
	$(TIER) Long

test-docker: setup ## Run the conformance tests in Docker, then try docker-compose.yml and the sharded sweeps
	@$(NEED_DOCKER); bash scripts/images.sh && $(CACHELAB) images && $(TIER) Docker \
	  && go test -C examples/shards $(MEASURING) .

test-lessons: setup ## Check the expect lines of the other lessons
	@$(CACHELAB) run $$($(CACHELAB) list | cut -d ' ' -f 1 | grep -vx $(HEADLINES:%=-e %)) $(ARGS)

test-workshop: setup ## Run the commands of the workshop's handout and the production guide, and the metastable sweeps
	@bash scripts/python.sh >/dev/null
	$(TIER) Workshop

test-versions: build ## Run conformance and every lesson on the newest Redis, Valkey and PostgreSQL, or on NAME=redis or valkey
	@bash scripts/versions.sh $(if $(filter command line,$(origin NAME)),"$$NAME")

test-harness: setup ## Run the harness's tests of every tier on local servers, in about 9 minutes
	go test $(MEASURING) -skip '$(DOCKER_HALF)' ./harness/...

verify: setup ## Run every lesson and check its expect lines, in about 40 minutes
	@$(CACHELAB) run $$($(CACHELAB) list | cut -d ' ' -f 1) $(ARGS)
	@bash scripts/python.sh >/dev/null
	$(TIER) Workshop

soak: setup ## Inject and undo the slow faults a hundred times on each runtime, in about 25 minutes
	CACHELAB_SOAK=1 $(TIER) Soak -v

fuzz: ## Fuzz each parser for 30 s, or for FUZZTIME
	@bash scripts/fuzz.sh

bench: setup ## Measure the lab's own speed and memory, and the start-up of each topology
	go test -run '^$$' -bench . -benchtime 1x -p 1 -timeout 40m ./cmd/... ./internal/servers/...

calibrate: setup ## Measure how often the verdict is wrong, on real trials, in about 14 minutes
	@go run ./internal/calibrate $(ARGS)

twins: setup ## Play four real services beside the lab's model of each, in about 10 minutes
	@bash scripts/python.sh >/dev/null
	@go run ./internal/twins $(ARGS)

audit-proof: setup ## Measure how often each check of the audit is right, in 20 rounds or N
	@bash scripts/python.sh >/dev/null
	@$(call INSTALL_FOR,mysql)
	@go run ./internal/audit/proof $(if $(filter command line,$(origin N)),-rounds "$$N") $(ARGS)

scoreboard: setup ## Write the scoreboard of cache libraries; NAME plays one again first, or all
	@go run -C scoreboard . $(if $(filter command line,$(origin NAME)),-name "$$NAME")

recordings: setup ## Record the workshop's lessons again, for the workbench to play back
	@bash scripts/recordings.sh

pictures: setup ## Draw the README's animation and the manual's screenshot again
	@bash scripts/browser.sh
	go run ./internal/pictures

reference: setup ## Play every lesson, or NAME, into results/reference, and write docs/lessons.md
	@bash scripts/reference.sh $(if $(filter command line,$(origin NAME)),$$NAME)

dist: ## Build archives for Linux and macOS, on amd64 and arm64, in dist/
	@bash scripts/dist.sh

workshop-kit: images ## Pack the image, the binaries and the handouts for a room with no network
	@bash scripts/workshop-kit.sh

lint: $(LINTER) ## Run go vet, golangci-lint, the check of exported names, and the checks of JavaScript, Python, Ruby and PHP
	go vet ./...
	$(LINTER) run
	bash scripts/apidiff.sh
	cd examples/library && go vet . && ../../$(LINTER) run
	cd examples/shards && go vet . && ../../$(LINTER) run
	cd scoreboard && go vet ./... && ../$(LINTER) run
	bash scripts/lint-page.sh
	bash scripts/lint-python.sh
	bash scoreboard/runtimes/lint.sh

$(LINTER):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv bin/golangci-lint $@

clean: build ## Remove bin/, and servers left by a run that was killed; results stay
	@$(CACHELAB) clean
	rm -rf bin
