package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
)

// sprites times a frame of sprites and text in a window. Mesa's noop driver takes the calls and draws
// nothing, which leaves the time spent above the driver.
func sprites(luagfx command) {
	const font = "FONT=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf" // which has kerning and ligatures
	header("A frame", "luagfx", "Draws", "love", "Draws", "Ratio")
	for _, row := range []struct {
		name string
		env  []string
	}{{"above the driver", []string{font, "GALLIUM_NOOP=1"}}, {"drawn", []string{font, "FRAMES=40"}}} {
		best, draws := [2]float64{math.Inf(1), math.Inf(1)}, [2]int{}
		for range must(strconv.Atoi(cmp.Or(os.Getenv("RUNS"), "5"))) {
			for i, words := range [][]string{luagfx.with(scripts + "sprites/luagfx.lua").words, {"love", scripts + "sprites"}} {
				var milliseconds float64
				output := command{slices.Concat([]string{"xvfb-run", "-a"}, words), row.env}.once().output
				if _, err := fmt.Sscan(output, &milliseconds, &draws[i]); err != nil {
					log.Fatalf("%s printed %q", words[0], output)
				}
				best[i] = min(best[i], milliseconds)
			}
		}
		fmt.Printf("| %s | %.2f ms | %d | %.2f ms | %d | %.2f |\n", row.name, best[0], draws[0], best[1], draws[1], best[0]/best[1])
	}
}
