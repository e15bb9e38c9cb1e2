package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

const (
	stlCountOffset = 80
	stlHeaderSize  = 84
	stlFacetSize   = 50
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
		if s.NextWord() && skipWord(&s, "solid") && bytes.IndexByte(text[:min(len(text), stlHeaderSize+stlFacetSize)], 0) < 0 {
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
	// A few bytes of padding are harmless, but a whole facet more would be lost.
	if present := len(facets) / stlFacetSize; present < count ||
		present > count && len(bytes.Trim(facets[count*stlFacetSize:], "\x00 \r\n")) > 0 {
		return atByte(stlCountOffset, fmt.Errorf("the header counts %d triangles, but the file holds %d", count, present))
	}
	// Materialise Magics marks files whose facets have colours.
	_, baseColor, hasColors := bytes.Cut(data[:stlCountOffset], []byte("COLOR="))
	hasColors = hasColors && len(baseColor) >= 3
	table, err := l.newVertexTable(vertexFormat{normal: true, color: hasColors}, 3*count)
	if err != nil {
		return err
	}
	positions := table.positions()
	for i := range count {
		facet := facets[i*stlFacetSize:][:stlFacetSize]
		for corner := range 3 {
			position := vectorColumn{bytes: facet, offset: 12, stride: 12}.at(corner)
			if !isFinite(position) {
				return atByte(stlHeaderSize+i*stlFacetSize+12+12*corner, errNotFinite)
			}
			positions.set(3*i+corner, position)
			if hasColors {
				table.setColor(3*i+corner, stlColor(binary.LittleEndian.Uint16(facet[48:]), baseColor))
			}
		}
		l.parsed(i*stlFacetSize, len(facets))
	}
	return l.addSolid("", table, defaultMaterial(""))
}

// stlColor decodes five bits a component, red lowest. The top bit asks for the
// header's colour.
func stlColor(packed uint16, base []byte) rgba {
	if packed&0x8000 != 0 {
		return rgba{base[0], base[1], base[2], 255}
	}
	component := func(shift int) uint8 { return colorByte(float64(packed>>shift&31) / 31) }
	return rgba{component(0), component(5), component(10), 255}
}

func (l *loader) addSolid(name string, table *vertexTable, material *Material) error {
	table.setFlatNormals()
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
	if err := expectWords(s, "solid"); err != nil {
		return err
	}
	name := readableName(s.Rest())
	var corners list[mgl32.Vec3]
	for s.NextWord(); !skipEndOfSolid(s); s.NextWord() {
		if err := readTextFacet(s, &corners); err != nil {
			return err
		}
		l.parsed(s.Offset(), size)
	}
	table, err := l.newVertexTable(vertexFormat{normal: true}, corners.count)
	if err != nil {
		return err
	}
	for i := range corners.count {
		table.positions().set(i, *corners.at(i))
	}
	return l.addSolid(name, table, material)
}

func skipEndOfSolid(s *scan.Scanner) bool {
	return skipWord(s, "endsolid") || skipWord(s, "end") && skipWord(s, "solid")
}

func readTextFacet(s *scan.Scanner, corners *list[mgl32.Vec3]) error {
	if s.Done() {
		return errors.New(`the file ends before "endsolid"`)
	}
	if err := expectWords(s, "facet"); err != nil {
		return err
	}
	if s.NextWord() && skipWord(s, "normal") {
		if err := parseVector(s, new(mgl32.Vec3)); err != nil {
			return err
		}
	}
	if err := expectWords(s, "outer", "loop"); err != nil {
		return err
	}
	for range 3 {
		if err := expectWords(s, "vertex"); err != nil {
			return err
		}
		var position mgl32.Vec3
		if err := parseVector(s, &position); err != nil {
			return err
		}
		if !isFinite(position) {
			return errNotFinite
		}
		corners.add(position)
	}
	return expectWords(s, "endloop", "endfacet")
}

// expectWords moves over the given words, in any case and on any lines.
func expectWords(s *scan.Scanner, words ...string) error {
	for _, expected := range words {
		if !s.NextWord() {
			return fmt.Errorf("the file ends where %q should be", expected)
		}
		if word := s.Word(); !strings.EqualFold(string(word), expected) {
			return fmt.Errorf("expected %q, not %s", expected, scan.Quote(word))
		}
	}
	return nil
}
