package draco

import (
	"encoding/binary"
	"math"
)

// A coding says how an attribute's values are stored.
type coding uint8

const (
	verbatim coding = iota
	integers
	// quantized floats are integers on a grid.
	quantized
	// octahedral unit vectors are two integers each.
	octahedral
)

// An attribute is an Attribute being decoded.
type attribute struct {
	Attribute
	isPosition bool
	coding     coding
	// order is nil if the values are in the order of the points.
	order *order
	// values has width integers for each value, unless the coding is verbatim.
	values []int32
	width  int
}

func (a *attribute) size() int { return a.Components * typeSizes[a.Type] }

// readAttributes reads groups of attributes, each of which has one order.
func (d *decoder) readAttributes() {
	groups := make([][]attribute, d.byte())
	orders := make([]*order, len(groups))
	for i := 0; d.surface != nil && i < len(orders); i++ {
		orders[i] = d.readOrder()
	}
	for i := range groups {
		groups[i] = d.readDescriptions(orders[i])
	}
	for _, group := range groups {
		for i := 0; i < len(group) && d.err == nil; i++ {
			d.readValues(&group[i])
		}
		for i := 0; i < len(group) && d.err == nil; i++ {
			d.restore(&group[i])
			d.mesh.Attributes = append(d.mesh.Attributes, group[i].Attribute)
		}
	}
}

func (d *decoder) readOrder() *order {
	// The specification takes the chart from the group's place instead.
	chartNumber, followsSeams, method := int(int8(d.byte())), d.byte() != 0, d.byte()
	key := orderKey{chart: d.surface.whole, byDegree: method == 1}
	switch {
	case method > 1:
		d.fail("there is no traversal %d", method)
	case chartNumber >= len(d.surface.charts) || followsSeams && chartNumber < 0:
		d.fail("there are no seams numbered %d", chartNumber)
	case followsSeams:
		key.chart = d.surface.charts[chartNumber]
	}
	return d.order(key)
}

func (d *decoder) readDescriptions(o *order) []attribute {
	const leastBytes, attributeSize = 6, 256 // the latter with its Attribute, roughly
	group := allocate[attribute](d, d.count(len(d.rest)/leastBytes, "attributes"), attributeSize)
	for i := range group {
		a := &group[i]
		a.isPosition, a.Type, a.Components, a.Normalized = d.byte() == 0, Type(d.byte()), int(d.byte()), d.byte() != 0
		a.ID, a.order, a.width = int(uint32(d.varint())), o, a.Components
	}
	for i := range group {
		a := &group[i]
		var suits bool
		switch a.coding = coding(d.byte()); a.coding {
		case verbatim:
			suits = a.Type <= Bool
		case integers:
			suits = a.Type <= Uint32
		case quantized:
			suits = a.Type == Float32
		case octahedral:
			suits, a.width = a.Type == Float32 && a.Components == 3, 2
		}
		if !suits || a.Type == 0 || a.Components == 0 {
			d.fail("attribute %d cannot have %d components of type %d in coding %d", a.ID, a.Components, a.Type, a.coding)
		}
	}
	return group
}

func (d *decoder) readValues(a *attribute) {
	count := d.mesh.Points
	if a.order != nil {
		count = len(a.order.corners)
	}
	if a.coding == verbatim {
		a.Data = d.bytes(count * a.size())
		return
	}
	method, transform := predictionMethod(d.byte()), byte(0)
	if method != unpredicted {
		transform = d.byte()
	}
	if isCompressed := d.byte() != 0; isCompressed {
		a.values = d.symbols(count*a.width, a.width)
	} else {
		a.values = d.plainIntegers(count * a.width)
	}
	if d.err == nil {
		d.predict(a, method, transform)
	}
	if a.isPosition && a.width == 3 && d.positions == nil {
		d.positions = a
	}
}

func (d *decoder) plainIntegers(count int) []int32 {
	size := d.atMost(uint64(d.byte()), 4, "bytes in an integer")
	data := d.bytes(count * size)
	values := d.ints(count)
	for i := range values {
		values[i] = int32(littleEndian(data[i*size:][:size]))
	}
	return values
}

// restore gives each point its value, in the attribute's own type.
func (d *decoder) restore(a *attribute) {
	size, stored := a.size(), a.Data
	var put func(target []byte, value int)
	switch a.coding {
	case verbatim:
		put = func(target []byte, value int) { copy(target, stored[value*size:]) }
	case integers:
		put = a.putIntegers
	case quantized:
		put = d.readGrid(a)
	case octahedral:
		sphere := d.octahedron(int(d.byte()))
		put = func(target []byte, value int) {
			for k, component := range sphere.direction(a.values[2*value], a.values[2*value+1]) {
				putFloat(target[4*k:], component)
			}
		}
	}
	if a.Data = allocate[byte](d, d.mesh.Points*size, 1); d.err != nil {
		return
	}
	for point := range d.mesh.Points {
		value := point
		if a.order != nil {
			value = int(a.order.valueAt(d.surface.pointCorners[point]))
		}
		put(a.Data[point*size:][:size], value)
	}
}

func (a *attribute) putIntegers(target []byte, value int) {
	size := typeSizes[a.Type]
	for k, integer := range a.values[value*a.width:][:a.width] {
		for i := range size {
			target[k*size+i] = byte(integer >> (8 * i))
		}
	}
}

// readGrid reads where quantized values lie, and returns what writes one as floats.
func (d *decoder) readGrid(a *attribute) (put func(target []byte, value int)) {
	origin := make([]float32, a.width)
	for k := range origin {
		origin[k] = d.float32()
	}
	extent, bits := d.float32(), d.byte()
	if bits < 1 || bits > 30 {
		d.fail("attribute %d is quantized to %d bits", a.ID, bits)
	}
	spacing := extent / float32(int32(1)<<bits-1)
	return func(target []byte, value int) {
		for k, steps := range a.values[value*len(origin):][:len(origin)] {
			// The conversion forbids a fused multiply-add, so all processors agree.
			putFloat(target[4*k:], float32(float32(steps)*spacing)+origin[k])
		}
	}
}

func putFloat(target []byte, value float32) {
	binary.LittleEndian.PutUint32(target, math.Float32bits(value))
}
