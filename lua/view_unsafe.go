package lua

// A view's elements are reached by pointer arithmetic, as machine code reaches them.
//
// That is sound because [View.Open] has checked that every element lies inside the bytes,
// the callers compare the index with readable or writable, and no element holds a pointer.
// Elements may be unaligned, which amd64 and arm64 allow; both are little-endian.

import (
	"math"
	"unsafe"
)

// Element is how a view stores a number.
//
// The floats take any number. The others take whole ones, of either subtype, in the range
// of their width; an unsigned one also takes that of its signed twin, so -1 is 0xff.
type Element uint8

// The elements. Only the host converts Other.
const (
	Float32 Element = iota
	Float64
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Other
)

var elements = [...]struct {
	size     int
	min, max int64
}{
	Float32: {size: 4},
	Float64: {size: 8},
	Int8:    {1, math.MinInt8, math.MaxInt8},
	Uint8:   {1, math.MinInt8, math.MaxUint8},
	Int16:   {2, math.MinInt16, math.MaxInt16},
	Uint16:  {2, math.MinInt16, math.MaxUint16},
	Int32:   {4, math.MinInt32, math.MaxInt32},
	Uint32:  {4, math.MinInt32, math.MaxUint32},
	Int64:   {8, math.MinInt64, math.MaxInt64},
	Other:   {size: 1},
}

func (e Element) size() int { return elements[e].size }

func (v *View) load(index uint64) Value {
	p := unsafe.Add(unsafe.Pointer(v.first), index*v.stride)
	switch v.element {
	case Float32:
		return Float(float64(*(*float32)(p)))
	case Float64:
		return Float(*(*float64)(p))
	case Int8:
		return Int(int64(*(*int8)(p)))
	case Uint8:
		return Int(int64(*(*uint8)(p)))
	case Int16:
		return Int(int64(*(*int16)(p)))
	case Uint16:
		return Int(int64(*(*uint16)(p)))
	case Int32:
		return Int(int64(*(*int32)(p)))
	case Uint32:
		return Int(int64(*(*uint32)(p)))
	case Int64:
		return Int(*(*int64)(p))
	}
	return v.host.Load(int(index))
}

// store reports whether the element takes the value.
func (v *View) store(index uint64, value Value) bool {
	p := unsafe.Add(unsafe.Pointer(v.first), index*v.stride)
	if v.element <= Float64 {
		f, ok := value.AsNumber()
		if ok && v.element == Float32 {
			*(*float32)(p) = float32(f)
		} else if ok {
			*(*float64)(p) = f
		}
		return ok
	}
	info := &elements[v.element]
	i, ok := value.AsInt()
	if !ok {
		i, ok = value.AsExactInt()
	}
	if !ok || v.element == Other || i < info.min || i > info.max {
		return false
	}
	switch info.size {
	case 1:
		*(*uint8)(p) = uint8(i)
	case 2:
		*(*uint16)(p) = uint16(i)
	case 4:
		*(*uint32)(p) = uint32(i)
	default:
		*(*int64)(p) = i
	}
	return true
}

// numberBytes returns the memory of a slice of numbers.
func numberBytes[T ViewNumber](numbers []T) []byte {
	return unsafe.Slice(erase(unsafe.SliceData(numbers)), len(numbers)*sizeOf[T]())
}
