package layout

import (
	"encoding/binary"
	"fmt"
)

// The form of a vertex layout in bgfx's mesh files is a header (u8 element
// count, u16 stride) and a record per element (u16 offset, u16 attribute id,
// u8 component count, u16 type id, u8 normalized, u8 asint).
const (
	serialHeaderSize = 3
	serialRecordSize = 9
)

// DecodeVertex reads a layout, as bgfx's mesh files store it, from the start
// of data, and returns the number of bytes that it took. Elements of an
// unknown attribute or type become gaps.
func DecodeVertex(data []byte) (*Vertex, int, error) {
	size := serialHeaderSize
	if len(data) > 0 {
		size += int(data[0]) * serialRecordSize
	}
	if len(data) < size {
		return nil, 0, fmt.Errorf("vertex layout is truncated: it needs %d bytes and %d remain", size, len(data))
	}
	var elements []Element
	for record := data[serialHeaderSize:size]; len(record) > 0; record = record[serialRecordSize:] {
		attribute, knownAttribute := attributes.byID(binary.LittleEndian.Uint16(record[2:]))
		componentType, knownType := types.byID(binary.LittleEndian.Uint16(record[5:]))
		if knownAttribute && knownType {
			elements = append(elements, Element{
				Offset:     int(binary.LittleEndian.Uint16(record)),
				Attribute:  Attribute(attribute),
				Count:      int(record[4]),
				Type:       Type(componentType),
				Normalized: record[7] != 0,
				AsInt:      record[8] != 0,
			})
		}
	}
	vertex, err := NewVertex(int(binary.LittleEndian.Uint16(data[1:])), elements...)
	if err != nil {
		return nil, 0, err
	}
	return vertex, size, nil
}

// AppendEncoded appends the form that [DecodeVertex] reads.
func (v *Vertex) AppendEncoded(data []byte) []byte {
	countAt := len(data)
	data = binary.LittleEndian.AppendUint16(append(data, 0), uint16(v.stride))
	for element := range v.Elements() {
		data[countAt]++
		data = binary.LittleEndian.AppendUint16(data, uint16(element.Offset))
		data = binary.LittleEndian.AppendUint16(data, attributes[element.Attribute].id)
		data = append(data, byte(element.Count))
		data = binary.LittleEndian.AppendUint16(data, types[element.Type].id)
		data = append(data, flagByte(element.Normalized), flagByte(element.AsInt))
	}
	return data
}

func flagByte(set bool) byte {
	if set {
		return 1
	}
	return 0
}
