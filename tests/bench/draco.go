package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

// draco needs npm's draco3d, in a folder that NODE_PATH names.
func draco(luagfx command) {
	if os.Getenv("NODE_PATH") == "" {
		fmt.Println("NODE_PATH is not set, so there is no draco3d to write the files.")
		return
	}
	folder := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "torus.glb")
	load := luagfx.with("-e", `
		local mesh, now, best, triangles = require "mesh", require "window".time, math.huge
		for _ = 1, 5 do
			collectgarbage()
			local start = now()
			triangles = mesh.load(os.getenv "MESH").triangles
			best = math.min(best, now() - start)
		end
		print(triangles, best * 1000)`, os.DevNull).setting("MESH=" + path)
	header("Triangles", "Level", "luagfx", "draco3d", "Ratio")
	for _, rings := range []string{"100", "500"} {
		for _, level := range []string{"0", "7", "10"} {
			var triangles [2]int
			var milliseconds [2]float64
			for i, c := range []command{commandOf("node").with(scripts+"draco.js", path, rings, level), load} {
				must(fmt.Sscan(c.once().output, &triangles[i], &milliseconds[i]))
			}
			if triangles[0] != triangles[1] {
				log.Panicf("draco3d found %d triangles, and luagfx %d", triangles[0], triangles[1])
			}
			fmt.Printf("| %d | %s | %.1f ms | %.1f ms | %.2f |\n", triangles[0], level, milliseconds[1], milliseconds[0], milliseconds[1]/milliseconds[0])
		}
	}
}
