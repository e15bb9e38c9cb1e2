//go:build cgo && linux

package opengl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGraphicsCardsComeBeforeSoftware(t *testing.T) {
	rank := func(variable string) []string {
		getenv := func(name string) string { return map[string]string{variable: "1"}[name] }
		return rankDevices([]string{"software", "card"}, true, getenv, func(device string) bool { return device == "software" })
	}
	assert.Equal(t, []string{"card", "", "software"}, rank(""))
	assert.Equal(t, []string{"", "card", "software"}, rank("LIBGL_ALWAYS_SOFTWARE"))
}
