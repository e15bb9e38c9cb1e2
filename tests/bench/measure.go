package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

type command struct{ words, env []string }

func commandOf(line string) command { return command{words: strings.Fields(line)} }

func (c command) with(args ...string) command {
	return command{slices.Concat(c.words, args), c.env}
}

func (c command) setting(env ...string) command {
	return command{c.words, slices.Concat(c.env, env)}
}

// result is a command's best time and its largest peak of memory.
type result struct {
	seconds float64
	peakMiB int
	output  string
}

// once runs a command under GNU time, which knows the command's own peak. What the
// kernel tells a Go parent includes the parent's.
func (c command) once() result {
	var output, report bytes.Buffer
	process := exec.Command("/usr/bin/time", append([]string{"-f", "\n%M"}, c.words...)...)
	process.Env, process.Stdout, process.Stderr = append(os.Environ(), c.env...), &output, &report
	start := time.Now()
	if err := process.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", strings.Join(c.words, " "), err, &report)
	}
	seconds := time.Since(start).Seconds()
	words := strings.Fields(report.String())
	return result{seconds, must(strconv.Atoi(words[len(words)-1])) >> 10, output.String()}
}

// measure runs the commands in turn, several times over, so that all see the same noise.
func measure(commands ...command) []result {
	best := make([]result, len(commands))
	for range must(strconv.Atoi(cmp.Or(os.Getenv("RUNS"), "5"))) {
		for i, c := range commands {
			run := c.once()
			best[i] = result{min(run.seconds, cmp.Or(best[i].seconds, run.seconds)), max(run.peakMiB, best[i].peakMiB), run.output}
		}
	}
	return best
}

type peer struct {
	name string
	command
}

// compare runs the scripts that match a pattern on luagfx and on its peers, which must
// print the same.
func compare(pattern string, luagfx command, peers ...peer) {
	columns := []string{"Script", "luagfx", "Peak"}
	for _, p := range peers {
		columns = append(columns, p.name, "Ratio")
	}
	header(columns...)
	paths := slices.DeleteFunc(must(filepath.Glob(scripts+pattern)), func(path string) bool {
		return filepath.Base(path) == "common.lua" || filepath.Base(path) == "arrays.lua"
	})
	logSums := make([]float64, len(peers))
	for _, path := range paths {
		commands := []command{luagfx.with(path)}
		for _, p := range peers {
			commands = append(commands, p.with(path))
		}
		results := measure(commands...)
		ours := results[0]
		fmt.Printf("| %s | %.3f s | %d MiB |", strings.TrimSuffix(filepath.Base(path), ".lua"), ours.seconds, ours.peakMiB)
		for i, theirs := range results[1:] {
			if theirs.output != ours.output {
				log.Fatalf("\n%s prints %q, but on %s %q", path, ours.output, peers[i].name, theirs.output)
			}
			logSums[i] += math.Log(ours.seconds / theirs.seconds)
			fmt.Printf(" %.3f s | %.2f |", theirs.seconds, ours.seconds/theirs.seconds)
		}
		fmt.Println()
	}
	if len(paths) > 1 && len(peers) > 0 {
		fmt.Print("| geometric mean | | |")
		for _, sum := range logSums {
			fmt.Printf(" | %.2f |", math.Exp(sum/float64(len(paths))))
		}
		fmt.Println()
	}
}
