// Package draco decodes version 2.2 of the Draco bitstream, which glTF's
// KHR_draco_mesh_compression prescribes.
//
// A stream has the connectivity, as a plain list or in Edgebreaker's code, and
// then the attributes, as corrections to values predicted from that
// connectivity. Triangles and points come out in the order of Google's decoder,
// on which a file's uncompressed attributes and morph targets rely.
//
// The published specification departs from what encoders write in a few places.
// The encoders are followed, and comments say where.
package draco

import "fmt"

// A Mesh is a list of triangles over points that have attributes.
type Mesh struct {
	// Indices has three points for each triangle. It is nil for a point cloud.
	Indices    []int32
	Points     int
	Attributes []Attribute
}

// An Attribute has a value for each point.
type Attribute struct {
	// ID is the number by which a glTF primitive names the attribute.
	ID         int
	Type       Type
	Components int
	Normalized bool
	// Data has the values, little-endian and without padding.
	Data []byte
}

// A Type is that of an attribute's components.
type Type uint8

// The types, as the stream numbers them.
const (
	Int8 Type = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Bool
)

var typeSizes = [...]int{
	Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Int64: 8, Uint64: 8, Float32: 4, Float64: 8, Bool: 1,
}

// An UnsupportedError names what a stream has that glTF does not allow, though it
// may be sound.
type UnsupportedError string

func (e UnsupportedError) Error() string { return "Draco data with " + string(e) }

const (
	magic = "DRACO"
	// maxElements bounds triangles and points, so that an int32 numbers corners.
	maxElements = 1 << 29
	// pollInterval is the number of steps after which a loop asks whether to stop.
	pollInterval = 1 << 16
)

// A decoder is a stream being read. Its first error sticks: from then on reads
// give zeros and allocations give nil.
type decoder struct {
	reader
	reserve func(bytes int) error

	mesh Mesh
	// surface is nil unless the connectivity is Edgebreaker's.
	surface *surface
	// positions is what the predictions of other attributes start from.
	positions *attribute
}

// Decode decodes a stream. Before each sizeable allocation, lasting or not, it
// calls reserve, whose error ends the decoding. Its time is in proportion to the
// bytes reserved, and long steps reserve 0 bytes now and then, so that reserve
// can stop them.
func Decode(stream []byte, reserve func(bytes int) error) (*Mesh, error) {
	d := &decoder{reader: reader{rest: stream}, reserve: reserve}
	if readConnectivity := d.readHeader(); d.err == nil {
		readConnectivity()
	}
	if d.err == nil {
		d.readAttributes()
	}
	if d.err != nil {
		return nil, d.err
	}
	mesh := d.mesh // a copy, so that the result does not keep the working memory
	return &mesh, nil
}

func (d *decoder) readHeader() (readConnectivity func()) {
	const (
		pointCloud, triangleMesh = 0, 1
		sequential, edgebreaker  = 0, 1
		hasMetadata              = 0x8000
	)
	if string(d.bytes(len(magic))) != magic {
		d.fail("it does not start with %q", magic)
	}
	major, minor, geometry, method := d.byte(), d.byte(), d.byte(), d.byte()
	flags := d.littleEndian(2)
	switch {
	case major != 2 || minor != 2 && (minor != 3 || geometry != pointCloud):
		d.refuse("version %d.%d", major, minor)
	case geometry == triangleMesh && method == edgebreaker:
		readConnectivity = d.readEdgebreaker
	case geometry == triangleMesh && method == sequential:
		readConnectivity = d.readTriangleList
	case geometry == pointCloud && method == sequential:
		readConnectivity = func() { d.mesh.Points = d.atMost(d.littleEndian(4), maxElements, "points") }
	case geometry == pointCloud && method == 1:
		d.refuse("a point cloud in a k-d tree")
	default:
		d.fail("there is no method %d for geometry of type %d", method, geometry)
	}
	if flags&hasMetadata != 0 {
		d.skipMetadata()
	}
	return readConnectivity
}

// skipMetadata passes the trees of keys and values that describe attributes, and
// then the one for the whole mesh.
func (d *decoder) skipMetadata() {
	skipKey := func() { d.bytes(int(d.byte())) }
	skipTree := func() {
		for unread := 1; d.err == nil; skipKey() {
			for entries := d.count(len(d.rest), "metadata entries"); entries > 0; entries-- {
				skipKey()
				d.block() // the specification has one byte for the size
			}
			if unread += d.count(len(d.rest), "metadata branches") - 1; unread == 0 {
				return
			}
		}
	}
	for trees := d.count(len(d.rest), "attributes with metadata"); trees > 0; trees-- {
		d.varint()
		skipTree()
	}
	skipTree()
}

// readTriangleList reads the connectivity of the sequential method.
func (d *decoder) readTriangleList() {
	triangles, points := d.count(maxElements, "triangles"), d.count(maxElements, "points")
	compressed := d.byte() == 0
	var indices []int32
	if compressed {
		indices = d.symbols(3*triangles, 1)
	} else {
		indices = d.ints(d.atMost(uint64(3*triangles), len(d.rest), "indices"))
	}
	var index int64
	for i, step := range indices {
		switch {
		case compressed && step&1 != 0:
			index -= int64(uint32(step) >> 1)
		case compressed:
			index += int64(uint32(step) >> 1)
		case points < 1<<8:
			index = int64(d.byte())
		case points < 1<<16:
			index = int64(d.littleEndian(2))
		case points < 1<<21:
			index = int64(d.varint())
		default:
			index = int64(d.littleEndian(4))
		}
		if uint64(index) >= uint64(points) {
			d.fail("index %d is outside the %d points", index, points)
			return
		}
		indices[i] = int32(index)
	}
	d.mesh.Indices, d.mesh.Points = indices, points
}

// stoppedAt reports, at some steps of a long loop, that decoding must end.
func (d *decoder) stoppedAt(step int) bool { return step%pollInterval == 0 && !d.admit(0) }

// admit reports whether decoding may go on, and take more memory.
func (d *decoder) admit(bytes int) bool {
	if d.err == nil {
		d.err = d.reserve(bytes)
	}
	return d.err == nil
}

// allocate returns count zeroed elements of size bytes, or nil after an error.
func allocate[T any](d *decoder, count, size int) []T {
	if !d.admit(count * size) {
		return nil
	}
	return make([]T, count)
}

func (d *decoder) ints(count int) []int32 { return allocate[int32](d, count, 4) }

// unset returns count elements that are all none, or nil after an error.
func (d *decoder) unset(count int) []int32 {
	list := d.ints(count)
	for i := range list {
		list[i] = none
	}
	return list
}

func (d *decoder) refuse(format string, args ...any) {
	if d.err == nil {
		d.err = UnsupportedError(fmt.Sprintf(format, args...))
	}
}
