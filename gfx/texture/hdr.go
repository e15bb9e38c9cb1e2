package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/x448/float16"
)

// A Radiance pixel is three mantissas and an exponent: m * 2^(e - hdrBias), or black if e is zero.
const hdrBias = 128 + 8

// Half floats hold every pixel exactly whose exponent is in this range, and lose nothing that
// shows of darker ones beside them.
const hdrLeastHalf, hdrMostHalf = hdrBias - 14, hdrBias + 8

// hdrPixelsPerByte is that of a row which is one pixel and two counts of repeats.
const hdrPixelsPerByte = MaxDimension / 12

type hdrHeader struct {
	Shape // as stored
	orientation
	isXYZ bool
	body  []byte
}

func readHDRHeader(file []byte) (h hdrHeader, err error) {
	h.body = file
	nextLine := func() (string, bool) {
		line, rest, found := bytes.Cut(h.body, []byte("\n"))
		h.body = rest
		return strings.TrimSpace(string(line)), found
	}
	for line, _ := nextLine(); line != ""; line, _ = nextLine() {
		if format, ok := strings.CutPrefix(line, "FORMAT="); ok {
			format = strings.TrimSpace(format)
			if h.isXYZ = format == "32-bit_rle_xyze"; !h.isXYZ && format != "32-bit_rle_rgbe" {
				return h, fmt.Errorf("format %.40q is not supported (expected 32-bit_rle_rgbe or 32-bit_rle_xyze)", format)
			}
		}
	}
	line, found := nextLine()
	if !found {
		return h, errCutShort
	}
	var outer, inner string
	var rows, length int32
	_, err = fmt.Sscanf(line, "%2s %d %2s %d", &outer, &rows, &inner, &length)
	h.inColumns = strings.HasSuffix(outer, "X")
	if h.inColumns {
		outer, inner = inner, outer
	}
	if err != nil || outer != "-Y" && outer != "+Y" || inner != "-X" && inner != "+X" {
		return h, fmt.Errorf(`the size is given as %.40q (expected such as "-Y 512 +X 1024")`, line)
	}
	h.fromRight, h.fromBottom = inner == "-X", outer == "+Y"
	h.Shape, err = pictureShape(file, RGBA16F, int(length), int(rows), hdrPixelsPerByte)
	return h, err
}

func measureHDR(file []byte) (Shape, error) {
	h, err := readHDRHeader(file)
	return h.Shape, err
}

// decodeHDR gives half floats, unless a sun is too bright for them or the whole picture too dark.
func decodeHDR(file []byte) (*Image, error) {
	h, err := readHDRHeader(file)
	if err != nil {
		return nil, err
	}
	pitch, body, highest := 4*h.Width, h.body, byte(0)
	stored := make([]byte, 0, min(pitch*h.Height, 4*len(body))) // it grows only with what the file really holds
	for y := range h.Height {
		stored = slices.Grow(stored, pitch)[:(y+1)*pitch]
		row := stored[y*pitch:]
		if body, err = readHDRRow(row, body); err != nil {
			return nil, fmt.Errorf("row %d: %w", y, err)
		}
		for i := 3; i < len(row); i += 4 {
			highest = max(highest, row[i])
		}
	}
	h.Format = RGBA8 // which has the size of the stored pixels
	pixels := byPixel(RGBA16F, 4, hdrToHalves)
	if h.isXYZ || highest > hdrMostHalf || highest < hdrLeastHalf && highest > 0 {
		pixels = byPixel(RGBA32F, 4, h.toFloats)
	}
	return owned(h.Shape, stored).turned(h.orientation).converted(pixels)
}

var errHDRRun = errors.New("a run does not fit its row")

// readHDRRow returns the rest of the file. A row is either each channel in runs, or whole pixels.
func readHDRRow(row, in []byte) ([]byte, error) {
	width := len(row) / 4
	if len(in) < 4 || width < 8 || width > math.MaxInt16 || in[0] != 2 || in[1] != 2 || in[2] > 127 {
		return readHDRPixels(row, in)
	}
	if stated := int(binary.BigEndian.Uint16(in[2:])); stated != width {
		return nil, fmt.Errorf("it has %d pixels, not %d", stated, width)
	}
	in = in[4:]
	for channel := range 4 {
		for at := channel; at < len(row); {
			if len(in) < 2 {
				return nil, errCutShort
			}
			length, stored, step := int(in[0]), int(in[0]), 1
			if length > 128 {
				length, stored, step = length-128, 1, 0
			}
			if length == 0 || at+4*(length-1) >= len(row) {
				return nil, errHDRRun
			}
			if len(in) <= stored {
				return nil, errCutShort
			}
			for from, end := 1, at+4*length; at < end; from, at = from+step, at+4 {
				row[at] = in[from]
			}
			in = in[1+stored:]
		}
	}
	return in, nil
}

// readHDRPixels reads the older form, in which 1, 1, 1 and a count repeat the pixel before.
// Each further count in a row is a higher byte of the number.
func readHDRPixels(row, in []byte) ([]byte, error) {
	for at, shift := 0, 0; at < len(row); in = in[4:] {
		switch {
		case len(in) < 4:
			return nil, errCutShort
		case string(in[:3]) != "\x01\x01\x01":
			at, shift = at+copy(row[at:], in[:4]), 0
		case at == 0 || shift > 8 || at+4*int(in[3])<<shift > len(row):
			return nil, errHDRRun
		default:
			for range int(in[3]) << shift {
				at += copy(row[at:], row[at-4:at])
			}
			shift += 8
		}
	}
	return in, nil
}

func hdrUnit(exponent byte) float32 {
	if exponent == 0 {
		return 0
	}
	return float32(math.Ldexp(1, int(exponent)-hdrBias))
}

// hdrHalves has the half float of each exponent and mantissa.
var hdrHalves = sync.OnceValue(func() *[256][256]uint16 {
	table := new([256][256]uint16)
	for exponent := range byte(hdrMostHalf + 1) {
		unit := hdrUnit(exponent)
		for mantissa := range 256 {
			table[exponent][mantissa] = float16.Fromfloat32(float32(mantissa) * unit).Bits()
		}
	}
	return table
})

func hdrToHalves(out, in []byte) {
	table, alpha := hdrHalves(), uint64(floating.one(16))<<48
	for i := range len(in) / 4 {
		pixel := [4]byte(in[4*i:])
		halves := &table[pixel[3]]
		binary.LittleEndian.PutUint64(out[8*i:], uint64(halves[pixel[0]])|uint64(halves[pixel[1]])<<16|uint64(halves[pixel[2]])<<32|alpha)
	}
}

func (h *hdrHeader) toFloats(out, in []byte) {
	values := make([]float32, len(in))
	for i := 0; i < len(in); i += 4 {
		unit := hdrUnit(in[i+3])
		r, g, b := float32(in[i]), float32(in[i+1]), float32(in[i+2])
		if h.isXYZ { // to the primaries of sRGB, with Radiance's white of equal energy, and none below zero
			r, g, b = max(2.6897*r-1.2759*g-0.4138*b, 0), max(-1.0221*r+1.9783*g+0.0438*b, 0), max(0.0612*r-0.2245*g+1.1633*b, 0)
		}
		values[i], values[i+1], values[i+2], values[i+3] = r*unit, g*unit, b*unit, 1
	}
	formatChannels[RGBA32F].write(out, values)
}
