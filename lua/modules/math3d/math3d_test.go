package math3d_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func newState(t *testing.T) *lua.State {
	L := scripttest.NewState(t)
	math3d.Install(L)
	math3d.WarnTo(L, io.Discard)
	L.Preload(&lua.Module{Name: "buffer", Funcs: buffer.Funcs})
	return L
}

func TestScripts(t *testing.T) {
	alwaysRefuse := []string{"math3d.adapter.getter", "math3d.adapter.output_matrix", "math3d.adapter.output_vector", "math3d.adapter.output_quat"}
	excused := func(name string) bool {
		return slices.Contains(alwaysRefuse, name) || strings.HasPrefix(name, "MathValue.") // its operators make no call that a hook could see
	}
	scripttest.RunAll(t, newState, excused, math3d.Module, math3d.Adapter)
}

func TestBadArguments(t *testing.T) {
	L := newState(t)
	scripttest.Describe(L, math3d.Module, math3d.Adapter)
	scripttest.RunFile(t, L, "testdata/bad_arguments.lua")
}

func TestCallsAllocateOnlyTheirResult(t *testing.T) {
	for call, want := range map[string]float64{
		"math3d.matrix(srt)": 1, "math3d.vector(1, 2, 3, 4)": 1, "math3d.vector(list)": 1, "math3d.mul(m, m)": 1, "math3d.mul(m, srt)": 1,
		"math3d.add(v, list)": 1, "math3d.transform(m, v, 1)": 1, "math3d.lookat(list, v)": 1, "math3d.inverse(m)": 1,
		"math3d.dot(v, list)": 0, "math3d.length(ref)": 0, "ref.v = v": 0, "local _ = ref[2]": 0, "math3d.index(v, 2)": 0,
		"local _ = (v + v) * 2 - v / 3": 1, "local _ = v.x + #v + ref.y": 0, "local _ = v == ref or m == m * m": 0, "local _ = m * m": 1,
	} {
		L := newState(t)
		L.SetCompileMode(lua.CompileOff) // compiled code does not even make a result that is unused
		fn := scripttest.Run(t, L, `
			local math3d = require "math3d"
			local list = { 1, 2, 3 }
			local srt, v = { s = 2, r = list, t = list }, math3d.vector(4, 5, 6)
			local m, ref = math3d.matrix(srt), math3d.ref(v)
			return function() `+call+` end`, call)[0]
		assert.Equal(t, want, scripttest.Allocations(t, L, fn), call)
	}
}

func TestSingularMatrixWarnsOnce(t *testing.T) {
	L, warnings := newState(t), new(strings.Builder)
	math3d.WarnTo(L, warnings)
	scripttest.Run(t, L, `for _ = 1, 2 do require "math3d".inverse { s = { 1, 0, 1 } } end`, "scene")
	assert.Regexp(t, `^warning: .*:1: math3d.inverse: the matrix is singular[^\n]*\n$`, warnings.String())
}

func Example() {
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	math3d.Install(L)
	L.SetGlobal("corner", math3d.NewVector(1, 2, 3, 1))
	results, err := L.Run(`
		local math3d = require "math3d"
		return math3d.transform(math3d.matrix { s = 2, t = { 10, 0, 0 } }, corner, 1)`, "example")
	if err != nil {
		panic(err)
	}
	fmt.Println(math3d.VectorArg(results, 1))
	// Output: 12 4 6 1
}
