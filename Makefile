# The checks of this repository. docs/architecture.md says when to use which.

GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 1m

# Tests with heavy dependencies are modules of their own.
nested := $(shell find . -mindepth 2 -name go.mod -exec dirname {} \;)
platforms := windows/amd64 darwin/arm64 js/wasm
# Nothing that is compiled for them is run, so it need not be optimised.
foreign := GOFLAGS="$$(go env GOFLAGS) '-gcflags=all=-N -l -dwarf=false'"
# Staticcheck analyses every dependency again, which takes minutes for the few files of another module or platform.
shallow := --disable=staticcheck

.PHONY: check lint cross test test-nested race fuzz bench
.NOTPARALLEL:

check: lint cross test race

lint:
	for module in . $(nested); do go vet -C $$module ./... || exit; done
	$(GOLANGCI_LINT) run ./...
	for module in $(nested); do (cd $$module && $(GOLANGCI_LINT) run $(shallow) ./...) || exit; done
	$(foreign) scripts/lint-platforms.sh $(GOLANGCI_LINT) $(shallow) $(platforms)

cross:
	for platform in $(platforms); do $(foreign) GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./... || exit; done

test: test-nested
	go test ./...

test-nested:
	for module in $(nested); do go test -C $$module ./... || exit; done

race:
	packages=$$(scripts/concurrent.sh) && GORACE=atexit_sleep_ms=0 go test -race -short $$packages

# Given a name that no target has, go test would fuzz nothing and pass.
fuzz:
	@folders=$$(grep -rlF --include='*_test.go' 'func $(FUZZ)(f *testing.F)' . | sed 's|/[^/]*$$||'); \
	[ -n "$$folders" ] || { \
	  echo 'There is no fuzz target "$(FUZZ)". Run make fuzz FUZZ=NAME with one of these:'; \
	  grep -roE --include='*_test.go' '^func Fuzz\w+' . | sed -E 's|(.*)/[^/]*:func (.*)|  \2 in \1|' | sort; \
	  exit 1; } >&2; \
	for folder in $$folders; do go test -C $$folder -run '^$$' -fuzz '^$(FUZZ)$$' -fuzztime $(FUZZTIME) || exit; done

bench:
ifdef BENCH
	go test -run '^$$' -bench '$(BENCH)' -benchmem ./...
else
	go run ./bench $(ARGS)
endif
