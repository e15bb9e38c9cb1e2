package picture

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// quantizer chooses a frame's 255 colours, beside transparency. It splits the group of colours with
// the largest error at its mean, again and again, so a frame with few enough colours keeps them exactly.
// It does not dither: that would flicker, and make files several times larger.
type quantizer struct {
	// slots finds a shade by its packed colour. It holds the place in shades plus 1.
	slots  []uint32
	shades []shade
}

// shade is one colour of a frame.
type shade struct {
	rgb    [3]uint8
	pixels uint32
}

func pack(rgb []uint8) int { return int(rgb[0])<<16 | int(rgb[1])<<8 | int(rgb[2]) }

// GIF has no partial transparency.
func visible(alpha uint8) bool { return alpha >= 0x80 }

func (q *quantizer) reduce(frame *image.NRGBA) *image.Paletted {
	if q.slots == nil {
		q.slots = make([]uint32, 1<<24) // only the pages in use take memory
	}
	q.shades = q.shades[:0]
	for pixel := range slices.Chunk(frame.Pix, 4) {
		if !visible(pixel[3]) {
			continue
		}
		slot := &q.slots[pack(pixel)]
		if *slot == 0 {
			q.shades = append(q.shades, shade{rgb: [3]uint8(pixel)})
			*slot = uint32(len(q.shades))
		}
		q.shades[*slot-1].pixels++
	}

	reduced := image.NewPaletted(frame.Rect, color.Palette{color.RGBA{}})
	for _, g := range divide(q.shades, 255) {
		for _, s := range g.shades {
			q.slots[pack(s.rgb[:])] = uint32(len(reduced.Palette))
		}
		reduced.Palette = append(reduced.Palette, color.RGBA{uint8(g.mean[0] + 0.5), uint8(g.mean[1] + 0.5), uint8(g.mean[2] + 0.5), 0xff})
	}
	for i := range reduced.Pix {
		if pixel := frame.Pix[4*i:][:4]; visible(pixel[3]) {
			reduced.Pix[i] = uint8(q.slots[pack(pixel)])
		}
	}
	for _, s := range q.shades {
		q.slots[pack(s.rgb[:])] = 0
	}
	return reduced
}

type group struct {
	shades []shade
	mean   [3]float64
	// error is the sum of squares in the channel that has the largest.
	error   float64
	channel int
}

func newGroup(shades []shade) group {
	var pixels float64
	var sums, squares [3]float64
	for _, s := range shades {
		pixels += float64(s.pixels)
		for c, value := range s.rgb {
			weighted := float64(value) * float64(s.pixels)
			sums[c], squares[c] = sums[c]+weighted, squares[c]+weighted*float64(value)
		}
	}
	g := group{shades: shades}
	for c := range g.mean {
		g.mean[c] = sums[c] / pixels
		// The sums are exact, so a channel with one value has no error.
		if e := squares[c] - float64(sums[c]*g.mean[c]); e > g.error {
			g.error, g.channel = e, c
		}
	}
	return g
}

// divide reorders shades.
func divide(shades []shade, most int) (groups []group) {
	if len(shades) == 0 {
		return nil
	}
	groups = append(groups, newGroup(shades))
	for len(groups) < most {
		slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(b.error, a.error) })
		worst, below := groups[0], 0
		if worst.error == 0 {
			break
		}
		for i, s := range worst.shades {
			if float64(s.rgb[worst.channel]) < worst.mean[worst.channel] {
				worst.shades[i], worst.shades[below] = worst.shades[below], s
				below++
			}
		}
		groups[0] = newGroup(worst.shades[:below])
		groups = append(groups, newGroup(worst.shades[below:]))
	}
	return groups
}
