package picture

// Drivers round colours differently, and disagree on how much of a pixel an edge covers. That gives
// small errors anywhere, and large ones in scattered pixels along edges that both pictures have.
// What a person sees is a cluster of large errors, or a whole area that has changed its colour.
// Nothing here is a share of the picture, so a small change counts as much in a large one.

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

const (
	// A pixel's error is how far a channel is off beyond rounding, and beyond half the contrast
	// that both pictures have around it. It counts up to fullError.
	rounding, fullError = 8, 32 // of 255
	// The errors in a square of clusterSide pixels may add up to clusterLimit.
	clusterSide, clusterLimit = 8, 3 * fullError
	// A channel may be off by tintLimit on average over a square of tintSide pixels.
	tintSide, tintLimit = 16, 4
)

// compare returns an error, and a picture with the places that differ in red, unless the two match.
func compare(wantPicture, gotPicture image.Image) (image.Image, error) {
	want, got := pixelsOf(wantPicture), pixelsOf(gotPicture)
	if got.Rect != want.Rect {
		return nil, fmt.Errorf("the frame's size is %v, not %v", got.Rect.Max, want.Rect.Max)
	}
	size := want.Rect.Max
	errors, tints := newSums(size), [3]sums{newSums(size), newSums(size), newSums(size)}
	for y := range size.Y {
		for x := range size.X {
			worst, at := 0, want.PixOffset(x, y)
			for c := range tints {
				off := int(got.Pix[at+c]) - int(want.Pix[at+c])
				if abs(off) > rounding {
					worst = max(worst, abs(off)-rounding-min(contrast(want, x, y, c), contrast(got, x, y, c))/2)
				}
				tints[c].add(x, y, min(max(off, -rounding), rounding)) // so that an edge does not count as an area
			}
			errors.add(x, y, min(worst, fullError))
		}
	}

	diff, changed := image.NewRGBA(want.Rect), image.Rectangle{}
	for y := range size.Y {
		for x := range size.X {
			cluster, area := squareAround(x, y, clusterSide).Intersect(want.Rect), squareAround(x, y, tintSide).Intersect(want.Rect)
			tint := max(abs(tints[0].in(area)), abs(tints[1].in(area)), abs(tints[2].in(area)))
			grey := want.RGBAAt(x, y).G / 3
			diff.SetRGBA(x, y, color.RGBA{grey, grey, grey, 255})
			if errors.in(cluster) > clusterLimit || tint > tintLimit*area.Dx()*area.Dy() {
				diff.SetRGBA(x, y, color.RGBA{255, 0, 0, 255})
				changed = changed.Union(squareAround(x, y, 1))
			}
		}
	}
	if !changed.Empty() {
		return diff, fmt.Errorf("the frame differs between the pixels %v and %v", changed.Min, changed.Max.Sub(image.Pt(1, 1)))
	}
	return nil, nil
}

func pixelsOf(picture image.Image) *image.RGBA {
	pixels := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(pixels, pixels.Rect, picture, picture.Bounds().Min, draw.Src)
	return pixels
}

func squareAround(x, y, side int) image.Rectangle {
	return image.Rect(0, 0, side, side).Add(image.Pt(x-side/2, y-side/2))
}

// contrast is the range of a channel over a pixel and its neighbours.
func contrast(picture *image.RGBA, x, y, channel int) int {
	low, high, around := uint8(255), uint8(0), squareAround(x, y, 3).Intersect(picture.Rect)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			value := picture.Pix[picture.PixOffset(x, y)+channel]
			low, high = min(low, value), max(high, value)
		}
	}
	return int(high - low)
}

func abs(n int) int { return max(n, -n) }

// sums is a summed-area table, filled row by row. Its totals may wrap, since their differences are small.
type sums struct {
	stride int
	totals []int16
}

func newSums(size image.Point) sums { return sums{size.X + 1, make([]int16, (size.X+1)*(size.Y+1))} }

func (s sums) before(x, y int) int16 { return s.totals[y*s.stride+x] }

func (s sums) add(x, y, value int) {
	s.totals[(y+1)*s.stride+x+1] = int16(value) + s.before(x, y+1) + s.before(x+1, y) - s.before(x, y)
}

func (s sums) in(r image.Rectangle) int {
	return int(s.before(r.Max.X, r.Max.Y) - s.before(r.Min.X, r.Max.Y) - s.before(r.Max.X, r.Min.Y) + s.before(r.Min.X, r.Min.Y))
}
