//go:build cgo

package opengl

import (
	"math/bits"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/layout"
)

// maxLocations bounds the locations of vertex inputs. OpenGL has 16 to 32.
const maxLocations = 64

// vertexState is what the one vertex array holds now.
type vertexState struct {
	// The inputs were last set up for these.
	program   *program
	streams   [driver.MaxStreams]driver.Stream
	instances driver.Instances

	pointers     [maxLocations]pointer
	enabled      uint64
	perInstance  uint64
	boundArray   uint32
	boundIndices driver.ID
}

// pointer is where an input is fetched from.
type pointer struct {
	buffer, offset, component uint32
	count, stride             int32
	normalized, integer       bool
}

var componentTypes = [layout.TypeCount]uint32{
	layout.Uint8: gl.UNSIGNED_BYTE, layout.Uint10: gl.UNSIGNED_INT_2_10_10_10_REV,
	layout.Int16: gl.SHORT, layout.Half: gl.HALF_FLOAT, layout.Float: gl.FLOAT,
}

// resetVertices forgets the buffers, whose names may have been used again.
func (d *backend) resetVertices() {
	d.enableInputs(0)
	d.vertices = vertexState{perInstance: d.vertices.perInstance}
}

func (d *backend) setVertices(p *program, draw *driver.Draw) {
	now := &d.vertices
	if id := draw.Indices.Buffer; id != 0 && id != now.boundIndices {
		now.boundIndices = id
		gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, d.objects[id].buffer)
	}
	if p == now.program && draw.Streams == now.streams && draw.Instances == now.instances {
		return
	}
	now.program, now.streams, now.instances = p, draw.Streams, draw.Instances
	var enabled uint64
	for _, in := range p.inputs {
		source, found := d.source(in, draw)
		if !found && in.instanceData < 0 && in.attribute == layout.Position {
			d.warn("a_position", "is read, but no layout that is bound has POSITION")
		}
		switch {
		case found:
			if in.integer && !source.integer {
				d.warn(attributeNames[in.attribute], "is read as integers, but the layout's type is not UINT8 or INT16")
			}
			enabled |= 1 << in.location
			d.setPointer(in.location, source, in.instanceData >= 0)
		case in.integer:
			gl.VertexAttribI4i(in.location, 0, 0, 0, 1)
		default:
			gl.VertexAttrib4f(in.location, 0, 0, 0, 1)
		}
	}
	d.enableInputs(enabled)
}

func (d *backend) source(in input, draw *driver.Draw) (pointer, bool) {
	if records := draw.Instances; in.instanceData >= 0 {
		offset := 16 * uint32(in.instanceData)
		if records.Buffer == 0 || offset+4 > records.Stride {
			return pointer{}, false
		}
		return pointer{
			buffer: d.objects[records.Buffer].buffer, offset: records.Offset + offset, component: gl.FLOAT,
			count: int32(min((records.Stride-offset)/4, 4)), stride: int32(records.Stride),
		}, true
	}
	for _, stream := range slices.Backward(draw.Streams[:]) {
		if stream.Buffer == 0 {
			continue
		}
		if element, has := stream.Layout.Element(in.attribute); has {
			p := pointer{
				buffer: d.objects[stream.Buffer].buffer, offset: stream.Offset + uint32(element.Offset),
				component: componentTypes[element.Type], count: int32(element.Count), stride: int32(stream.Layout.Stride()),
				normalized: element.Normalized && element.Type.IsInteger(),
			}
			if element.Type == layout.Uint10 {
				p.count = 4 // the only count that OpenGL takes for it
			} else {
				p.integer = in.integer && element.Type.IsInteger()
			}
			return p, true
		}
	}
	return pointer{}, false
}

func (d *backend) setPointer(location uint32, p pointer, perInstance bool) {
	now := &d.vertices
	if bit := uint64(1) << location; perInstance != (now.perInstance&bit != 0) {
		now.perInstance ^= bit
		gl.VertexAttribDivisor(location, uint32(now.perInstance>>location&1))
	}
	if p == now.pointers[location] {
		return
	}
	now.pointers[location] = p
	if p.buffer != now.boundArray {
		now.boundArray = p.buffer
		gl.BindBuffer(gl.ARRAY_BUFFER, p.buffer)
	}
	if p.integer {
		gl.VertexAttribIPointerWithOffset(location, p.count, p.component, p.stride, uintptr(p.offset))
	} else {
		gl.VertexAttribPointerWithOffset(location, p.count, p.component, p.normalized, p.stride, uintptr(p.offset))
	}
}

func (d *backend) enableInputs(wanted uint64) {
	for changed := wanted ^ d.vertices.enabled; changed != 0; changed &= changed - 1 {
		if location := uint32(bits.TrailingZeros64(changed)); wanted>>location&1 != 0 {
			gl.EnableVertexAttribArray(location)
		} else {
			gl.DisableVertexAttribArray(location)
		}
	}
	d.vertices.enabled = wanted
}
