package mesh

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// objKeywords has the statements that are read, and those that do not change
// what a model looks like here. Any other earns a warning.
var objKeywords = map[string]bool{
	"v": true, "vt": true, "vn": true, "f": true, "fo": true, "l": true, "p": true,
	"o": true, "g": true, "s": true, "usemtl": true, "mtllib": true,
	"vp": true, "mg": true, "lod": true, "bevel": true, "c_interp": true, "d_interp": true,
	"usemap": true, "maplib": true, "shadow_obj": true, "trace_obj": true,
}

// The attributes that a corner refers to, in the order of "f 1/2/3".
const (
	objPosition = iota
	objUV
	objNormal
)

var objAttributeNames = [...]string{"vertex", "texture coordinate", "normal"}

// An objCorner has the number of each attribute, from 1, or 0 for none. While
// its block is parsed, the count before the block is unknown, so a reference
// that counts backwards is kept as its number within the block minus
// objRelativeBias, which makes it negative.
type objCorner [3]int32

const objRelativeBias = 2 * maxElements

// An objElement is a face, a line or a set of points.
type objElement struct {
	line, corners int32
	primitive     Primitive
}

// An objStatement is anything else that matters.
type objStatement struct {
	keyword, argument string
	line              int
	// before is the number of the block's elements that precede it.
	before int
}

// An objBlock is some whole lines of an OBJ file, parsed without knowing the
// rest. Its line numbers start at 1.
type objBlock struct {
	text   []byte
	parsed chan struct{}
	objContents
}

type objContents struct {
	positions []mgl64.Vec3
	normals   []mgl32.Vec3
	uvs       []mgl32.Vec2
	// colors runs beside positions, up to the last one that has a colour.
	colors     []mgl32.Vec4
	corners    []objCorner
	elements   []objElement
	statements []objStatement
	// paint has ZBrush's colours, which count from the file's first position.
	paint      []byte
	flaws      flaws
	lineBreaks int
	// err, if set, comes after all of the above.
	err *Error
}

func (b *objBlock) parse() {
	b.objContents = objContents{
		positions: b.positions[:0], normals: b.normals[:0], uvs: b.uvs[:0], colors: b.colors[:0],
		corners: b.corners[:0], elements: b.elements[:0], statements: b.statements[:0],
	}
	s := scan.New(b.text)
	for ; !s.Done(); s.NextLine() {
		if !s.More() {
			b.parseComment(s.Comment())
		} else if err := b.parseLine(&s, s.Word()); err != nil {
			b.err = atLine(s.Line(), err)
			return
		}
	}
	b.lineBreaks = s.Line() - 1
}

// parseComment reads the lines in which ZBrush gives each vertex a mask, red, green and blue.
func (b *objBlock) parseComment(comment []byte) {
	if digits, ok := bytes.CutPrefix(comment, []byte("#MRGB ")); ok {
		if paint, err := hex.AppendDecode(b.paint, bytes.TrimSpace(digits)); err == nil && len(paint)%4 == 0 {
			b.paint = paint
		}
	}
}

func (b *objBlock) parseLine(s *scan.Scanner, keyword []byte) error {
	switch string(keyword) {
	case "v":
		return b.parsePosition(s)
	case "vt":
		return b.parseUV(s)
	case "vn":
		b.normals = append(b.normals, mgl32.Vec3{})
		return parseVector(s, b.normals[len(b.normals)-1][:])
	case "f", "fo":
		return b.parseElement(s, Triangles)
	case "l":
		return b.parseElement(s, Lines)
	case "p":
		return b.parseElement(s, Points)
	}
	// Joining files leaves byte-order marks at the start of lines.
	if plain := bytes.ToLower(bytes.TrimPrefix(keyword, []byte(byteOrderMark))); !bytes.Equal(plain, keyword) {
		if len(plain) == 0 {
			plain = s.Word()
		}
		if len(plain) == 0 || plain[0] == '#' {
			return nil
		}
		if objKeywords[string(plain)] {
			return b.parseLine(s, plain)
		}
	}
	// What cannot be a keyword may be the remains of a vertex or a face, and
	// skipping that would silently shift all later numbers.
	if !isKeywordLike(keyword) {
		return fmt.Errorf("%s is not an OBJ statement", scan.Quote(keyword))
	}
	b.statements = append(b.statements,
		objStatement{keyword: string(keyword), argument: s.Rest(), line: s.Line(), before: len(b.elements)})
	return nil
}

func isKeywordLike(word []byte) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return strings.Trim(strings.TrimPrefix(string(word), "curv2"), letters) == ""
}

func parseVector[T float32 | float64](s *scan.Scanner, vector []T) error {
	for axis := range vector {
		value, err := s.Float()
		if err != nil {
			return err
		}
		vector[axis] = T(value)
	}
	return nil
}

// parseFloats reads the numbers that are left on the line, as far as they fit.
func parseFloats(s *scan.Scanner, into []float32) (count int, err error) {
	for ; count < len(into) && s.More(); count++ {
		value, err := s.Float()
		if err != nil {
			return 0, err
		}
		into[count] = float32(value)
	}
	return count, nil
}

func (b *objBlock) parsePosition(s *scan.Scanner) error {
	var position mgl64.Vec3
	if err := parseVector(s, position[:]); err != nil {
		return err
	}
	if b.flaws.first == nil && !isFinite(narrowVector(position)) {
		b.flaws.first = atLine(s.Line(), errNotFinite)
	}
	if s.More() {
		color := mgl32.Vec4{3: noColor}
		count, err := parseFloats(s, color[:])
		if err != nil {
			return err
		}
		switch {
		case count == 2 || s.More():
			return errors.New("a vertex takes x y z, then a weight or a colour")
		case count > 2: // a single number is a weight, which only curves use
			for len(b.colors) < len(b.positions) {
				b.colors = append(b.colors, uncolored)
			}
			b.colors = append(b.colors, color)
		}
	}
	b.positions = append(b.positions, position)
	return nil
}

// noColor stands for a component that the file did not give.
const noColor = -1e30

var uncolored = mgl32.Vec4{noColor, noColor, noColor, noColor}

func (b *objBlock) parseUV(s *scan.Scanner) error {
	var uv mgl32.Vec2
	count, err := parseFloats(s, uv[:])
	if err == nil && count == 0 {
		err = errors.New("a number is missing")
	}
	s.Word() // a third coordinate, which may stand on a continued line
	b.uvs = append(b.uvs, uv)
	return err
}

func (b *objBlock) parseElement(s *scan.Scanner, primitive Primitive) error {
	line, start := s.Line(), len(b.corners)
	counts := [3]int{objPosition: len(b.positions), objUV: len(b.uvs), objNormal: len(b.normals)}
	for s.More() {
		wordStart := s.Offset()
		b.corners = append(b.corners, objCorner{})
		if !b.corners[len(b.corners)-1].parse(s, &counts) {
			word := scan.New(b.text[wordStart:])
			return fmt.Errorf("%s is not a corner (expected v, v/vt, v//vn or v/vt/vn, counted from 1 or -1)",
				scan.Quote(word.Word()))
		}
	}
	corners := len(b.corners) - start
	if corners < primitive.corners() {
		if s.Done() { // the file was cut here
			return errFewCorners(primitive, corners)
		}
		b.flaws.add(fewCorners, func() *Error { return atLine(line, errFewCorners(primitive, corners)) })
		b.corners = b.corners[:start]
		return nil
	}
	if primitive == Triangles && corners > MaxFaceCorners {
		return overLimit("corners in a face", MaxFaceCorners)
	}
	b.elements = append(b.elements, objElement{line: int32(line), corners: int32(corners), primitive: primitive})
	return nil
}

// parse fills the corner in place. Go returns arrays through memory, and reading
// back in one piece what was just written in three stalls the processor.
func (c *objCorner) parse(s *scan.Scanner, counts *[3]int) bool {
	for attribute := range c {
		// A missing number reads as 0, which some exporters write for "none".
		number, _ := s.Digits()
		if number > maxElements || number < -maxElements {
			return false
		}
		if number < 0 {
			number += counts[attribute] + 1 - objRelativeBias
		}
		c[attribute] = int32(number)
		if attribute == objNormal || !s.Skip('/') {
			break
		}
	}
	return c[objPosition] != 0 && s.AtWordEnd()
}
