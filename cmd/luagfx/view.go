package main

import (
	"embed"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

//go:embed view.lua view_panels.lua
var viewer embed.FS

type viewCommand struct {
	watchFlags
	Root        string    `placeholder:"DIR" help:"The folder in which the file's materials and textures may lie (default: its own)."`
	Plain       bool      `help:"No overlay, ambient light, tone mapping, shadows or multisampling, and no clip unless --clip names one."`
	Background  *hexColor `placeholder:"RRGGBB" help:"The colour behind the model."`
	Fov         *float64  `placeholder:"DEGREES" help:"The vertical field of view (default 30)."`
	Eye         *point    `placeholder:"X,Y,Z" help:"Where the camera is, in the file's right-handed axes."`
	Target      *point    `placeholder:"X,Y,Z" help:"What it looks at (default: the middle of the model)."`
	Clip        string    `placeholder:"N|NAME" help:"The clip to play, counted from 1; 0 is none (default: the first)."`
	Time        *float64  `placeholder:"SECONDS" help:"Hold the clip at that time."`
	Sun         *point    `placeholder:"X,Y,Z" help:"One white light of intensity 3, travelling that way, in place of the file's lights."`
	Environment string    `placeholder:"FILE.hdr" help:"A panorama that lights the model, and shows behind it unless --background is given."`
	Exposure    *float64  `placeholder:"FACTOR" help:"Multiplies all light."`
	File        string    `arg:"" help:"The mesh file."`
}

type point [3]float64

func (p *point) UnmarshalText(text []byte) error {
	words := strings.Split(string(text), ",")
	for i, word := range words {
		number, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || len(words) != len(p) || !(math.Abs(number) <= math.MaxFloat32) {
			return fmt.Errorf("expected three numbers such as 0,1.5,-4, got %q", text)
		}
		p[i] = number
	}
	return nil
}

type hexColor uint32

func (c *hexColor) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(string(text), "#")
	rgb, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 6 {
		return fmt.Errorf("expected six hexadecimal digits such as 24282f, got %q", text)
	}
	*c = hexColor(rgb)
	return nil
}

// Validate is called by kong.
func (c *viewCommand) Validate() error {
	switch {
	case c.Fov != nil && !(*c.Fov > 0 && *c.Fov < 180):
		return errors.New("--fov must lie between 0 and 180")
	case c.Time != nil && (math.IsNaN(*c.Time) || math.IsInf(*c.Time, 0)):
		return errors.New("--time must be finite")
	case c.Exposure != nil && !(*c.Exposure >= 0 && *c.Exposure <= math.MaxFloat32):
		return errors.New("--exposure must be finite, and not negative")
	case c.Sun != nil && *c.Sun == point{}:
		return errors.New("--sun is a direction, and cannot be 0,0,0")
	case c.Eye != nil && c.Target != nil && *c.Eye == *c.Target:
		return errors.New("--eye and --target must be apart")
	}
	return c.sceneFlags.Validate()
}

// options returns the table that view.lua describes.
func (c *viewCommand) options(L *lua.State) (lua.Value, error) {
	table := L.NewTable(0, 0)
	for name, text := range map[string]string{"file": c.File, "root": c.Root, "clip": c.Clip} {
		if text != "" {
			table.SetString(L, name, lua.String(text))
		}
	}
	for name, number := range map[string]*float64{"fov": c.Fov, "time": c.Time, "exposure": c.Exposure} {
		if number != nil {
			table.SetString(L, name, lua.Float(*number))
		}
	}
	for name, p := range map[string]*point{"eye": c.Eye, "target": c.Target, "sun": c.Sun} {
		if p != nil {
			list := L.NewTable(len(p), 0)
			for i, number := range p {
				list.SetInt(L, int64(i+1), lua.Float(number))
			}
			table.SetString(L, name, list.Value())
		}
	}
	if c.Background != nil {
		table.SetString(L, "clear", lua.Int(int64(*c.Background)<<8|0xff))
	}
	table.SetString(L, "transparent", lua.Bool(c.Transparent))
	table.SetString(L, "plain", lua.Bool(c.Plain))
	table.SetString(L, "bare", lua.Bool(c.Plain || c.Screenshot != "" || c.Record != ""))
	if c.Environment != "" {
		file, err := os.ReadFile(c.Environment)
		if err != nil {
			return lua.Nil, err
		}
		table.SetString(L, "environment", L.AdoptString(file))
	}
	return table.Value(), nil
}

func (c *viewCommand) Run() error {
	return c.runOrWatch(func(engine *luagfx.Engine) (err error) {
		L := engine.State()
		if err := L.Protect(func() {
			options, err := c.options(L)
			L.Check(err)
			L.Loaded().SetString(L, "view.options", options)
		}); err != nil {
			return err
		}
		_, err = engine.RunFS(viewer, "view.lua")
		if failure := (*lua.Error)(nil); errors.As(err, &failure) {
			failure.Traceback = "" // the user gave a mesh, not a script
		}
		return err
	})
}
