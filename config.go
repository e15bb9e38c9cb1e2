package luagfx

import (
	"fmt"
	"image"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/hotswap"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// DefaultMemoryLimit is the MemoryLimit of a Config that gives none.
const DefaultMemoryLimit = 4 << 30

const maxCores = 1024

// Renderer chooses the driver that bgfx.init starts.
type Renderer uint8

// The choices of driver.
const (
	Automatic Renderer = iota // OpenGL, unless the script asks for "NOOP"
	OpenGL
	Noop // checks every call and draws nothing; implies Headless
)

// Config sets an Engine up. The zero value runs scripts as they ask to be run.
type Config struct {
	Renderer Renderer
	// Driver, if set, makes the driver in Renderer's place. The window is nil for drawing off screen.
	Driver func(window driver.Window) (driver.Driver, error)
	// Device chooses where OpenGL draws off screen; see Options and Devices of package gfx/opengl.
	Device string
	// Headless turns windows into off-screen stand-ins, and makes the time that app and window
	// report advance by exactly 1/60 s a frame.
	Headless bool
	// Width and Height override the size of the script's window, and are the default of bgfx.init.
	Width, Height int
	// Frames, if not 0, ends each script after that many calls of bgfx.frame. Windows then report
	// that they should close, and a script that goes on to end another frame is stopped.
	Frames int
	// Screenshot keeps the last frame for [Engine.Screenshot] when the renderer shuts down. In a
	// headless run with no Frames, where nobody can close a window, it closes after one frame.
	Screenshot bool
	// Transparent keeps alpha in pictures, and makes app clear to 0 unless the script gives a colour.
	Transparent bool
	// OnFrame, if set, is given a picture of every frame, with its time in seconds. Its error is the script's.
	OnFrame func(picture *image.NRGBA, time float64) error
	// Name names the save folder, in place of the script's own name or folder.
	Name string
	// SaveRoot holds the save folders, in place of "luagfx" in the user's data folder.
	SaveRoot string
	// Debug turns OpenGL's reports of undefined behaviour into errors.
	Debug bool
	// MemoryLimit bounds the bytes that Lua may use and, separately, those of the renderer.
	MemoryLimit int64
	// Cores is how many cores the module jobs uses. 0 follows GOMAXPROCS. A job calls Stdlib's
	// writers and OnFile on another goroutine, but never at the same time as the script does.
	Cores int
	// Window, if set, lends scripts their first window, which then outlasts the engine.
	Window *window.Keeper
	// Swaps, if set, puts edited shaders and textures into the running scene. Stdlib.OnFile must tell it of each read.
	Swaps *hotswap.Set
	// BeforeShutdown, if set, is called before each shutdown of the renderer.
	BeforeShutdown func()
	// Stdlib chooses the standard libraries and their streams. Its OnFile also hears of the
	// files that app and mesh read. Without io, they read none from the machine.
	Stdlib stdlib.Options
}

// allowsFiles reports whether app and mesh may read the machine's files: only if io can too.
func (c *Config) allowsFiles() bool {
	return !c.Stdlib.Confined && (c.Stdlib.Libraries == 0 || c.Stdlib.Libraries&stdlib.IO != 0)
}

func (c *Config) validate() error {
	switch {
	case c.Renderer > Noop:
		return fmt.Errorf("luagfx: unknown renderer %d", c.Renderer)
	case (c.Width != 0 || c.Height != 0) && (min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > window.MaxSize):
		return fmt.Errorf("luagfx: size %dx%d is out of range (each must be 1 to %d)", c.Width, c.Height, window.MaxSize)
	case c.Frames < 0:
		return fmt.Errorf("luagfx: cannot run for %d frames", c.Frames)
	case c.Cores < 0 || c.Cores > maxCores:
		return fmt.Errorf("luagfx: cannot use %d cores", c.Cores)
	case c.MemoryLimit < 0:
		return fmt.Errorf("luagfx: the memory limit cannot be %d", c.MemoryLimit)
	}
	return nil
}
