package texture

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// number is how the bits of a channel are read.
type number uint8

const (
	unorm number = iota
	snorm
	uinteger
	sinteger
	floating
)

// field is the place of a channel in a little-endian pixel. One without bits is a constant.
type field struct {
	shift, bits int
	one         bool
}

// channels describes an uncompressed pixel. Every container's own notation is turned into this.
type channels struct {
	size   int // in bytes
	number number
	fields [4]field // red, green, blue and alpha
}

// channelsOf takes a letter and a width for each channel, from the lowest bits up. Beside rgba,
// l is luminance, i is intensity, which is alpha as well, and x is padding.
func channelsOf(letters string, widths []int, n number) channels {
	c, shift := channels{number: n, fields: [4]field{3: {one: true}}}, 0
	for i, letter := range []byte(letters) {
		for channel, names := range [4]string{"rli", "gli", "bli", "ai"} {
			if strings.IndexByte(names, letter) >= 0 {
				c.fields[channel] = field{shift: shift, bits: widths[i]}
			}
		}
		shift += widths[i]
	}
	c.size = ceilDiv(shift, 8)
	return c
}

// even describes channels that are all of one width.
func even(letters string, width int, n number) channels {
	return channelsOf(letters, slices.Repeat([]int{width}, len(letters)), n)
}

// packed describes channels as in "b5 g6 r5".
func packed(layout string, n number) channels {
	letters, widths := "", []int{}
	for channel := range strings.FieldsSeq(layout) {
		width, _ := strconv.Atoi(channel[1:])
		letters, widths = letters+channel[:1], append(widths, width)
	}
	return channelsOf(letters, widths, n)
}

// masked describes a pixel by the bit masks of red, green, blue and alpha.
func masked(size int, masks [4]uint32, n number) channels {
	c := channelsOf("", nil, n)
	c.size = size
	for i, mask := range masks {
		if mask != 0 {
			shift := bits.TrailingZeros32(mask)
			c.fields[i] = field{shift: shift, bits: bits.Len32(mask >> shift)}
		}
	}
	return c
}

// swizzled returns the channels as a sampler finds them through s.
func (c channels) swizzled(s Swizzle) channels {
	stored := append(c.fields[:], field{}, field{one: true})
	for i, source := range s.Sources() {
		c.fields[i] = stored[source]
	}
	return c
}

// width returns the bits of a channel in the narrowest RGBA format that loses nothing.
func (c channels) width() int {
	widest := max(c.fields[0].bits, c.fields[1].bits, c.fields[2].bits, c.fields[3].bits, 8)
	return 1 << bits.Len(uint(widest-1))
}

// formatChannels describes the formats that have channels of their own, and is zero for the rest.
var formatChannels = func() (all [FormatCount]channels) {
	for f := R8; f <= RGBA32F; f++ { // whose names say it all
		letters := strings.TrimRight(f.String(), "12368SUIF")
		_, _, size := f.Block()
		n := number(strings.IndexByte("SUIF", f.String()[len(f.String())-1]) + 1)
		all[f] = even(strings.ToLower(letters), 8*size/len(letters), n)
	}
	all[A8], all[BGRA8] = even("a", 8, unorm), even("bgra", 8, unorm)
	all[RGB10A2], all[RG11B10F] = packed("r10 g10 b10 a2", unorm), packed("r11 g11 b10", floating)
	return all
}()

// format returns the format that has exactly these channels, or Unknown.
func (c channels) format() Format { return Format(max(slices.Index(formatChannels[:], c), 0)) }

// encoding keeps the pixels as they are if a format matches them, or matches their only channel.
// Anything else is converted. The format is Unknown if no format can hold the values.
func (c channels) encoding() encoding {
	if f := c.format(); f != Unknown {
		return plain(f)
	}
	lone := even("r", 8*c.size, c.number)
	for _, swizzle := range []Swizzle{"rrr1", "rrrr", "000r"} {
		if lone.swizzled(swizzle) == c {
			return plain(lone.format()).through(swizzle)
		}
	}
	return c.asRGBA(c.width())
}
