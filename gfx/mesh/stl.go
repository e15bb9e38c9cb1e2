package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

const (
	stlCountOffset = 80
	stlHeaderSize  = 84
	stlFacetSize   = 50
	stlColorOffset = 48
)

func stlFacetCount(head []byte) int { return int(binary.LittleEndian.Uint32(head[stlCountOffset:])) }

func hasBinarySTLSize(head []byte, size int) bool {
	return len(head) >= stlHeaderSize && size == stlHeaderSize+stlFacetSize*stlFacetCount(head)
}

// readSTL ignores the normals in the file. They are often zero or stale, and
// the format requires them to agree with the winding.
func (l *loader) readSTL(data []byte) error {
	if !hasBinarySTLSize(data, len(data)) {
		// A binary header may start with "solid" too, but then a zero byte follows
		// in the count, in the first facet or between them.
		text := plainText(data)
		s := scan.New(text)
		if s.NextWord() && skipTitle(&s, "solid") && bytes.IndexByte(text[:min(len(text), stlHeaderSize+stlFacetSize)], 0) < 0 {
			return l.readTextSTL(text)
		}
	}
	return l.readBinarySTL(data)
}

func (l *loader) readBinarySTL(data []byte) error {
	if len(data) < stlHeaderSize {
		return atByte(len(data), errors.New(`the file neither starts with "solid" nor has the 84 bytes of a binary STL header`))
	}
	count, facets := stlFacetCount(data), data[stlHeaderSize:]
	if count == 0 && len(facets)%stlFacetSize == 0 { // written as a stream, which cannot go back for the count
		count = len(facets) / stlFacetSize
	}
	// A few bytes of padding are harmless, but a whole facet more would be lost.
	if present := len(facets) / stlFacetSize; present < count ||
		present > count && len(bytes.Trim(facets[count*stlFacetSize:], "\x00 \r\n")) > 0 {
		return atByte(stlCountOffset, fmt.Errorf("the header counts %d triangles, but the file holds %d", count, present))
	}
	colorOf := stlColoring(data[:stlCountOffset], facets[:count*stlFacetSize])
	hasColors := colorOf != nil
	table, err := l.newVertexTable(vertexFormat{normal: true, color: hasColors}, 3*count)
	if err != nil {
		return err
	}
	positions := table.positions()
	for i := range count {
		facet := facets[i*stlFacetSize:][:stlFacetSize]
		for corner := range 3 {
			positions.set(3*i+corner, vectorColumn{bytes: facet, offset: 12, stride: 12}.at(corner))
			if hasColors {
				table.setColor(3*i+corner, colorOf(binary.LittleEndian.Uint16(facet[stlColorOffset:])))
			}
		}
		l.parsed(i*stlFacetSize, len(facets))
	}
	return l.addSolid("", table, defaultMaterial(""))
}

// stlColoring returns what the last two bytes of a facet mean, or nil if nothing.
// There are two customs, both with five bits a component.
func stlColoring(header, facets []byte) func(packed uint16) rgba {
	const topBit = 0x8000
	component := func(bits uint16) uint8 { return colorByte(float64(bits&31) / 31) }
	// Materialise Magics has red lowest, and its top bit asks for the header's colour.
	if _, base, _ := bytes.Cut(header, []byte("COLOR=")); len(base) >= 3 {
		return func(packed uint16) rgba {
			if packed&topBit != 0 {
				return rgba{base[0], base[1], base[2], 255}
			}
			return rgba{component(packed), component(packed >> 5), component(packed >> 10), 255}
		}
	}
	// VisCAM and SolidView have blue lowest, and their top bit says that there is a colour.
	// Other programs fill the bytes with a constant, which must not paint a model black.
	for at := stlColorOffset; at < len(facets); at += stlFacetSize {
		if binary.LittleEndian.Uint16(facets[at:]) > topBit {
			return func(packed uint16) rgba {
				if packed&topBit == 0 {
					return white
				}
				return rgba{component(packed >> 10), component(packed >> 5), component(packed), 255}
			}
		}
	}
	return nil
}

func (l *loader) addSolid(name string, table *vertexTable, material *Material) error {
	l.setFlatNormals(table)
	indices, err := l.sequentialIndices(table.count())
	if err != nil {
		return err
	}
	return l.addWhole(name, table, Triangles, indices, material)
}

func (l *loader) readTextSTL(text []byte) error {
	material := defaultMaterial("")
	for s := scan.New(text); s.NextWord(); s.NextLine() {
		if err := l.readTextSolid(&s, len(text), material); err != nil {
			return atLine(s.Line(), err)
		}
	}
	return nil
}

func (l *loader) readTextSolid(s *scan.Scanner, size int, material *Material) error {
	title := s.Rest()
	if len(title) < len("solid") || !strings.EqualFold(title[:len("solid")], "solid") {
		return fmt.Errorf(`expected "solid", not %s`, scan.Quote([]byte(title)))
	}
	name := readableName(strings.TrimSpace(title[len("solid"):]))
	var corners list[mgl64.Vec3]
	for !skipTitle(s, "endsolid") {
		if err := l.readTextFacet(s, &corners); err != nil {
			return err
		}
		l.parsed(s.Offset(), size)
	}
	table, err := l.newVertexTable(vertexFormat{normal: true}, corners.count)
	if err != nil {
		return err
	}
	l.setPositions(table, func(i int) mgl64.Vec3 { return *corners.at(i) })
	return l.addSolid(name, table, material)
}

// readTextFacet adds a facet's corners. One with more than three is taken as a fan.
func (l *loader) readTextFacet(s *scan.Scanner, corners *list[mgl64.Vec3]) error {
	if !s.NextWord() {
		return errors.New(`the file ends before "endsolid"`)
	}
	if skipKeyword(s, "facetnormal") {
		for s.More() {
			after := *s
			if _, err := after.Float(); err != nil {
				break
			}
			*s = after
		}
	} else if !skipKeyword(s, "facet") {
		return expected(s, "facet")
	}
	if !skipKeyword(s, "outerloop") {
		return expected(s, "outer loop")
	}
	var triangle [3]mgl64.Vec3
	count := 0
	for ; skipKeyword(s, "vertex"); count++ {
		if count > 2 {
			triangle[1] = triangle[2]
		}
		if _, err := parseNumbers(s, triangle[min(count, 2)][:], 3); err != nil {
			return err
		}
		if count >= 2 {
			corners.addAll(triangle[:])
		}
	}
	if count < 3 {
		l.flaws.add(fewCorners, func() *Error { return atLine(s.Line(), errFewCorners(Triangles, count)) })
	}
	for _, keyword := range [...]string{"endloop", "endfacet"} {
		if !skipKeyword(s, keyword) {
			return expected(s, keyword)
		}
	}
	return nil
}

// skipKeyword moves over a keyword, in any case, and whether or not blanks split it.
func skipKeyword(s *scan.Scanner, keyword string) bool { return skipSpelling(s, keyword, false) }

// skipTitle is skipKeyword for one that a name may follow without a blank.
func skipTitle(s *scan.Scanner, keyword string) bool { return skipSpelling(s, keyword, true) }

func skipSpelling(s *scan.Scanner, keyword string, mayGoOn bool) bool {
	s.NextWord()
	after := *s
	for keyword != "" {
		word := after.Word()
		if mayGoOn {
			word = word[:min(len(word), len(keyword))]
		}
		if len(word) == 0 || len(word) > len(keyword) || !strings.EqualFold(string(word), keyword[:len(word)]) {
			return false
		}
		keyword = keyword[len(word):]
	}
	*s = after
	return true
}

func expected(s *scan.Scanner, what string) error {
	if !s.NextWord() {
		return fmt.Errorf("the file ends where %q should be", what)
	}
	return fmt.Errorf("expected %q, not %s", what, scan.Quote(s.Word()))
}
