package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The torus has half a million quads, or a million triangles.
const rings, sides = 1000, 500

// An objShape is one of the ways that programs write a mesh.
type objShape struct {
	quads, uvs, normals bool
	// faceted gives each face one normal, or else "s off" for the loader to do so.
	faceted bool
}

func (s objShape) String() string {
	name := "triangles"
	if s.quads {
		name = "quads"
	}
	if s.uvs {
		name += ", UVs"
	}
	if s.normals {
		name += ", normals"
	}
	if s.faceted {
		name += ", faceted"
	}
	return name
}

func loadOBJ(luagfx command) {
	folder := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "torus.obj")
	load := luagfx.with("-e", `print(require("mesh").load(os.getenv "MESH").triangles)`, os.DevNull).setting("MESH=" + path)
	var shapes []objShape
	for choice := range 8 {
		shapes = append(shapes, objShape{quads: choice&4 != 0, normals: choice&2 != 0, uvs: choice&1 != 0})
	}
	header("Shape", "File", "luagfx", "Peak", "assimp", "Peak", "Ratio")
	for _, shape := range append(shapes, objShape{quads: true, faceted: true}, objShape{quads: true, uvs: true, normals: true, faceted: true}) {
		if err := shape.save(path); err != nil {
			log.Panic(err)
		}
		results := measure(load, commandOf("assimp info").with(path, "-r"))
		ours, theirs := results[0], results[1]
		faces := 2 * rings * sides
		if shape.quads {
			faces /= 2
		}
		if !strings.Contains(ours.output, strconv.Itoa(2*rings*sides)) || !strings.Contains(theirs.output, strconv.Itoa(faces)) {
			log.Panicf("not both found %d faces:\n%s\n%s", faces, ours.output, theirs.output)
		}
		fmt.Printf("| %v | %d MiB | %.3f s | %d MiB | %.3f s | %d MiB | %.2f |\n", shape,
			must(os.Stat(path)).Size()>>20, ours.seconds, ours.peakMiB, theirs.seconds, theirs.peakMiB, ours.seconds/theirs.seconds)
	}
}

func (s objShape) save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	s.writeVertices(out)
	s.writeFaces(out)
	return errors.Join(out.Flush(), file.Close())
}

func (s objShape) writeVertices(out io.Writer) {
	each := func(wanted bool, write func(u, v, x, y, z float64)) {
		for i := 0; wanted && i < rings*sides; i++ {
			u, v := float64(i/sides)/rings, float64(i%sides)/sides
			sinU, cosU := math.Sincos(2 * math.Pi * u)
			sinV, cosV := math.Sincos(2 * math.Pi * v)
			write(u, v, cosU*cosV, sinV, sinU*cosV)
		}
	}
	each(true, func(u, _, x, y, z float64) {
		sinU, cosU := math.Sincos(2 * math.Pi * u)
		fmt.Fprintf(out, "v %f %f %f\n", 3*cosU+x, y, 3*sinU+z)
	})
	each(s.uvs, func(u, v, _, _, _ float64) { fmt.Fprintf(out, "vt %f %f\n", u, v) })
	each(s.normals, func(_, _, x, y, z float64) { fmt.Fprintf(out, "vn %f %f %f\n", x, y, z) })
}

func (s objShape) writeFaces(out io.Writer) {
	if s.faceted {
		fmt.Fprintln(out, "s off")
	}
	for i := range rings * sides {
		corner := func(ringStep, sideStep int) string {
			number := strconv.Itoa((i/sides+ringStep)%rings*sides + (i+sideStep)%sides + 1)
			uv, normal := "", ""
			if s.uvs {
				uv = number
			}
			if s.normals && s.faceted {
				normal = strconv.Itoa(i + 1)
			} else if s.normals {
				normal = number
			}
			return strings.TrimRight(number+"/"+uv+"/"+normal, "/")
		}
		if a, b, c, d := corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0); s.quads {
			fmt.Fprintln(out, "f", a, b, c, d)
		} else {
			fmt.Fprintln(out, "f", a, b, c)
			fmt.Fprintln(out, "f", a, c, d)
		}
	}
}
