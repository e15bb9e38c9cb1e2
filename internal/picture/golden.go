package picture

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/image/draw"
)

// CheckGolden compares a frame with the PNG file at path. On a mismatch it saves NAME.actual.png
// and NAME.diff.png beside that file. With update set, a mismatch replaces the file instead.
// A frame of one colour never passes and is never stored.
func CheckGolden(path string, got image.Image, update bool) error {
	base := strings.TrimSuffix(path, ".png")
	actualPath, diffPath := base+".actual.png", base+".diff.png"
	_, _ = os.Remove(actualPath), os.Remove(diffPath) // left by an earlier failure, if at all

	if Coverage(got) == 0 {
		return fmt.Errorf("the frame for %s is blank: every pixel is about %v", path, rgb(got, 0, 0))
	}
	want, err := Load(path)
	var diff image.Image
	if err == nil {
		diff, err = compare(want, got)
	}
	switch {
	case err == nil:
		return nil
	case update:
		return Save(path, got)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	err = fmt.Errorf("%s: %w; the frame is in %s", path, err, actualPath)
	if diff != nil {
		err = errors.Join(fmt.Errorf("%w, and the difference in %s", err, diffPath), Save(diffPath, diff))
	}
	return errors.Join(err, Save(actualPath, got))
}

// CheckRoughly is CheckGolden at a quarter of the resolution, and writes nothing. It serves a device
// that cannot multisample, whose edges a person does see to be different.
func CheckRoughly(path string, got image.Image) error {
	want, err := Load(path)
	if err == nil {
		_, err = compare(shrink(want), shrink(got))
	}
	return err
}

func shrink(picture image.Image) image.Image {
	small := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size().Div(4)})
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	return small
}

// Coverage returns the share of pixels that stand out from the background, which is taken to be
// the top left pixel.
func Coverage(picture image.Image) float64 {
	size, background, drawn := picture.Bounds().Size(), rgb(picture, 0, 0), 0
	for y := range size.Y {
		for x := range size.X {
			if !near(background, rgb(picture, x, y)) {
				drawn++
			}
		}
	}
	return float64(drawn) / float64(max(size.X*size.Y, 1))
}

func rgb(picture image.Image, x, y int) [3]uint8 {
	corner := picture.Bounds().Min
	r, g, b, _ := picture.At(corner.X+x, corner.Y+y).RGBA()
	return [3]uint8{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8)}
}

func near(a, b [3]uint8) bool {
	for i := range a {
		if max(a[i], b[i])-min(a[i], b[i]) > rounding {
			return false
		}
	}
	return true
}
