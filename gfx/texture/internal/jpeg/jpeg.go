// Package jpeg decodes the sequential and progressive Huffman-coded pictures of ITU-T T.81 into
// RGBA8. It stands in for image/jpeg, which refuses some of the chroma samplings that cameras and
// encoders write, repeats chroma where other decoders interpolate it, and is slower.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/ycc"
)

// The markers.
const (
	baseline, extended, progressive = 0xC0, 0xC1, 0xC2
	huffmanTables                   = 0xC4
	lastFrameKind                   = 0xCF
	firstRestart, lastRestart       = 0xD0, 0xD7
	startOfImage, endOfImage        = 0xD8, 0xD9
	startOfScan                     = 0xDA
	quantizationTables              = 0xDB
	restartInterval                 = 0xDD
	jfifData, exifData, adobeData   = 0xE0, 0xE1, 0xEE
)

var errCutShort = errors.New("the file is cut short")

// Picture is a file whose header has been read.
type Picture struct {
	Width, Height int
	Exif          []byte

	rest            []byte // of the file
	components      []component
	progressive     bool
	columns, rows   int // of the units in which components interleave
	quantization    [4]*[64]float32
	codes           [2][4]*huffman // for DC and AC
	restartInterval int
	isJFIF          bool
	adobeTransform  int // -1 if not stated
	entropy         entropyReader
}

type component struct {
	ycc.Plane
	id, table    byte
	quantization *[64]float32 // as the table was at the first scan
	blocks       []block      // of a progressive picture, until the last scan
	passes       [64]uint8    // the number of scans that had each coefficient
}

// Open reads a file up to its first scan, and allocates nothing for its pixels.
func Open(file []byte) (*Picture, error) {
	p := &Picture{rest: file, adobeTransform: -1}
	found, err := p.seekScan()
	switch {
	case err != nil:
		return nil, err
	case !found || p.components == nil:
		return nil, errors.New("the file has no picture")
	}
	return p, nil
}

// Decode returns the rows of pixels from the top. The caller has checked Width and Height.
func (p *Picture) Decode() ([]byte, error) {
	for i := range p.components {
		c := &p.components[i]
		c.Stride = 8 * p.columns * c.Across.Samples
		c.Pix = make([]byte, c.Stride*8*p.rows*c.Down.Samples)
		if p.progressive {
			c.blocks = make([]block, len(c.Pix)/64)
		}
	}
	for more := true; more; {
		if err := p.readScan(); err != nil {
			return nil, err
		}
		if !p.progressive && p.hasEveryComponent() { // so what follows, even the end marker, cannot matter
			break
		}
		var err error
		if more, err = p.seekScan(); err != nil {
			return nil, err
		}
	}
	if !p.hasEveryComponent() {
		return nil, errors.New("a component has no scan")
	}
	return p.rgba(), nil
}

func (p *Picture) hasEveryComponent() bool {
	for i := range p.components {
		if p.components[i].passes[0] == 0 {
			return false
		}
	}
	return true
}

// nextMarker passes over stray bytes, which some cameras leave between segments.
func (p *Picture) nextMarker() (byte, error) {
	for {
		_, after, _ := bytes.Cut(p.rest, []byte{0xFF})
		if p.rest = after; len(after) == 0 {
			return 0, errCutShort
		}
		if marker := after[0]; marker != 0 && marker != 0xFF {
			p.rest = after[1:]
			return marker, nil
		}
	}
}

func (p *Picture) segment() ([]byte, error) {
	if len(p.rest) < 2 {
		return nil, errCutShort
	}
	size := max(int(binary.BigEndian.Uint16(p.rest)), 2)
	if size > len(p.rest) {
		return nil, errCutShort
	}
	body := p.rest[2:size]
	p.rest = p.rest[size:]
	return body, nil
}

// seekScan reads segments up to the marker of a scan, or else to the end of the image.
func (p *Picture) seekScan() (found bool, err error) {
	for {
		marker, err := p.nextMarker()
		if err != nil || marker == startOfScan || marker == endOfImage {
			return marker == startOfScan, err
		}
		if marker >= firstRestart && marker <= startOfImage || marker == 1 { // which stand alone
			continue
		}
		body, err := p.segment()
		if err == nil {
			err = p.readSegment(marker, body)
		}
		if err != nil {
			return false, err
		}
	}
}

func (p *Picture) readSegment(marker byte, body []byte) error {
	switch {
	case marker == baseline || marker == extended || marker == progressive:
		return p.readFrame(body, marker == progressive)
	case marker == huffmanTables:
		return p.readHuffmanTables(body)
	case marker > progressive && marker <= lastFrameKind:
		return errors.New("lossless, hierarchical and arithmetic coding are not supported")
	case marker == quantizationTables:
		return p.readQuantizationTables(body)
	case marker == restartInterval && len(body) >= 2:
		p.restartInterval = int(binary.BigEndian.Uint16(body))
	case marker == jfifData && bytes.HasPrefix(body, []byte("JFIF\x00")):
		p.isJFIF = true
	case marker == exifData && bytes.HasPrefix(body, []byte("Exif\x00")) && p.Exif == nil:
		p.Exif = body
	case marker == adobeData && bytes.HasPrefix(body, []byte("Adobe")) && len(body) >= 12:
		p.adobeTransform = int(body[11])
	}
	return nil
}

func (p *Picture) readFrame(body []byte, isProgressive bool) error {
	switch {
	case p.components != nil || len(body) < 6 || len(body) < 6+3*int(body[5]):
		return errors.New("the frame header is malformed or repeated")
	case body[0] != 8:
		return fmt.Errorf("samples of %d bits are not supported (expected 8)", body[0])
	case body[5] != 1 && body[5] != 3 && body[5] != 4:
		return fmt.Errorf("%d components are not supported (expected 1, 3 or 4)", body[5])
	}
	p.Height, p.Width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	p.components, p.progressive = make([]component, body[5]), isProgressive
	mostAcross, mostDown := 1, 1
	for i := range p.components {
		c, fields := &p.components[i], body[6+3*i:]
		across, down := int(fields[1]>>4), int(fields[1]&15)
		if min(across, down) < 1 || max(across, down) > 4 || fields[2] > 3 {
			return fmt.Errorf("component %d has sampling %dx%d and table %d (expected 1 to 4, and 0 to 3)", i, across, down, fields[2])
		}
		c.id, c.table, c.Across.Samples, c.Down.Samples = fields[0], fields[2], across, down
		mostAcross, mostDown = max(mostAcross, across), max(mostDown, down)
	}
	for i := range p.components {
		p.components[i].Across.Pixels, p.components[i].Down.Pixels = mostAcross, mostDown
	}
	p.columns, p.rows = (p.Width+8*mostAcross-1)/(8*mostAcross), (p.Height+8*mostDown-1)/(8*mostDown)
	return nil
}

func (p *Picture) readQuantizationTables(body []byte) error {
	for len(body) > 0 {
		size, slot := 1+int(body[0]>>4), body[0]&15
		if size > 2 || slot > 3 || len(body) < 1+64*size {
			return errors.New("a quantization table is malformed")
		}
		table := new([64]float32)
		for k, place := range zigzag {
			step := int(body[size*(k+1)])
			if size == 2 {
				step |= int(body[2*k+1]) << 8
			}
			table[place] = float32(step) * idctScale(place)
		}
		p.quantization[slot], body = table, body[1+64*size:]
	}
	return nil
}
