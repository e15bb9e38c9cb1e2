package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"strconv"
)

// sprites times a frame of sprites and text in a window. Mesa's noop driver takes the calls and draws
// nothing, which leaves the time spent above the driver.
func sprites(luagfx command) {
	const font = "FONT=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf" // which has kerning and ligatures
	header("A frame", "love", "Draws", "draw.image", "Draws", "Ratio", "draw.images", "Draws", "Ratio")
	ours := luagfx.with(scripts + "sprites/luagfx.lua")
	commands := [...]command{commandOf("love " + scripts + "sprites"), ours, ours.setting("BUFFER=1")}
	for _, row := range []struct {
		name string
		env  []string
	}{{"above the driver", []string{font, "GALLIUM_NOOP=1"}}, {"drawn", []string{font, "FRAMES=20"}}} {
		var best [len(commands)]float64
		var draws [len(commands)]int
		for range must(strconv.Atoi(cmp.Or(os.Getenv("RUNS"), "5"))) {
			for i, c := range commands {
				var milliseconds float64
				output := commandOf("xvfb-run -a").with(c.words...).setting(c.env...).setting(row.env...).once().output
				if _, err := fmt.Sscan(output, &milliseconds, &draws[i]); err != nil {
					log.Fatalf("%s printed %q", c.words[0], output)
				}
				best[i] = min(cmp.Or(best[i], milliseconds), milliseconds)
			}
		}
		fmt.Printf("| %s | %.2f ms | %d |", row.name, best[0], draws[0])
		for i := 1; i < len(commands); i++ {
			fmt.Printf(" %.2f ms | %d | %.2f |", best[i], draws[i], best[i]/best[0])
		}
		fmt.Println()
	}
}
