// Command game is a small game whose loop, window and rules are Go, with mods in Lua. The arrow
// keys steer the white ship to the star. Each folder in mods is one mod; "stuck" shows a mod that hangs.
//
//	go run ./examples/game
//	go run ./examples/game -screenshot game.png
//	go run ./examples/game -annotations > game.lua
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io/fs"
	"log"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
)

//go:embed mods
var builtIn embed.FS

func init() { runtime.LockOSThread() } // macOS handles windows on the first thread only

func main() {
	screenshot := flag.String("screenshot", "", "play three seconds off screen, and save the last frame to this PNG file")
	annotations := flag.Bool("annotations", false, "print the mods' API for the Lua language server")
	flag.Parse()
	if *annotations {
		fmt.Print(luagfx.Annotations(newWorld().module()))
		return
	}
	window.Main(func() {
		if _, err := play(*screenshot, 250*time.Millisecond); err != nil {
			log.Fatal(err)
		}
	})
}

// mod is what a mod's main.lua returns.
type mod struct {
	Update func(dt time.Duration) error
	Draw   func(view int) error

	name string
	lua  *luagfx.Mod
}

func loadMods(engine *luagfx.Engine, w *world, budget time.Duration) (mods []*mod, err error) {
	folders, err := builtIn.ReadDir("mods")
	for _, folder := range folders {
		files, _ := fs.Sub(builtIn, "mods/"+folder.Name()) // the name is valid
		m := &mod{name: folder.Name(), Update: func(time.Duration) error { return nil }, Draw: func(int) error { return nil }}
		if m.lua, err = engine.NewMod(luagfx.ModConfig{Files: files, MemoryLimit: 16 << 20, TimeLimit: 20 * budget}); err != nil {
			return nil, err
		}
		m.lua.State().Preload(w.module())
		if !m.failed(m.lua.Run("main.lua", m)) {
			m.lua.State().SetTimeLimit(budget) // a frame gets less than loading did
			mods = append(mods, m)
		}
	}
	return mods, err
}

// failed switches the mod off after an error. The game goes on.
func (m *mod) failed(err error) bool {
	if err == nil {
		return false
	}
	log.Printf("mod %s is switched off: %v", m.name, err)
	if failure, ok := errors.AsType[*lua.Error](err); ok {
		log.Print(failure.Traceback)
	}
	m.lua.Close()
	return true
}

func play(screenshot string, budget time.Duration) (mods []*mod, err error) {
	open, frames := window.Open, -1
	if screenshot != "" {
		open, frames = window.Offscreen, 180
	}
	win, err := open(window.Options{Title: "Stars", Width: width, Height: height, FixedSize: true, ExactPixels: true})
	if err != nil {
		return nil, err
	}
	defer win.Close()
	engine, err := luagfx.New(luagfx.Config{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	renderer, err := engine.Start(win, gfx.Config{Reset: gfx.ResetVSync})
	if err != nil {
		return nil, err
	}
	w, painter := newWorld(), canvas.New(renderer)
	err = errors.Join(renderer.SetViewRect(0, 0, 0, width, height), renderer.SetViewClear(0, gfx.ClearColor, 0x101828ff, 1, 0))
	if err == nil {
		mods, err = loadMods(engine, w, budget)
	}

	const step = time.Second / 60
	for frame := 0; err == nil && frame != frames && !win.ShouldClose(); frame++ {
		win.Poll(nil)
		w.ships[0].Steer(axis(win, "left", "right"), axis(win, "up", "down"))
		mods = slices.DeleteFunc(mods, func(m *mod) bool { return m.failed(m.Update(step)) })
		w.advance(step)
		w.draw(painter.Layer(0))
		mods = slices.DeleteFunc(mods, func(m *mod) bool { return m.failed(m.Draw(0)) })
		err = errors.Join(painter.Err(), engine.Frame())
	}
	if err == nil && screenshot != "" {
		err = save(engine, screenshot)
	}
	return mods, err
}

func axis(win *window.Window, less, more string) (direction float32) {
	for name, push := range map[string]float32{less: -1, more: 1} {
		if key, err := window.ParseKey(name); err == nil && win.KeyDown(key) {
			direction += push
		}
	}
	return direction
}

func save(engine *luagfx.Engine, path string) error {
	picture, err := engine.Screenshot()
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, picture), file.Close())
}
