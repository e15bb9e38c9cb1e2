// Package native compiles IR to machine code and runs it under Go's scheduler and
// collector. It is the one place that knows Go's runtime, and knows nothing of Lua.
//
// Package ir holds the intermediate form and its passes, machine allocates registers
// and lays the code out, and amd64 and arm64 write the instructions.
//
// A [Context], and the code that runs in it, is for one goroutine at a time.
package native

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

// testedRelease is the Go release for which the facts in run_unsafe.go have been checked.
const testedRelease = "go1.26"

// Unavailable returns why machine code cannot run in this process, or nil if it can.
var Unavailable = sync.OnceValue(func() error {
	if !isTested(runtime.Version()) {
		return fmt.Errorf("not tested with %s", runtime.Version())
	}
	if err := checkProcessor(); err != nil {
		return err
	}
	memory, err := mapCode([]byte{0})
	if err == nil {
		unmapCode(memory)
	}
	return err
})

func isTested(version string) bool {
	rest, ok := strings.CutPrefix(version, testedRelease)
	return ok && (rest == "" || rest[0] < '0' || rest[0] > '9')
}

// Code is a compiled function. Its memory is freed once the Code is unreachable, so it
// must be kept for as long as one of its addresses may be jumped to.
type Code struct {
	Sites     []Site
	constants []int64
	entries   map[int]int
	memory    []byte
	length    int // of the instructions
}

// Compile optimizes f and makes its code.
func Compile(f *ir.Func) (*Code, error) {
	f.Optimize()
	c := new(Code)
	generated, err := machine.Generate(f, newTarget(f), addressOf[Site])
	if err != nil {
		return nil, err
	}
	if generated.Logged > logSlack {
		return nil, machine.ErrTooLarge
	}
	if c.memory, err = mapCode(generated.Bytes); err != nil {
		return nil, err
	}
	c.Sites, c.constants, c.entries, c.length = generated.Sites, generated.Constants, generated.Entries, generated.Instructions
	for i := range c.Sites {
		c.Sites[i].Resume = c.address(int(c.Sites[i].Resume))
	}
	runtime.AddCleanup(c, unmapCode, c.memory)
	return c, nil
}

// Entries calls visit with the label and the address of each entry.
func (c *Code) Entries(visit func(label int, address uintptr)) {
	for label, offset := range c.entries {
		visit(label, c.address(offset))
	}
}

// Site is a place at which code returns to Go. Its Owner must lead to its Code.
type Site = machine.Site

func (c *Code) address(offset int) uintptr { return addressOf(&c.memory[offset]) }

// Instructions returns the machine code, for reading only.
func (c *Code) Instructions() []byte { return c.memory[:c.length] }

// Size is roughly the memory that the code and its tables take.
func (c *Code) Size() int {
	size := len(c.memory)
	for i := range c.Sites {
		size += 96 + 2*(len(c.Sites[i].Values)+len(c.Sites[i].Pointers))
	}
	return size
}
