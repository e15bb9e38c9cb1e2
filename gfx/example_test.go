//go:build cgo && linux

package gfx_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// This draws an orange triangle off screen, and looks at two of its pixels.
func Example() {
	driver, err := opengl.New(opengl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := gfx.New(driver, gfx.Config{Width: 64, Height: 64})
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(drawTriangle(r), r.Shutdown()); err != nil {
		log.Fatal(err)
	}
	// Output: {255 153 0 255} {32 32 32 255}
}

func drawTriangle(r *gfx.Renderer) error {
	program, err := r.CreateProgramFrom(
		[]byte("in vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }"),
		[]byte("out vec4 color; void main() { color = vec4(1, 0.6, 0, 1); }"))
	if err != nil {
		return err
	}
	corners, err := binary.Append(nil, binary.LittleEndian, []float32{-0.8, -0.8, 0.8, -0.8, 0, 0.8})
	if err != nil {
		return err
	}
	vertex := new(layout.Builder).Add(layout.Position, 2, layout.Float).MustBuild()
	triangle, err := r.CreateVertexBuffer(membuf.Static(corners), vertex, 0)
	if err != nil {
		return err
	}

	e := r.Encoder()
	if err := errors.Join(
		r.SetViewRect(0, 0, 0, 64, 64),
		r.SetViewClear(0, gfx.ClearColor|gfx.ClearDepth, 0x202020ff, 1, 0),
		e.SetVertexBuffer(0, triangle, 0, gfx.All, nil),
		e.Submit(0, program, 0, gfx.DiscardAll),
	); err != nil {
		return err
	}
	if _, err := r.Frame(); err != nil {
		return err
	}

	shot, err := r.Capture()
	if err != nil {
		return err
	}
	picture := shot.Image()
	fmt.Println(picture.At(32, 32), picture.At(0, 0))
	return nil
}
