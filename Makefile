# make run     draws the mesh sample: in a window, or with no display into a PNG
# make test    runs the tests; LUAGFX_CORPUS may name a folder of further data
# make lint    runs the linters
# make bench   measures speed; see docs/performance.md
# make build   builds build/luagfx
# make docs    regenerates the annotations and the reference
# make dist    packs the command and its manual into build/luagfx-VERSION-OS-ARCH.tar.gz

BUILD_PACKAGES := gcc libc6-dev pkg-config xorg-dev libgl1-mesa-dev libegl1-mesa-dev libegl-mesa0 libgl1-mesa-dri
TEST_PACKAGES := xvfb xauth xdotool x11-utils lua5.4
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# The packages in which bytes or values cross between goroutines.
RACE_TESTS := . ./membuf ./gfx ./gfx/mesh ./lua ./lua/modules/buffer ./tests

.PHONY: run build test lint bench docs dist

run: build
	@if [ -n "$$DISPLAY" ] || [ "$$(uname)" != Linux ]; then \
		build/luagfx sample mesh; \
	else \
		build/luagfx sample mesh --headless --frames 30 --screenshot build/mesh.png && \
		echo "No display, so the picture is in $(CURDIR)/build/mesh.png"; \
	fi

build:
	@scripts/packages $(BUILD_PACKAGES)
	go build -o build/luagfx ./cmd/luagfx

test:
	@scripts/packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	go test ./...
	go test -race -short $(RACE_TESTS)

lint:
	@scripts/packages $(BUILD_PACKAGES) lua-check
	go vet ./...
	CGO_ENABLED=0 go vet ./...
	go run $(GOLANGCI_LINT) run
	luacheck --quiet .
	scripts/typecheck
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -o /dev/null ./cmd/luagfx
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/luagfx

docs:
	CGO_ENABLED=0 go test ./internal/apidoc ./internal/notices -count=1 -update

dist:
	@[ "$$(go env CGO_ENABLED)" = 0 ] && [ -n "$$GOOS$$CGO_ENABLED" ] || scripts/packages $(BUILD_PACKAGES)
	@scripts/dist

bench: build
	@scripts/packages time lua5.4 luajit assimp-utils lua-dkjson lua-inspect lua-check
	go run ./tests/bench build/luagfx $(SECTIONS)
