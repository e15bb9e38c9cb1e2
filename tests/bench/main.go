// Command bench measures luagfx against its peers, and prints Markdown tables.
//
//	go run ./tests/bench LUAGFX [SECTION…]
//
// Run it from the repository's root, on a quiet machine. LUA_BGFX is the command for
// a Lua 5.4 that can require lua-bgfx; without it, the scenes are timed alone. RUNS
// is how many times each command runs.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

const scripts = "tests/bench/"

var sections = []struct {
	name string
	run  func(luagfx command)
}{
	{"frame", frameWork}, {"programs", programs}, {"idioms", idioms("idioms.lua")},
	{"scene", scenes}, {"opengl", openGL}, {"calls", calls}, {"vm", plainLua}, {"libraries", libraries},
	{"obj", loadOBJ}, {"scaling", scaling}, {"startup", startup}, {"pauses", pauses},
	{"runtime", idioms("runtime.lua")}, {"twins", twins}, {"jobs", jobCosts},
	{"sprites", sprites}, {"draco", draco},
	{"pictures", pictures},
	{"models", models}, {"vectors", vectors},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: bench LUAGFX [SECTION…]")
	}
	chosen := os.Args[2:]
	var names []string
	for _, section := range sections {
		names = append(names, section.name)
	}
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			log.Fatalf("no section %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	for _, section := range sections {
		if len(chosen) == 0 || slices.Contains(chosen, section.name) {
			fmt.Printf("\n## %s\n\n", section.name)
			section.run(command{words: []string{os.Args[1], "run"}})
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func header(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}
