package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// A plyRecord is one element's values.
type plyRecord struct {
	values       [plyIgnored + 1]float64
	corners, uvs []float64
}

// plyRecords reads the body of a PLY file in any of its encodings.
type plyRecords struct {
	encoding plyEncoding
	text     scan.Scanner
	data     []byte
	// offset is the next byte of binary data, and start the first of its record.
	offset, start int
}

var errPLYEndsEarly = errors.New("the file ends early")

func (r *plyRecords) position() int {
	if r.encoding == plyText {
		return r.text.Offset()
	}
	return r.offset
}

// place gives an error the place of the record being read.
func (r *plyRecords) place(err error) *Error {
	if r.encoding == plyText {
		return atLine(r.text.Line(), err)
	}
	return atByte(r.start, err)
}

func (r *plyRecords) read(element *plyElement, record *plyRecord) error {
	r.start = r.offset
	if r.encoding == plyText && !r.nextTextRecord() {
		return errPLYEndsEarly
	}
	for _, property := range element.properties {
		var err error
		switch {
		case property.lengthType == noType:
			record.values[property.role], err = r.number(property.valueType)
		case property.role == plyCorners:
			record.corners, err = r.list(property, record.corners[:0])
		case property.role == plyCornerUVs:
			record.uvs, err = r.list(property, record.uvs[:0])
		default:
			_, err = r.list(property, nil)
		}
		if err != nil {
			return err
		}
	}
	// A record to a line is what shows a lost or added number where it is.
	if r.encoding == plyText && r.text.More() {
		return errors.New("the line has more numbers than the header describes")
	}
	return nil
}

func (r *plyRecords) nextTextRecord() bool {
	for r.text.NextWord() {
		if !r.text.NextIs('c') || !skipWord(&r.text, "comment") {
			return true
		}
		r.text.NextLine()
	}
	return false
}

func (r *plyRecords) number(scalar scalarType) (float64, error) {
	if r.encoding == plyText {
		return r.text.Float()
	}
	size := scalar.size()
	if size > len(r.data)-r.offset {
		return 0, errPLYEndsEarly
	}
	field := r.data[r.offset:][:size]
	r.offset += size
	if r.encoding == plyLittleEndian {
		return scalar.read(field), nil
	}
	var swapped [8]byte
	for i, b := range field {
		swapped[size-1-i] = b
	}
	return scalar.read(swapped[:]), nil
}

// list appends a list's values to into, unless the property is ignored.
func (r *plyRecords) list(property plyProperty, into []float64) ([]float64, error) {
	length, err := r.number(property.lengthType)
	if err != nil {
		return nil, err
	}
	if length < 0 || length != math.Trunc(length) {
		return nil, fmt.Errorf("a list cannot have %v values", length)
	}
	if length > float64(len(r.data)) {
		return nil, fmt.Errorf("%w, within a list of %.0f values", errPLYEndsEarly, length)
	}
	for range int(length) {
		value, err := r.number(property.valueType)
		if err != nil {
			return nil, err
		}
		if property.role != plyIgnored {
			into = append(into, value)
		}
	}
	return into, nil
}

// checkEnd refuses records that the header does not count.
func (r *plyRecords) checkEnd() error {
	r.start = r.offset
	if r.encoding == plyText && r.nextTextRecord() ||
		r.encoding != plyText && len(bytes.Trim(r.data[r.offset:], "\x00 \r\n")) > 0 {
		return r.place(errors.New("the file has more data than its header counts"))
	}
	return nil
}
