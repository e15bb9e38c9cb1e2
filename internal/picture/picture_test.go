package picture

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stripe is black with a band of the given brightness.
func stripe(brightness uint8) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 100, 100))
	for i := 4000; i < 5000; i++ {
		picture.Pix[i] = brightness
	}
	return picture
}

func names(t *testing.T, folder string) (found []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func TestGolden(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.png")
	require.ErrorIs(t, CheckGolden(path, stripe(200), false), os.ErrNotExist)
	require.ErrorContains(t, CheckGolden(path, stripe(3), true), "blank")
	require.NoError(t, CheckGolden(path, stripe(200), true))
	require.NoError(t, CheckGolden(path, stripe(204), false))

	require.ErrorContains(t, CheckGolden(path, stripe(209), false), "the frame differs between the pixels (0,4")
	assert.Equal(t, []string{"a.actual.png", "a.diff.png", "a.png"}, names(t, folder))
	require.ErrorContains(t, CheckGolden(path, stripe(200).SubImage(image.Rect(0, 0, 50, 50)), false), "size is (50,50)")

	require.NoError(t, CheckGolden(path, stripe(200), false))
	assert.Equal(t, []string{"a.png"}, names(t, folder))
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.png")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	require.ErrorContains(t, Save(path, image.NewGray(image.Rectangle{})), "cannot write "+path)
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(kept))
	assert.Equal(t, []string{"a.png"}, names(t, folder))

	require.ErrorContains(t, Save(folder, stripe(1)), "not a regular file")
}
