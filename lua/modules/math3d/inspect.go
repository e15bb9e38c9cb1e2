package math3d

import (
	"fmt"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

var inspectionFuncs = []lua.Func{
	declare.Func("totable(v: math) -> table", toTable,
		"Returns the 4 or 16 numbers, with the kind in the field type, or nil for null. An array gives its first element."),
	declare.Func("tovalue(v: math) -> number[]", toValue, "Is totable without the field type."),
	declare.Func("tostring(v: math) -> string", toString, "Describes a value, as in tVEC4 (1.0,2.0,3.0,0.0)."),
	declare.Func("serialize(v: math) -> string", serialize, "Returns all the elements as little-endian float32."),
	declare.Func("value_ptr(v: math) -> Pointer", valuePointer, "Returns a read-only pointer to the floats."),
	declare.Func("index(v: math, ...: integer) -> ...: any", index, "Returns components 1 to 4, or those columns of a matrix."),
	declare.Func("set_index(v: math, i: integer, ...: lanes) -> MathValue", setIndex,
		"Returns a copy with the components, or columns, from i on replaced."),
	declare.Func("set_columns(m: mat, c1?: vec, c2?: vec, c3?: vec, c4?: vec) -> Matrix", setColumns,
		"Returns a copy with the columns that are given replaced."),
	declare.Func("isequal(a: math, b: math, epsilon?: number) -> boolean", isEqual,
		"Tells whether two values are of one kind and differ nowhere by more than epsilon, 1e-5 by default. A vector's w does not count."),
	declare.Func("isvalid(v: any) -> boolean", isValid, "Tells whether v is a value or a ref that can be used."),
}

func listOf(L *lua.State, s single, fields int) *lua.Table {
	if s.kind == kindNull {
		return nil
	}
	floats := s.floats()
	list := L.NewTable(len(floats), fields)
	for i, f := range floats {
		list.SetInt(L, int64(i+1), number(f))
	}
	return list
}

func toValue(L *lua.State, args lua.Args) lua.Value { return listOf(L, anyArg(args, 1), 0).Value() }

func toTable(L *lua.State, args lua.Args) lua.Value {
	s := anyArg(args, 1)
	list := listOf(L, s, 1)
	if list != nil {
		list.Set(L, keyType, lua.String(kinds[s.kind].name))
	}
	return list.Value()
}

// mostShown is how many elements of an array tostring writes out.
const mostShown = 8

func toString(L *lua.State, args lua.Args) lua.Value {
	k, bytes := contents(args, 1)
	if k == kindNull {
		return lua.String(kinds[k].label)
	}
	const prefixes = "tmc" // by word
	whole, size := wholeArg(args, 1), kinds[k].bytes
	prefix, length := prefixes[open(whole).word], ""
	if refClass.Is(args[0]) && prefix == prefixes[temporary] {
		prefix = prefixes[marked]
	}
	if a, ok := arrayClass.Get(whole); ok {
		prefix, length = prefixes[a.word], fmt.Sprintf("[%d]", a.count)
		if a.data.IsNil() {
			prefix = 'r'
		}
	}
	words := []string{string(prefix) + kinds[k].label + length}
	for element := range slices.Chunk(bytes, size) {
		if len(words) > mostShown {
			words = append(words, "...")
			break
		}
		var columns []string
		for i := range size / vectorBytes {
			v := vectorAt(element, i)
			columns = append(columns, fmt.Sprintf("%v,%v,%v,%v", number(v.X), number(v.Y), number(v.Z), number(v.W)))
		}
		words = append(words, "("+strings.Join(columns, " : ")+")")
	}
	return L.NewString(strings.Join(words, " "))
}

func serialize(L *lua.State, args lua.Args) lua.Value {
	_, bytes := contents(args, 1)
	L.CheckMemory(len(bytes))
	return L.NewString(string(bytes))
}

func valuePointer(L *lua.State, args lua.Args) lua.Value {
	_, bytes := contents(args, 1)
	if a, ok := arrayClass.Get(deref(args[0])); ok && a.data.IsNil() {
		L.CheckMemory(len(bytes))
		bytes = slices.Clone(bytes) // those of an alias may change or go
	}
	return buffer.ConstantPointer(L, bytes)
}

func index(L *lua.State, args lua.Args) lua.Value {
	s := singleArg(args, 1)
	if len(args) <= 2 {
		return s.part(args.IntIn(2, 1, 4) - 1)
	}
	parts := make([]lua.Value, len(args)-1)
	for i := range parts {
		parts[i] = s.part(args.IntIn(i+2, 1, 4) - 1)
	}
	return L.Return(parts...)
}

func setIndex(_ *lua.State, args lua.Args) lua.Value {
	s, first := singleArg(args, 1), args.IntIn(2, 1, 4)-1
	args.Any(3)
	for i, part := range args.From(3) {
		if first+i == 4 {
			args.Errorf(i+3, "there is no part 5; expected at most %d from part %d on", 4-first, first+1)
		}
		var err error
		s, err = s.withPart(first+i, part)
		check(args, i+3, err)
	}
	return s.value()
}

func setColumns(_ *lua.State, args lua.Args) lua.Value {
	m := *matrixArg(args, 1, new(linear.Mat))
	for i := range 4 {
		if !args.Get(i + 2).IsNil() {
			m.SetColumn(i, vectorArg(args, i+2))
		}
	}
	return matrixValue(m)
}

func isEqual(_ *lua.State, args lua.Args) lua.Value {
	k, left := contents(args, 1)
	otherKind, right := contents(args, 2)
	epsilon := args.OptNumber(3, defaultEpsilon)
	if k != otherKind || len(left) != len(right) {
		return lua.False
	}
	for i := range len(left) / vectorBytes {
		a, b := vectorAt(left, i).Array(), vectorAt(right, i).Array()
		if k == kindVector {
			a[3], b[3] = 0, 0
		}
		for j := range a {
			if !isNear(a[j], b[j], epsilon) {
				return lua.False
			}
		}
	}
	return lua.True
}

func isValid(_ *lua.State, args lua.Args) lua.Value {
	s, err := resolve(args.Get(1))
	return lua.Bool(err == nil && (s.kind != notMath || arrayClass.Is(deref(args.Get(1)))))
}
