package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// figure returns the least, over a few runs, of one of the numbers that a command prints.
func figure(c command, index int) float64 {
	least := math.Inf(1)
	for range 3 {
		least = min(least, must(strconv.ParseFloat(strings.Fields(c.once().output)[index], 64)))
	}
	return least
}

// models times Khronos's fox if LUAGFX_CORPUS has it, against the three.js whose folder THREE names.
func models(luagfx command) {
	model, clip := "samples/assets/walker.glb", "3"
	if corpus := os.Getenv("LUAGFX_CORPUS"); corpus != "" {
		model = filepath.Join(corpus, "data/gltf/models/Fox.glb")
	}
	header("Instances of "+filepath.Base(model), "luagfx", "three.js", "Ratio")
	for _, count := range []string{"100", "1000"} {
		ours, theirs := figure(luagfx.with(scripts+"crowd.lua", model, clip, count), 0), math.NaN()
		if os.Getenv("THREE") != "" {
			theirs = figure(commandOf("node").with(scripts+"crowd.mjs", model, clip, count), 0)
		}
		fmt.Printf("| %s | %.2f ms | %.2f ms | %.2f |\n", count, ours, theirs, ours/theirs)
	}
	fmt.Printf("| 10000 | %.2f ms | | |\n", figure(luagfx.with(scripts+"crowd.lua", model, clip, "10000"), 0))
	rays := luagfx.with(scripts + "rays.lua")
	fmt.Printf("\nA million triangles: %.0f ms for the first ray, %.1f µs for each later one.\n", figure(rays, 0), figure(rays, 1))
}

func vectors(luagfx command) {
	header("Flock written with", "A frame", "Ratio")
	numbers := luagfx.with(scripts+"flock.lua", "numbers")
	want, base := figure(numbers, 0), figure(numbers, 1)
	for _, style := range []string{"numbers", "functions", "operators"} {
		flock := luagfx.with(scripts+"flock.lua", style)
		if got := figure(flock, 0); got != want {
			log.Fatalf("with %s a bird ends at %v, and with numbers at %v", style, got, want)
		}
		time := figure(flock, 1)
		fmt.Printf("| %s | %.2f ms | %.2f |\n", style, time, time/base)
	}
}
