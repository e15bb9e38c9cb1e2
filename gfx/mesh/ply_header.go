package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

var plyTypes = map[string]scalarType{
	"char": int8Type, "int8": int8Type, "uchar": uint8Type, "uint8": uint8Type,
	"short": int16Type, "int16": int16Type, "ushort": uint16Type, "uint16": uint16Type,
	"int": int32Type, "int32": int32Type, "uint": uint32Type, "uint32": uint32Type,
	"float": float32Type, "float32": float32Type, "double": float64Type, "float64": float64Type,
}

type plyEncoding uint8

const (
	plyText plyEncoding = iota + 1
	plyLittleEndian
	plyBigEndian
)

var plyEncodings = map[string]plyEncoding{
	"ascii": plyText, "binary_little_endian": plyLittleEndian, "binary_big_endian": plyBigEndian,
}

// A plyRole is what a property means. Those up to plyIgnored are single numbers.
type plyRole uint8

const (
	plyX plyRole = iota
	plyY
	plyZ
	plyNormalX
	plyNormalY
	plyNormalZ
	plyRed
	plyGreen
	plyBlue
	plyAlpha
	plyU
	plyV
	plyTextureNumber
	plySplatRed
	plySplatGreen
	plySplatBlue
	plyOpacity
	plyPackedColor
	plyFirstEnd
	plySecondEnd
	plyIgnored
	plyCorners
	plyCornerUVs
	plyRoleCount
)

var plyRoles = map[string]plyRole{
	"x": plyX, "y": plyY, "z": plyZ,
	"nx": plyNormalX, "ny": plyNormalY, "nz": plyNormalZ,
	"normal_x": plyNormalX, "normal_y": plyNormalY, "normal_z": plyNormalZ,
	"red": plyRed, "green": plyGreen, "blue": plyBlue, "alpha": plyAlpha,
	"r": plyRed, "g": plyGreen, "b": plyBlue, "a": plyAlpha,
	"diffuse_red": plyRed, "diffuse_green": plyGreen, "diffuse_blue": plyBlue,
	"s": plyU, "t": plyV, "u": plyU, "v": plyV,
	"texture_s": plyU, "texture_t": plyV, "texture_u": plyU, "texture_v": plyV,
	"f_dc_0": plySplatRed, "f_dc_1": plySplatGreen, "f_dc_2": plySplatBlue, "opacity": plyOpacity,
	"rgb": plyPackedColor, "rgba": plyPackedColor, "vertex1": plyFirstEnd, "vertex2": plySecondEnd,
	"texnumber":      plyTextureNumber,
	"vertex_indices": plyCorners, "vertex_index": plyCorners, "texcoord": plyCornerUVs,
}

type plyProperty struct {
	role      plyRole
	valueType scalarType
	// lengthType is noType unless the property is a list.
	lengthType scalarType
}

type plyElement struct {
	name        string
	line, count int
	properties  []plyProperty
	// types has the type of each role that is present.
	types [plyRoleCount]scalarType
	// unread names the first property that has no role.
	unread string
}

func (e *plyElement) has(first, last plyRole) bool {
	for role := first; role <= last; role++ {
		if e.types[role] == noType {
			return false
		}
	}
	return true
}

type plyHeader struct {
	encoding plyEncoding
	elements []*plyElement
	textures []string
}

// parsePLYHeader leaves the scanner at the end of the word "end_header".
func parsePLYHeader(s *scan.Scanner) (*plyHeader, error) {
	if !s.NextWord() || !skipWord(s, "ply") {
		return nil, errors.New(`a PLY file starts with "ply"`)
	}
	header := &plyHeader{}
	for s.NextLine(); s.NextWord(); s.NextLine() {
		var err error
		switch word := s.Word(); strings.ToLower(string(word)) {
		case "end_header":
			if header.encoding == 0 {
				return nil, errors.New(`the header has no "format" line`)
			}
			return header, nil
		case "format":
			name := s.Word()
			if header.encoding = plyEncodings[strings.ToLower(string(name))]; header.encoding == 0 {
				err = fmt.Errorf("unknown format %s (expected ascii, binary_little_endian or binary_big_endian)", scan.Quote(name))
			}
		case "comment":
			if skipWord(s, "TextureFile") {
				header.textures = append(header.textures, unquote(s.Rest()))
			}
		case "element":
			err = header.addElement(s)
		case "property":
			err = header.addProperty(s)
		default:
			// Old versions of Blender wrote a line of prose, which is harmless.
			if !isKeywordLike(word) {
				err = fmt.Errorf(`expected a header line or "end_header", not %s`, scan.Quote(word))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New(`the file ends before "end_header"`)
}

func (h *plyHeader) addElement(s *scan.Scanner) error {
	element := &plyElement{name: strings.ToLower(string(s.Word())), line: s.Line()}
	word := s.Word()
	count, err := strconv.Atoi(string(word))
	if err != nil || count < 0 {
		return fmt.Errorf("%s is not a count of elements", scan.Quote(word))
	}
	element.count = count
	h.elements = append(h.elements, element)
	return nil
}

func (h *plyHeader) addProperty(s *scan.Scanner) (err error) {
	if len(h.elements) == 0 {
		return errors.New("a property comes before any element")
	}
	element := h.elements[len(h.elements)-1]
	property := plyProperty{role: plyIgnored}
	isList := skipWord(s, "list")
	if isList {
		if property.lengthType, err = parsePLYType(s); err != nil {
			return err
		}
	}
	if property.valueType, err = parsePLYType(s); err != nil {
		return err
	}
	name := s.Word()
	role, known := plyRoles[strings.ToLower(string(name))]
	if known && isList == (role > plyIgnored) && element.types[role] == noType {
		property.role, element.types[role] = role, property.valueType
	} else if element.unread == "" {
		element.unread = scan.Quote(name)
	}
	element.properties = append(element.properties, property)
	return nil
}

func parsePLYType(s *scan.Scanner) (scalarType, error) {
	name := s.Word()
	if scalar := plyTypes[strings.ToLower(string(name))]; scalar != noType {
		return scalar, nil
	}
	return noType, fmt.Errorf("unknown property type %s", scan.Quote(name))
}

// checkCounts refuses counts that size bytes of records cannot hold.
func (h *plyHeader) checkCounts(size int) error {
	for _, element := range h.elements {
		least := 0
		for _, property := range element.properties {
			switch {
			case h.encoding == plyText:
				least += 2 // a digit and a separator
			case property.lengthType != noType:
				least += property.lengthType.size()
			default:
				least += property.valueType.size()
			}
		}
		if least == 0 {
			element.count = 0
			continue
		}
		if element.count > size/least {
			return atLine(element.line, fmt.Errorf("the file ends early: the %d bytes that are left cannot hold %d %q elements",
				size, element.count, element.name))
		}
		size -= element.count * least
	}
	return nil
}

// binaryStart returns where binary records start, given the end of the word
// "end_header". They may start with a byte that looks like a line break, so the
// header's other lines decide whether this one ends with one byte or two.
func binaryStart(data []byte, offset int) int {
	usesLF := bytes.Contains(data[:offset], []byte("\n"))
	offset = len(data) - len(bytes.TrimLeft(data[offset:], " \t"))
	if usesLF && bytes.HasPrefix(data[offset:], []byte("\r\n")) {
		offset++
	}
	return min(offset+1, len(data))
}
