package main

import (
	"fmt"
	"log"
	"math"
	"strconv"
	"strings"
)

// idioms compares the rows of a script that times itself.
func idioms(name string) func(luagfx command) {
	return func(luagfx command) { compareRows(luagfx, scripts+name) }
}

func compareRows(luagfx command, script string) {
	ours, theirs := strings.Fields(luagfx.with(script).once().output), strings.Fields(cLua.with(script).once().output)
	header("Idiom", "luagfx", cLua.name, "Ratio")
	logSum := 0.0
	for i := 0; i < len(ours); i += 3 {
		if ours[i+2] != theirs[i+2] {
			log.Fatalf("%s gives %s, but on %s %s", ours[i], ours[i+2], cLua.name, theirs[i+2])
		}
		our, their := must(strconv.ParseFloat(ours[i+1], 64)), must(strconv.ParseFloat(theirs[i+1], 64))
		logSum += math.Log(our / their)
		fmt.Printf("| %s | %.1f ms | %.1f ms | %.2f |\n", ours[i], our*1000, their*1000, our/their)
	}
	fmt.Printf("| geometric mean | | | %.2f |\n", math.Exp(logSum/float64(len(ours)/3)))
}
