package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
)

const (
	width, height = 640, 400
	topSpeed      = 240 // pixels a second
	maxShips      = 16
)

type point struct {
	X float32 `lua:"x"`
	Y float32 `lua:"y"`
}

// ship is shared with the mods, which can read all of it and change its colour.
type ship struct {
	Name  string `lua:"name,readonly"`
	At    point  `lua:"at,readonly"`
	Score int    `lua:"score,readonly"`
	Color uint32 `lua:"color"`

	heading point
}

// Steer takes a direction, and limits it to top speed.
func (s *ship) Steer(x, y float32) {
	s.heading = point{}
	if length := float32(max(1, math.Hypot(float64(x), float64(y)))); length <= math.MaxFloat32 { // a script can pass NaN
		s.heading = point{x / length, y / length}
	}
}

var shipClass = lua.NewClass[ship]("Ship")

func init() {
	shipClass.Define(lua.Spec[ship]{
		Properties: lua.FieldsOf[ship](),
		Methods:    []lua.Method[ship]{lua.BindMethod[ship]("steer", (*ship).Steer)},
	})
}

type world struct {
	ships  []*ship
	star   point
	random *rand.Rand
}

func newWorld() *world {
	w := &world{random: rand.New(rand.NewPCG(1, 2))}
	w.ships, w.star = []*ship{{Name: "you", At: point{width / 2, height / 2}, Color: 0xffffffff}}, w.somewhere()
	return w
}

func (w *world) somewhere() point {
	return point{40 + w.random.Float32()*(width-80), 40 + w.random.Float32()*(height-80)}
}

// module is the mods' API.
func (w *world) module() *lua.Module {
	return &lua.Module{Name: "game", Doc: "The game.", Classes: []*lua.ClassDoc{shipClass.Docs()}, Funcs: []lua.Func{
		lua.BindFunc("spawn", w.spawn, "Adds a ship.", "design"),
		lua.BindFunc("ships", func() []*ship { return w.ships }, "Returns every ship."),
		lua.BindFunc("star", func() point { return w.star }, "Returns where the star is."),
	}}
}

type design struct {
	Name  string `lua:"name,required"`
	Color uint32 `lua:"color,required"`
}

func (w *world) spawn(d design) (*ship, error) {
	if len(w.ships) == maxShips {
		return nil, fmt.Errorf("there is room for %d ships", maxShips)
	}
	w.ships = append(w.ships, &ship{Name: d.Name, Color: d.Color, At: w.somewhere()})
	return w.ships[len(w.ships)-1], nil
}

func (w *world) advance(dt time.Duration) {
	reach := topSpeed * float32(dt.Seconds())
	for _, s := range w.ships {
		s.At = point{min(max(s.At.X+s.heading.X*reach, 0), width), min(max(s.At.Y+s.heading.Y*reach, 0), height)}
		if math.Hypot(float64(s.At.X-w.star.X), float64(s.At.Y-w.star.Y)) < 18 {
			s.Score++
			w.star = w.somewhere()
		}
	}
}

func (w *world) draw(layer *canvas.Layer) {
	layer.Circle(canvas.Point{w.star.X, w.star.Y}, 6, 0xffd040ff, 0)
	for _, s := range w.ships {
		layer.Circle(canvas.Point{s.At.X, s.At.Y}, 12, canvas.Color(s.Color), 0)
	}
}
