package lua

import (
	"fmt"
	"reflect"
	"strconv"
)

// ViewNumber is a type whose slices can be views.
type ViewNumber interface {
	~float32 | ~float64 | ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~int
}

var kindElements = [...]Element{
	reflect.Float32: Float32, reflect.Float64: Float64, reflect.Int8: Int8, reflect.Uint8: Uint8, reflect.Int16: Int16,
	reflect.Uint16: Uint16, reflect.Int32: Int32, reflect.Uint32: Uint32, reflect.Int64: Int64,
	reflect.Int: Int32 + (Int64-Int32)*(strconv.IntSize/64),
}

// elementOf returns how a view stores a plain Go number, if it can.
func elementOf(c *converter) (Element, bool) {
	kind := c.goType.Kind()
	if c.scalar == notScalar || c.scalar == scalarDuration || int(kind) >= len(kindElements) || kindElements[kind] == Float32 && kind != reflect.Float32 {
		return Other, false
	}
	return kindElements[kind], true
}

func (e Element) sliceType() reflect.Type {
	return reflect.TypeOf([...]any{
		Float32: []float32{}, Float64: []float64{}, Int8: []int8{}, Uint8: []uint16{}, Int16: []int16{}, Uint16: []uint16{},
		Int32: []int32{}, Uint32: []uint32{}, Int64: []int64{}, Other: []float64{},
	}[e])
}

// ViewOf returns a view through which scripts read and write numbers, uncopied, until
// [State.Destroy] revokes it.
func ViewOf[T ViewNumber](L *State, numbers []T) Value { return viewOf(L, numbers, true) }

// ReadOnlyViewOf is [ViewOf] for numbers that scripts may not change.
func ReadOnlyViewOf[T ViewNumber](L *State, numbers []T) Value { return viewOf(L, numbers, false) }

func viewOf[T ViewNumber](L *State, numbers []T, writable bool) Value {
	return L.viewOfBytes(numberBytes(numbers), kindElements[reflect.TypeFor[T]().Kind()], writable)
}

func (L *State) viewOfBytes(bytes []byte, element Element, writable bool) Value {
	shape := ViewShape{Element: element, Count: len(bytes) / element.size(), Stride: element.size()}
	return L.NewView(&sliceHost{bytes, element, writable}, shape, Nil)
}

type sliceHost struct {
	bytes    []byte
	element  Element
	writable bool
}

func (h *sliceHost) Open(view *View) error {
	view.Open(h.bytes, h.writable)
	return nil
}

// Load is never called, since no slice is of Other.
func (h *sliceHost) Load(int) Value { return Nil }

// Store gets only the writes that must be refused.
func (h *sliceHost) Store(_ int, value Value) error {
	switch {
	case !h.writable:
		return errReadOnly
	case !value.IsNumber():
		return fmt.Errorf("number expected, got %s", value.TypeName())
	}
	return fmt.Errorf("%s is not a whole number from %d to %d", value, elements[h.element].min, elements[h.element].max)
}
