//go:build linux || windows

package native

import (
	"errors"

	"golang.org/x/sys/cpu"

	"github.com/luagfx/luagfx/lua/internal/native/amd64"
)

var newTarget = amd64.New

func checkProcessor() error {
	if !cpu.X86.HasAVX || !cpu.X86.HasBMI2 {
		return errors.New("the processor lacks AVX or BMI2")
	}
	return nil
}

// publishCode has nothing to do: the processor keeps its instruction cache coherent.
func publishCode([]byte) {}
