//go:build cgo && linux

package main

import (
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheGameOutlastsAModThatHangs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.png")
	mods, err := play(path, 3*time.Second)
	require.NoError(t, err)
	require.Len(t, mods, 2)
	assert.Equal(t, []string{"hud", "hunter"}, []string{mods[0].name, mods[1].name})

	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	require.NoError(t, err)
	assert.Equal(t, color.RGBA{255, 255, 255, 255}, picture.At(width/2, height/2), "Go's ship")
	scores := map[color.Color]bool{}
	for i := range 100 * 50 {
		scores[picture.At(i%100, i/100)] = true
	}
	assert.True(t, scores[color.RGBA{0xff, 0x60, 0x50, 255}], "one mod's text in the colour of another's ship")
}
