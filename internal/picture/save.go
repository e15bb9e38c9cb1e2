// Package picture decodes, saves, records and compares pictures.
package picture

import (
	"image"
	"image/png"
	"os"

	"github.com/luagfx/luagfx/internal/wholefile"
)

// Save writes a PNG file. It appears whole or not at all, and a failure leaves an existing file
// as it was.
func Save(path string, picture image.Image) error {
	return wholefile.Write(path, rasterOf(picture).EncodePNG)
}

// Load reads a PNG file.
func Load(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return png.Decode(file)
}
