CACHELAB := bin/cachelab
LINTER   := bin/golangci-lint-v2.15.0

MEASURING   := CGO_ENABLED=0 go test -count=1 -p 1 -timeout 40m
DOCKER_HALF := TestConforms/docker
LESSONS     := TestLessonOf
# These only draw, which the race detector makes ten times slower.
DRAWING     := ./internal/report ./internal/gallery
# The property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

.DEFAULT_GOAL := help
.PHONY: help demo scenario build setup images test test-harness test-docker verify soak bench lint clean serve recordings workshop-kit dist reference fuzz
# Two targets at once would disturb each other's measurements.
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: setup ## Run the four lessons, in about 2.5 minutes
	@$(CACHELAB) run penetration breakdown avalanche failover $(ARGS)

scenario: setup ## Run one: make scenario NAME=breakdown ARGS='--repeats 3'
	@test -n "$$NAME" || { echo "Give NAME=<file>, or one of:"; $(CACHELAB) list; exit 2; }
	@$(CACHELAB) run "$$NAME" $(ARGS)

serve: setup ## Serve the workbench: make serve ARGS='--lang zh'
	@$(CACHELAB) serve $(ARGS)

build: ## Build bin/cachelab
	CGO_ENABLED=0 go build -o $(CACHELAB) ./cmd/cachelab

setup: build ## Install Redis and PostgreSQL if they are missing
	@bash scripts/install.sh $$($(CACHELAB) doctor --packages)

images: build ## Build the Docker images, with or without an image registry
	@bash scripts/images.sh
	@$(CACHELAB) images

# The race detector slows the lab enough to spoil a measurement, so tests that
# measure skip under -short. They run second, one package at a time.
test: setup ## Run the tests, on real local servers, in about 8 minutes
	@command -v cc >/dev/null || bash scripts/install.sh gcc libc6-dev
	@bash scripts/python.sh >/dev/null
	@bash scripts/browser.sh
	CGO_ENABLED=1 go test -race -short -p 1 -skip '$(DOCKER_HALF)' $$(go list ./... | grep -v $(DRAWING:./%=-e %))
	$(MEASURING) -skip '$(DOCKER_HALF)|$(LESSONS)' ./cmd/... ./cachetest ./internal/web $(DRAWING)
	cd examples/library && $(MEASURING) .

test-harness: setup ## Measure each fault, write path and check against theory, in about 9 minutes
	$(MEASURING) -skip '$(DOCKER_HALF)' ./harness

test-docker: ## Run the conformance tests in Docker, then try docker-compose.yml
	@if docker version >/dev/null 2>&1; then $(MAKE) images && $(MEASURING) -run '$(DOCKER_HALF)' ./...; \
	else echo "SKIPPED: no Docker engine answers, so the Docker half of the tests did not run."; fi

verify: setup ## Run every lesson and check its expect lines, in about 30 minutes
	@$(CACHELAB) run $$($(CACHELAB) list | cut -d ' ' -f 1) $(ARGS)
	$(MEASURING) -run '$(LESSONS)' ./cmd/...

soak: setup ## Inject and undo the slow faults a hundred times on each runtime, in about 25 minutes
	CACHELAB_SOAK=1 $(MEASURING) -v -run TestSoak ./harness

fuzz: ## Fuzz each parser for 30 s, or for FUZZTIME
	@bash scripts/fuzz.sh

bench: setup ## Measure the lab's own speed and memory, and the start-up of each topology
	CGO_ENABLED=0 go test -run '^$$' -bench . -benchtime 1x -p 1 -timeout 40m ./cmd/... ./internal/stack

recordings: setup ## Record the workshop's lessons again, for the workbench to play back
	@bash scripts/recordings.sh

reference: setup ## Play every lesson, or NAME, into results/reference, and write docs/gallery.md
	@bash scripts/reference.sh $(if $(filter command line,$(origin NAME)),$$NAME)

dist: ## Build archives for Linux and macOS, on amd64 and arm64, in dist/
	@bash scripts/dist.sh

workshop-kit: images ## Pack the image, the binaries and the handouts for a room with no network
	@bash scripts/workshop-kit.sh

lint: $(LINTER) ## Run go vet and golangci-lint
	go vet ./...
	$(LINTER) run
	cd examples/library && go vet . && ../../$(LINTER) run

$(LINTER):
	GOBIN="$(CURDIR)/bin" CGO_ENABLED=0 go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv bin/golangci-lint $@

clean: build ## Remove bin/, and servers left by a run that was killed; results stay
	@$(CACHELAB) clean
	rm -rf bin
