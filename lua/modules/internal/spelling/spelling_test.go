package spelling

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	names := []string{"DEPTH_TEST", "width", "height", "CULL", "PT"}
	for word, want := range map[string]string{
		"DEPHT_TEST": "DEPTH_TEST", "depthtest": "DEPTH_TEST", "widht": "width", "heigth": "height", "heights": "height",
		"cull": "CULL", "pt": "PT", "PX": "", "weighted": "", "": "", strings.Repeat("w", 1<<20): "",
	} {
		got, found := Nearest(word, names)
		assert.Equal(t, want, got, "%.20s", word)
		assert.Equal(t, want != "", found)
	}
}

func TestUnknown(t *testing.T) {
	names := []string{"width", "height"}
	assert.EqualError(t, Unknown("field", "widht", names), `unknown field "widht"; did you mean "width"?`)
	assert.EqualError(t, Unknown("field", "size", names), `unknown field "size"; expected one of width height`)
}
