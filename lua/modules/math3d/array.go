package math3d

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
	"github.com/luagfx/luagfx/membuf"
)

// array is several elements of one kind, as little-endian float32.
type array struct {
	kind  kind
	count int
	word  uint64
	// data is a Lua string, so that it counts as the script's memory. It is nil in an array
	// that aliases the bytes at offset from pointer.
	data    lua.Value
	pointer membuf.Pointer
	offset  int
}

var arrayClass = lua.NewClass[array]("array")

func init() {
	arrayClass.Define(lua.Spec[array]{Trace: func(a *array, keep func(lua.Value)) { keep(a.data) }})
}

var arrayFuncs = []lua.Func{
	declare.Func("array_vector(elements: array) -> Array", arrayOf(kindVector, temporary), "Returns an array of vectors."),
	declare.Func("array_quat(elements: array) -> Array", arrayOf(kindQuaternion, temporary), "Returns an array of quaternions."),
	declare.Func("array_matrix(elements: array) -> Array", arrayOf(kindMatrix, temporary), "Returns an array of matrices."),
	declare.Func("array_matrix_ref(pointer: Pointer, count: integer, offset?: integer) -> Array", arrayMatrixRef,
		"Returns an array that aliases the matrices at a pointer, starting offset matrices after it."),
	declare.Func("array_size(a: math) -> integer", arraySize, "Returns the number of elements; a plain value has one."),
	declare.Func("array_index(a: math, i: integer) -> MathValue", arrayIndex, "Returns element i, from 1."),
	declare.Func("mul_array(a: array, b: array, out?: Array) -> Array", mulArray,
		"Multiplies matrices: one by each of an array, or two arrays pair by pair as far as the shorter goes. "+
			"The products go into out, from array_matrix_ref, if it is given."),
}

func newArray(L *lua.State, k kind, bytes []byte) lua.Value {
	return arrayOver(L, k, L.AdoptString(bytes), len(bytes))
}

func arrayOver(L *lua.State, k kind, data lua.Value, size int) lua.Value {
	a, value := arrayClass.New(L)
	a.kind, a.count, a.data = k, size/kinds[k].bytes, data
	return value
}

// vectorArray returns an array of the vectors, or null if there are none.
func vectorArray(L *lua.State, vectors ...linear.Vec) lua.Value {
	if len(vectors) == 0 {
		return null()
	}
	bytes := make([]byte, 0, len(vectors)*vectorBytes)
	for _, v := range vectors {
		bytes = appendFloats(bytes, v.X, v.Y, v.Z, v.W)
	}
	return newArray(L, kindVector, bytes)
}

// bytes returns the elements, for reading.
func (a *array) bytes() ([]byte, error) {
	if text, ok := a.data.AsString(); ok {
		return membuf.StringSource(text).Bytes(), nil
	}
	bytes, err := a.pointer.Bytes(a.offset + a.count*matrixBytes)
	if err != nil {
		return nil, err
	}
	return bytes[a.offset:], nil
}

func (a *array) element(i int) (single, error) {
	bytes, err := a.bytes()
	if err != nil {
		return single{}, err
	}
	return decode(a.kind, bytes[i*kinds[a.kind].bytes:]), nil
}

func decode(k kind, bytes []byte) single {
	var floats [16]float32
	decodeFloats(floats[:kinds[k].bytes/4], bytes)
	return fromFloats(k, floats[:])
}

func decodeFloats(floats []float32, bytes []byte) {
	for i := range floats {
		floats[i] = math.Float32frombits(binary.LittleEndian.Uint32(bytes[4*i:]))
	}
}

func vectorAt(bytes []byte, i int) linear.Vec {
	var floats [4]float32
	decodeFloats(floats[:], bytes[i*vectorBytes:])
	return linear.VecOf(floats[:])
}

func appendFloats(bytes []byte, floats ...float32) []byte {
	for _, f := range floats {
		bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(f))
	}
	return bytes
}

// toElements reads an array value, a list of elements, a string, or one element by itself.
func toElements(L *lua.State, v lua.Value, want kind) ([]byte, error) {
	size := kinds[want].bytes
	if a, ok := arrayClass.Get(deref(v)); ok && a.kind == want {
		return a.bytes()
	}
	if text, ok := v.AsString(); ok {
		if len(text)%size != 0 {
			return nil, fmt.Errorf("a string of %d bytes is no whole number of elements of %d", len(text), size)
		}
		return membuf.StringSource(text).Bytes(), nil
	}
	list, ok := v.AsTable()
	if !ok || list.GetInt(1).IsNumber() || list.Len() == 0 && hasFields(list) {
		s, err := toSingle(v, want)
		if err != nil {
			return nil, err
		}
		return appendFloats(nil, s.floats()...), nil
	}
	// The list's length is no measure of its size, since it may have holes: grow as elements are found.
	var bytes []byte
	for i := range list.Len() {
		s, err := toSingle(list.GetInt(i+1), want)
		if err != nil {
			return nil, fmt.Errorf("element %d: %w", i+1, err)
		}
		if len(bytes) == cap(bytes) {
			L.CheckMemory(2 * len(bytes))
		}
		bytes = appendFloats(bytes, s.floats()...)
	}
	return bytes, nil
}

func hasFields(t *lua.Table) bool {
	for range t.All() {
		return true
	}
	return false
}

// arrayArg returns the elements of argument n, for reading, and their number.
func arrayArg(L *lua.State, args lua.Args, n int, want kind) (count int, bytes []byte) {
	bytes, err := toElements(L, args.Get(n), want)
	check(args, n, err)
	return len(bytes) / kinds[want].bytes, bytes
}

// arrayFrom makes an array of argument n.
func arrayFrom(L *lua.State, args lua.Args, n int, k kind, word uint64) lua.Value {
	_, bytes := arrayArg(L, args, n, k)
	data := args.Get(n)
	if !data.IsString() {
		L.CheckMemory(len(bytes))
		data = L.NewString(string(bytes))
	}
	value := arrayOver(L, k, data, len(bytes))
	a, _ := arrayClass.Get(value)
	a.word = word
	return value
}

func arrayOf(k kind, word uint64) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value { return arrayFrom(L, args, 1, k, word) }
}

// contents returns all the floats of argument n, for reading, whatever its kind.
func contents(args lua.Args, n int) (kind, []byte) {
	whole := wholeArg(args, n)
	if a, ok := arrayClass.Get(whole); ok {
		bytes, err := a.bytes()
		check(args, n, err)
		return a.kind, bytes
	}
	s := open(whole)
	return s.kind, appendFloats(nil, s.floats()...)
}

func arrayMatrixRef(L *lua.State, args lua.Args) lua.Value {
	const most = membuf.MaxSize / matrixBytes
	count := args.IntIn(2, 0, most)
	alias := array{kind: kindMatrix, pointer: buffer.CheckPointer(args, 1), count: count, offset: args.OptIntIn(3, 0, most-count, 0) * matrixBytes}
	_, err := alias.bytes()
	check(args, 1, err)
	a, value := arrayClass.New(L)
	*a = alias
	return value
}

func arraySize(_ *lua.State, args lua.Args) lua.Value {
	k, bytes := contents(args, 1)
	return lua.Int(int64(len(bytes) / max(kinds[k].bytes, 1)))
}

func arrayIndex(_ *lua.State, args lua.Args) lua.Value {
	k, bytes := contents(args, 1)
	if len(bytes) == 0 {
		args.Errorf(1, "the array has no elements")
	}
	size := kinds[k].bytes
	return decode(k, bytes[(args.IntIn(2, 1, len(bytes)/size)-1)*size:]).value()
}

func mulArray(L *lua.State, args lua.Args) lua.Value {
	leftCount, left := arrayArg(L, args, 1, kindMatrix)
	rightCount, right := arrayArg(L, args, 2, kindMatrix)
	count := min(leftCount, rightCount)
	if leftCount == 1 || rightCount == 1 {
		count = leftCount * rightCount
	}
	L.CheckMemory(count * matrixBytes)
	products := make([]byte, 0, count*matrixBytes)
	var a, b, product linear.Mat
	for i := range count {
		decodeFloats(a[:], left[i%leftCount*matrixBytes:])
		decodeFloats(b[:], right[i%rightCount*matrixBytes:])
		product.Mul(&a, &b)
		products = appendFloats(products, product[:]...)
	}
	if args.Get(3).IsNil() {
		return newArray(L, kindMatrix, products)
	}
	out, ok := arrayClass.Get(deref(args.Get(3)))
	if !ok || !out.data.IsNil() {
		check(args, 3, expected("array from array_matrix_ref", args.Get(3)))
	}
	if out.count < count {
		args.Errorf(3, "the array has room for %d of the %d products", out.count, count)
	}
	target, err := out.pointer.Writable(out.offset, len(products))
	check(args, 3, err)
	copy(target, products)
	return args.Get(3)
}
