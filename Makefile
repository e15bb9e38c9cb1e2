# make run            draws the mesh sample: in a window, or with no display into a PNG
# make test           runs the tests; docs/contributing.md has the variables that add to them
# make test-portable  runs them without cgo, on arm64, and on other OpenGL drivers
# make test-windows   runs them as Windows programs, under Wine
# make lint           runs the linters
# make bench          measures speed; see docs/performance.md
# make build          builds build/luagfx
# make docs           regenerates the annotations, the reference and the licence notices
# make dist           writes archives and their checksums to build/dist; TARGETS chooses among the platforms

BUILD_PACKAGES := gcc libc6-dev pkg-config xorg-dev libgl1-mesa-dev libegl1-mesa-dev libegl-mesa0 libgl1-mesa-dri
TEST_PACKAGES := xvfb xauth xdotool x11-utils lua5.4 libharfbuzz-bin fonts-dejavu-core fonts-cantarell fonts-noto-core fonts-noto-color-emoji
DEADCODE := golang.org/x/tools/cmd/deadcode@v0.54.0

TARGETS ?= linux-amd64 linux-arm64 windows-amd64
PACKAGES_FOR_linux-arm64 := gcc-aarch64-linux-gnu libc6-dev-arm64-cross
PACKAGES_FOR_windows-amd64 := gcc-mingw-w64-x86-64-win32 zip

.PHONY: run build test test-portable test-windows lint bench docs dist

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
	LUAGFX_COMPILE=always go test -short . ./lua/... ./tests ./cmd/...
	go test -race -short $$(scripts/concurrent)

test-portable:
	@scripts/packages $(BUILD_PACKAGES) $(TEST_PACKAGES) qemu-user mesa-vulkan-drivers
	CGO_ENABLED=0 go test -short ./...
	CGO_ENABLED=0 GOARCH=arm64 go test -short -exec qemu-aarch64 . ./lua/... ./gfx/... ./layout ./membuf
	for driver in softpipe zink; do \
		LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=$$driver go test -short -count=1 -run 'TestSamples|TestScripts' ./tests || exit; \
	done

test-windows:
	@scripts/packages $(PACKAGES_FOR_windows-amd64) wine wine64 xvfb xauth libgl1 libgl1-mesa-dri
	scripts/test-windows

lint:
	@scripts/packages $(BUILD_PACKAGES) $(PACKAGES_FOR_windows-amd64) lua-check
	CGO_ENABLED=0 go vet ./...
	scripts/tool golangci-lint=2.12.2 run
	dead=$$(go run $(DEADCODE) -test ./...) && printf %s "$$dead" && [ -z "$$dead" ]
	luacheck --quiet .
	scripts/typecheck
	scripts/cross windows-amd64 go build -o /dev/null ./cmd/luagfx
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/luagfx

docs:
	CGO_ENABLED=0 go test ./internal/apidoc ./internal/notices -count=1 -update

dist:
	@scripts/packages $(BUILD_PACKAGES) $(foreach target,$(TARGETS),$(PACKAGES_FOR_$(target)))
	@scripts/dist $(TARGETS)

bench: build
	@scripts/packages time lua5.4 luajit assimp-utils imagemagick love lua-dkjson lua-inspect lua-check
	go run ./tests/bench build/luagfx $(SECTIONS)
