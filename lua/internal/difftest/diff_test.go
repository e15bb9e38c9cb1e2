package difftest

import (
	"bytes"
	"cmp"
	_ "embed"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

var (
	caseCount = flag.Int("cases", 1000, "how many cases of each kind to run")
	seed      = flag.Uint64("seed", 1, "which cases to generate")
	reference = flag.String("reference", cmp.Or(os.Getenv("LUAGFX_C_LUA"), "lua5.4"), "the C Lua to compare with")
	stress    = flag.Bool("stress", false, "step the tracer at every safe point")
)

//go:embed testdata/driver.lua
var driver string

func TestPrograms(t *testing.T) {
	canScatter := placesCallsAtArguments(t)
	compare(t, "run", func(random *rand.Rand) string {
		words := expand(random, programs, "program")
		if canScatter {
			return scattered(random, words)
		}
		return tidy(words)
	})
}

func TestLineEvents(t *testing.T) {
	compare(t, "trace", func(random *rand.Rand) string {
		return tidy(expand(random, programs, "program"))
	})
}

func TestSyntaxErrors(t *testing.T) {
	mode := "load"
	if !placesCallsAtArguments(t) {
		mode = "load, but for a call's line"
	}
	compare(t, mode, func(random *rand.Rand) string {
		return scattered(random, damage(random, expand(random, programs, "program")))
	})
}

// placesCallsAtArguments reports whether the reference gives a call the line of its
// arguments, as Lua 5.4.8 and we do. Debian's 5.4.4 gives it that of its callee.
func placesCallsAtArguments(t *testing.T) bool {
	return runReference(t, "io.write(debug.getinfo\n(1).currentline)") == "2"
}

func TestLibrary(t *testing.T) {
	for name, rules := range map[string]grammar{"patterns": patterns, "formats": formats, "packing": packing} {
		t.Run(name, func(t *testing.T) {
			compare(t, "run", func(random *rand.Rand) string {
				return strings.ReplaceAll(strings.Join(expand(random, rules, "call"), ""), "␣", " ")
			})
		})
	}
}

var tiers = map[string]lua.CompileMode{"off": lua.CompileOff, "on": lua.CompileOn, "always": lua.CompileAlways}

func compare(t *testing.T, mode string, generate func(*rand.Rand) string) {
	compareSome(t, mode, *caseCount, generate)
}

// compareSome runs generated cases in one of the driver's modes, on C Lua and in each of our tiers.
// It returns the transcripts.
func compareSome(t *testing.T, mode string, count int, generate func(*rand.Rand) string) (all []string) {
	const batchSize, maxFailures = 250, 5
	failures := 0
	for first := 0; first < count; first += batchSize {
		sources := make([]string, min(batchSize, count-first))
		for i := range sources {
			sources[i] = generate(rand.New(rand.NewPCG(*seed, uint64(first+i))))
		}
		script := batchScript(mode, sources)
		want := transcripts(runReference(t, script))
		require.Len(t, want, len(sources))
		all = append(all, want...)
		for name, tier := range tiers {
			got := transcripts(runOurs(t, script, tier))
			require.Len(t, got, len(sources))
			for i, source := range sources {
				if !assert.Equal(t, want[i], got[i], "case %d, compiler %s:\n%s", first+i, name, source) {
					keep(t, fmt.Sprintf("%s-%d-%d.lua", mode, *seed, first+i), batchScript(mode, []string{source}))
					failures++
					require.Less(t, failures, maxFailures)
				}
			}
		}
	}
	return all
}

// keep saves a script among the test's artifacts, which go test -artifacts keeps.
func keep(t *testing.T, name, script string) {
	require.NoError(t, os.WriteFile(filepath.Join(t.ArtifactDir(), name), []byte(script), 0o600))
}

const caseEnd = "\n-- end of case --\n"

// batchScript returns a program that prints the transcript of each source.
func batchScript(mode string, sources []string) string {
	var script strings.Builder
	fmt.Fprintf(&script, "local run = (function() %s end)()\n", driver)
	for _, source := range sources {
		fmt.Fprintf(&script, "io.write(run([====[\n%s]====], %q), %q)\n", source, mode, caseEnd)
	}
	return script.String()
}

func transcripts(output string) []string {
	return strings.Split(strings.TrimSuffix(output, caseEnd), caseEnd)
}

func runReference(t *testing.T, script string) string {
	if _, err := exec.LookPath(*reference); err != nil && runtime.GOOS == "windows" {
		return runOurs(t, script, lua.CompileOff) // so that machine code is still compared with something
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), *reference, "-E", "-")
	command.Stdin, command.Stderr = strings.NewReader(script), &stderr
	output, err := command.Output()
	require.NoError(t, err, "running C Lua: %s", &stderr)
	return string(output)
}

func runOurs(t *testing.T, script string, tier lua.CompileMode) string {
	var output strings.Builder
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{Stdout: &output})
	L.SetTracerStress(*stress)
	L.SetCompileMode(tier)
	_, err := L.Run(script, "=stdin")
	require.NoError(t, err)
	return output.String()
}
