package mesh

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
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
type objCorner = scan.Corner

const objRelativeBias = 2 * maxElements

// An objRun is faces, lines or sets of points on consecutive lines, with the same
// number of corners each.
type objRun struct {
	line, count, corners int32
	primitive            Primitive
	// relative says that the run is one element, which counts backwards.
	relative bool
}

// An objStatement is anything else that matters.
type objStatement struct {
	keyword, argument string
	line              int
	// before is the number of the block's runs that precede it.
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
	positions []vec.V
	normals   []mgl32.Vec3
	uvs       []mgl32.Vec2
	// colors runs beside positions, up to the last one that has a colour.
	colors     []mgl32.Vec4
	corners    []objCorner
	runs       []objRun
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
		corners: b.corners[:0], runs: b.runs[:0], statements: b.statements[:0],
	}
	s := scan.New(b.text)
	for ; !s.Done(); s.NextLine() {
		var err error
		switch {
		case s.SkipKeyword("f"):
			err = b.parseElement(&s, Triangles)
		case s.SkipKeyword("v"):
			err = b.parsePosition(&s)
		case s.More():
			err = b.parseLine(&s, s.Word())
		default:
			b.parseComment(s.Comment())
		}
		if err != nil {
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
		return b.parseNormal(s)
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
		objStatement{keyword: string(keyword), argument: s.Rest(), line: s.Line(), before: len(b.runs)})
	return nil
}

func isKeywordLike(word []byte) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return strings.Trim(strings.TrimPrefix(string(word), "curv2"), letters) == ""
}

// parseNumbers reads as many numbers as fit, of which it needs the first few.
func parseNumbers(s *scan.Scanner, into []float64, needed int) (count int, err error) {
	if count, err = s.Floats(into); err == nil && count < needed {
		err = scan.ErrNoNumber
	}
	return count, err
}

func (b *objBlock) parsePosition(s *scan.Scanner) error {
	var numbers [3]float64
	if _, err := parseNumbers(s, numbers[:], 3); err != nil {
		return err
	}
	x, y, z := numbers[0], numbers[1], numbers[2]
	if !(x*x+y*y+z*z < 1e70) && b.flaws.first == nil && !isFinite(narrowVector(numbers)) {
		b.flaws.first = atLine(s.Line(), errNotFinite)
	}
	if !s.NextIs('\n') && s.More() {
		if err := b.parseColor(s); err != nil {
			return err
		}
	}
	b.positions = append(b.positions, vec.V{X: x, Y: y, Z: z})
	return nil
}

// parseColor reads what follows a position.
func (b *objBlock) parseColor(s *scan.Scanner) error {
	color := [4]float64{3: noColor}
	switch count, err := s.Floats(color[:]); {
	case err != nil:
		return err
	case count == 2 || s.More():
		return errors.New("a vertex takes x y z, then a weight or a colour")
	case count > 2: // a single number is a weight, which only curves use
		for len(b.colors) < len(b.positions) {
			b.colors = append(b.colors, uncolored)
		}
		b.colors = append(b.colors, mgl32.Vec4{float32(color[0]), float32(color[1]), float32(color[2]), float32(color[3])})
	}
	return nil
}

// noColor stands for a component that the file did not give.
const noColor = -1e30

var uncolored = mgl32.Vec4{noColor, noColor, noColor, noColor}

func (b *objBlock) parseNormal(s *scan.Scanner) error {
	var normal [3]float64
	_, err := parseNumbers(s, normal[:], 3)
	b.normals = append(b.normals, mgl32.Vec3{float32(normal[0]), float32(normal[1]), float32(normal[2])})
	return err
}

func (b *objBlock) parseUV(s *scan.Scanner) error {
	var uv [2]float64
	_, err := parseNumbers(s, uv[:], 1)
	if !s.NextIs('\n') {
		s.Word() // a third coordinate, which may stand on a continued line
	}
	b.uvs = append(b.uvs, mgl32.Vec2{float32(uv[0]), float32(uv[1])})
	return err
}

func (b *objBlock) parseElement(s *scan.Scanner, primitive Primitive) error {
	line, start := s.Line(), len(b.corners)
	var relative bool
	if b.corners, relative = s.Corners(b.corners); !s.NextIs('\n') && s.More() {
		return fmt.Errorf("%s is not a corner (expected v, v/vt, v//vn or v/vt/vn, counted from 1 or -1)", scan.Quote(s.Word()))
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
	if relative {
		b.markRelative(b.corners[start:])
	} else if len(b.runs) > 0 {
		if last := &b.runs[len(b.runs)-1]; int(last.line+last.count) == line && int(last.corners) == corners &&
			last.primitive == primitive && !last.relative {
			last.count++
			return nil
		}
	}
	b.runs = append(b.runs, objRun{line: int32(line), count: 1, corners: int32(corners), primitive: primitive, relative: relative})
	return nil
}

func (b *objBlock) markRelative(corners []objCorner) {
	counts := [...]int{objPosition: len(b.positions), objUV: len(b.uvs), objNormal: len(b.normals)}
	for i := range corners {
		for attribute, number := range &corners[i] {
			if number < 0 {
				corners[i][attribute] += int32(counts[attribute] + 1 - objRelativeBias)
			}
		}
	}
}
