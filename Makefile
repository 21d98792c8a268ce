VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
FUZZTIME ?= 2m
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X toolpact/internal/cli.version=$(VERSION)'

.PHONY: build test lint docs fuzz bench dist

build:
	$(BUILD) -o bin/ ./cmd/toolpact

# The tests of e2e run a binary on files that Go's test cache does not watch.
test:
	go test -count=1 -timeout 30m ./...

lint:
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}' ./...)); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run

# Rewrites the expected output in the docs and the test scripts, and the screenshots.
docs:
	go test -count=1 -timeout 30m ./e2e -update

fuzz:
	@set -e; for package in $$(go list ./...); do \
	  for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
	    echo "$$package $$target"; go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME); \
	  done; \
	done

bench: build
	go run ./bench

dist:
	rm -rf dist
	@set -e; binaries=; for platform in $(PLATFORMS); do \
	  name=toolpact-$(VERSION)-$$platform; echo $$name; \
	  GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/$$name/ ./cmd/toolpact; \
	  binaries="$$binaries $$platform=$$(echo dist/$$name/toolpact*)"; \
	  cp -R LICENSE README.md CHANGELOG.md docs dist/$$name; \
	  case $$platform in \
	    windows-*) (cd dist && zip -qr $$name.zip $$name) ;; \
	    *) tar -C dist -czf dist/$$name.tar.gz $$name ;; \
	  esac; \
	done; \
	node npm/pack.mjs $(VERSION) dist/npm $$binaries
	rm -r dist/toolpact-*/
	cd dist && shasum -a 256 toolpact-* npm/* > SHA256SUMS
