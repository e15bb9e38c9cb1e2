package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The torus has a million triangles.
const rings, sides = 1000, 500

func loadOBJ(luagfx command) {
	folder := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "torus.obj")
	if err := writeTorus(path); err != nil {
		log.Panic(err)
	}
	load := luagfx.with("-e", `print(require("mesh").load(os.getenv "MESH").triangles)`, os.DevNull).setting("MESH=" + path)
	results := measure(load, commandOf("assimp info").with(path, "-r"))
	ours, theirs := results[0], results[1]
	if triangles := strconv.Itoa(2 * rings * sides); !strings.Contains(ours.output, triangles) || !strings.Contains(theirs.output, triangles) {
		log.Panicf("not both found %s triangles:\n%s\n%s", triangles, ours.output, theirs.output)
	}
	header("File", "luagfx", "Peak", "assimp", "Peak", "Ratio")
	fmt.Printf("| %d MiB | %.3f s | %d MiB | %.3f s | %d MiB | %.2f |\n",
		must(os.Stat(path)).Size()>>20, ours.seconds, ours.peakMiB, theirs.seconds, theirs.peakMiB, ours.seconds/theirs.seconds)
}

func writeTorus(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	each := func(write func(u, v, x, y, z float64)) {
		for i := range rings * sides {
			u, v := float64(i/sides)/rings, float64(i%sides)/sides
			sinU, cosU := math.Sincos(2 * math.Pi * u)
			sinV, cosV := math.Sincos(2 * math.Pi * v)
			write(u, v, cosU*cosV, sinV, sinU*cosV)
		}
	}
	each(func(u, _, x, y, z float64) {
		sinU, cosU := math.Sincos(2 * math.Pi * u)
		fmt.Fprintf(out, "v %f %f %f\n", 3*cosU+x, y, 3*sinU+z)
	})
	each(func(u, v, _, _, _ float64) { fmt.Fprintf(out, "vt %f %f\n", u, v) })
	each(func(_, _, x, y, z float64) { fmt.Fprintf(out, "vn %f %f %f\n", x, y, z) })
	corner := func(ring, side int) int { return ring%rings*sides + side%sides + 1 }
	for i := range rings * sides {
		ring, side := i/sides, i%sides
		a, b, c, d := corner(ring, side), corner(ring, side+1), corner(ring+1, side+1), corner(ring+1, side)
		const face = "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\n"
		fmt.Fprintf(out, face, a, b, c)
		fmt.Fprintf(out, face, a, c, d)
	}
	return errors.Join(out.Flush(), file.Close())
}
