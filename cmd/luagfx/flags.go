package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// sceneFlags are the flags of every command that runs a script.
type sceneFlags struct {
	Headless    bool           `help:"Draw off screen, with no display. Time advances by 1/60 s a frame."`
	Renderer    renderer       `placeholder:"gl|noop" help:"Override the script's renderer. noop checks every call and draws nothing."`
	Frames      frameCount     `placeholder:"N" help:"Stop after N frames."`
	Size        size           `placeholder:"WxH" help:"The size of the window or picture, in pixels."`
	Screenshot  screenshotPath `placeholder:"FILE.png" help:"Save the last frame."`
	Record      recordPath     `placeholder:"FILE.gif|DIR" help:"Save every frame, as an animation or as numbered PNG files."`
	Transparent bool           `help:"Keep alpha in the screenshot and the recording."`
	MemoryLimit byteCount      `placeholder:"SIZE" help:"The most memory that a script may use, such as 512M (default 4G)."`

	Profile      profilePath `placeholder:"FILE" help:"Print the hottest lines, and write a profile for \"go tool pprof\"."`
	TraceBuffers tracePath   `help:"Sum up each buffer's life, and write a trace for Perfetto: to buffers.trace.json, unless a FILE.json follows."`
	PrintCode    bool        `help:"Print the intermediate form and the machine code of all that is compiled."`

	// stdlib is what the command adds to the flags.
	stdlib stdlib.Options
}

// Validate is called by kong.
func (f *sceneFlags) Validate() error {
	if _, err := lua.DefaultCompileMode(); errors.Is(err, lua.ErrCompileMode) {
		return err
	}
	switch {
	case luagfx.Renderer(f.Renderer) != luagfx.Noop:
	case f.Screenshot != "":
		return errors.New("--screenshot needs a picture, and --renderer noop draws none")
	case f.Record != "":
		return errors.New("--record needs pictures, and --renderer noop draws none")
	}
	return nil
}

func (f *sceneFlags) config() luagfx.Config {
	options := f.stdlib
	options.BufferStdout = true
	return luagfx.Config{
		Renderer: luagfx.Renderer(f.Renderer), Headless: f.Headless,
		Width: f.Size.width, Height: f.Size.height,
		Frames: int(f.Frames), Screenshot: f.Screenshot != "", MemoryLimit: int64(f.MemoryLimit),
		Transparent: f.Transparent, Stdlib: options,
	}
}

// nextWord takes a value as it is. Kong's own reading refuses -e '-- comment', and replaces the
// bytes that are not UTF-8, which file names and Lua's strings may hold.
func nextWord(context *kong.DecodeContext) (string, error) {
	if word, ok := context.Scan.Pop().Value.(string); ok {
		return word, nil
	}
	return "", errors.New("expected a value")
}

func decodeString(context *kong.DecodeContext, target reflect.Value) error {
	word, err := nextWord(context)
	target.SetString(word)
	return err
}

type renderer luagfx.Renderer

func (r *renderer) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "gl", "opengl":
		*r = renderer(luagfx.OpenGL)
	case "noop":
		*r = renderer(luagfx.Noop)
	default:
		return fmt.Errorf("expected gl or noop, got %q", text)
	}
	return nil
}

type frameCount int

func (n *frameCount) UnmarshalText(text []byte) error {
	count, err := strconv.Atoi(string(text))
	if err != nil || count < 1 {
		return fmt.Errorf("expected a whole number from 1 up, got %q", text)
	}
	*n = frameCount(count)
	return nil
}

type size struct{ width, height int }

func (s *size) UnmarshalText(text []byte) error {
	left, right, _ := strings.Cut(strings.ToLower(string(text)), "x")
	s.width, _ = strconv.Atoi(left) // 0, or out of range, unless it is a number
	s.height, _ = strconv.Atoi(right)
	if min(s.width, s.height) < 1 || max(s.width, s.height) > window.MaxSize {
		return fmt.Errorf("expected a size such as 1280x720, each part from 1 to %d, got %q", window.MaxSize, text)
	}
	return nil
}

// screenshotPath is checked at the start, so that a long run is not wasted on a mistyped path.
type screenshotPath string

func (p *screenshotPath) Decode(context *kong.DecodeContext) error {
	path, _ := nextWord(context)
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return fmt.Errorf("expected a file name that ends in .png, got %q", path)
	}
	*p = screenshotPath(path)
	return checkOutput(path)
}

// recordPath is a GIF file or a folder. Any other ending is taken for a format that we do not write.
type recordPath string

func (p *recordPath) Decode(context *kong.DecodeContext) error {
	path, _ := nextWord(context)
	*p = recordPath(path)
	switch info, err := os.Stat(path); {
	case picture.IsAnimation(path):
		return checkOutput(path)
	case err == nil && info.IsDir(), err != nil && path != "" && path[0] != '-' && filepath.Ext(path) == "":
		return nil
	}
	return fmt.Errorf("expected a file name that ends in .gif, or a folder, got %q", path)
}

func checkOutput(path string) error {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %q", filepath.Dir(path))
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%q is not a regular file", path)
	}
	return nil
}

type profilePath string

// Decode refuses the next flag, and a script's name: "run --profile main.lua" must not overwrite it.
func (p *profilePath) Decode(context *kong.DecodeContext) error {
	path, _ := nextWord(context)
	if path == "" || path[0] == '-' || strings.EqualFold(filepath.Ext(path), ".lua") {
		return fmt.Errorf("expected the file to write, such as cpu.pprof, got %q", path)
	}
	*p = profilePath(path)
	return checkOutput(path)
}

// tracePath is a flag whose value may be left out.
type tracePath string

func (*tracePath) IsBool() bool { return true }

func (p *tracePath) Decode(context *kong.DecodeContext) error {
	path := "buffers.trace.json"
	next := context.Scan.Peek()
	switch word, _ := next.Value.(string); {
	case strings.EqualFold(filepath.Ext(word), ".json") && (next.Type == kong.FlagValueToken || !strings.HasPrefix(word, "-")):
		path = word
		context.Scan.Pop()
	case next.Type == kong.FlagValueToken:
		return fmt.Errorf("expected a file name that ends in .json, got %q", word)
	}
	*p = tracePath(path)
	return checkOutput(path)
}

type byteCount int64

const smallestMemoryLimit = 1 << 20

var byteUnits = map[string]float64{
	"": 1, "B": 1,
	"K": 1 << 10, "KB": 1 << 10, "KIB": 1 << 10,
	"M": 1 << 20, "MB": 1 << 20, "MIB": 1 << 20,
	"G": 1 << 30, "GB": 1 << 30, "GIB": 1 << 30,
}

func (b *byteCount) UnmarshalText(text []byte) error {
	unit := strings.TrimLeft(string(text), "0123456789.")
	number, _ := strconv.ParseFloat(strings.TrimSuffix(string(text), unit), 64)
	bytes := number * byteUnits[strings.ToUpper(strings.TrimSpace(unit))]
	if !(bytes >= smallestMemoryLimit && bytes < math.MaxInt64/2) {
		return fmt.Errorf("expected a size of at least 1M, such as 512M or 2G, got %q", text)
	}
	*b = byteCount(bytes)
	return nil
}
