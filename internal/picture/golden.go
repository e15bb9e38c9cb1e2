package picture

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"strings"
)

// Two pictures match when few pixels differ by much. Drivers may round differently, and may
// disagree on the pixels along an edge.
const (
	channelTolerance = 8    // of 255
	pixelTolerance   = 0.01 // of the pixels that are not background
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

// compare returns an error, and a picture with the differing pixels in red, unless the two match.
func compare(want, got image.Image) (image.Image, error) {
	size := want.Bounds().Size()
	if got.Bounds().Size() != size {
		return nil, fmt.Errorf("the frame's size is %v, not %v", got.Bounds().Size(), size)
	}
	diff, differing := image.NewRGBA(image.Rectangle{Max: size}), 0
	for y := range size.Y {
		for x := range size.X {
			expected := rgb(want, x, y)
			diff.SetRGBA(x, y, color.RGBA{expected[1] / 3, expected[1] / 3, expected[1] / 3, 255})
			if !near(expected, rgb(got, x, y)) {
				diff.SetRGBA(x, y, color.RGBA{255, 0, 0, 255})
				differing++
			}
		}
	}
	if allowed := int(pixelTolerance * Coverage(want) * float64(size.X*size.Y)); differing > allowed {
		return diff, fmt.Errorf("%d pixels differ by more than %d of 255, and at most %d may", differing, channelTolerance, allowed)
	}
	return nil, nil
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
		if max(a[i], b[i])-min(a[i], b[i]) > channelTolerance {
			return false
		}
	}
	return true
}
