CACHELAB := bin/cachelab
LINTER   := bin/golangci-lint-v2.15.0

.DEFAULT_GOAL := help
.PHONY: help demo scenario build setup test bench lint clean
# Two targets at once would disturb each other's measurements.
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: setup ## Run the four lessons, in about 2.5 minutes
	@$(CACHELAB) run penetration breakdown avalanche failover $(ARGS)

scenario: setup ## Run one: make scenario NAME=breakdown ARGS='--repeats 3'
	@test -n "$$NAME" || { echo "Give NAME=<file>, or one of:"; $(CACHELAB) list; exit 2; }
	@$(CACHELAB) run "$$NAME" $(ARGS)

build: ## Build bin/cachelab
	CGO_ENABLED=0 go build -o $(CACHELAB) ./cmd/cachelab

setup: build ## Install Redis and PostgreSQL if they are missing
	@bash scripts/install.sh $$($(CACHELAB) doctor --packages)

# The race detector slows the lab enough to spoil a measurement, so tests that
# measure skip under -short. They run second, one package at a time.
test: setup ## Run every test, on real servers
	@command -v cc >/dev/null || bash scripts/install.sh gcc libc6-dev
	CGO_ENABLED=1 go test -race -short -p 1 ./...
	CGO_ENABLED=0 go test -count=1 -p 1 -timeout 20m ./harness ./cmd/...

bench: setup ## Measure the lab's own memory and lag, and the start-up of each topology
	CGO_ENABLED=0 go test -run '^$$' -bench . -benchtime 1x -p 1 ./cmd/... ./internal/stack

lint: $(LINTER) ## Run go vet and golangci-lint
	go vet ./...
	$(LINTER) run

$(LINTER):
	GOBIN="$(CURDIR)/bin" CGO_ENABLED=0 go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv bin/golangci-lint $@

clean: build ## Remove bin/, and servers left by a run that was killed; results stay
	@$(CACHELAB) clean
	rm -rf bin
