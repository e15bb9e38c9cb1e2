package math3d

import (
	"slices"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// ref is a cell for one value. Values never change, so holding one is as good as a copy.
//
// Storing into it needs no barrier: no value has a finalizer, so one that the tracer misses is
// only left out of that cycle's count of bytes.
type ref struct {
	held lua.Value
	// copied is set in a job, where a change would be lost.
	copied bool
}

var refClass = lua.NewClass[ref]("MathRef")

func init() {
	refClass.Define(lua.Spec[ref]{
		Doc: "A cell that holds one math3d value, and stands for it wherever a value is accepted. " +
			"It has their operators and fields, and those fields can be assigned. Of its own fields' names, only the first letter counts.",
		Operators: refOperators,
		Fields: append([]lua.Param{
			{Name: "v", Type: "any", Doc: "Reads as a new table of the numbers, or nil for null. Assigning makes the ref hold a vector."},
			{Name: "m", Type: "any", Doc: "Assigning makes the ref hold a matrix."},
			{Name: "q", Type: "any", Doc: "Assigning makes the ref hold a quaternion."},
			{Name: "i", Type: "MathValue", Doc: "The value held."},
			// An editor would hold a table such as {s = 2} against narrower types, wherever a ref is accepted too.
			{Name: "s", Type: "any", Doc: "The scale of a matrix, as a value."},
			{Name: "r", Type: "any", Doc: "The rotation of a matrix, as a value."},
			{Name: "t", Type: "any", Doc: "The translation of a matrix, as a value."},
			{Name: "p", Type: "lightuserdata", Doc: "A pointer to the floats as they are now."},
			{Name: "[integer]", Type: "any", Doc: "Component 1 to 4, or that column of a matrix."},
		}, swizzleFields...),
		Methods: []lua.Method[ref]{
			declare.Method("pack(...: number) -> MathRef", refPack, "Overwrites the leading components."),
			declare.Method("__call(...: number) -> MathRef", refPack, "Does what pack does."),
			declare.Method("unpack() -> ...: number", refUnpack, "Returns all the components."),
			declare.Method("__tostring() -> string", refToString, "Gives what math3d.tostring gives."),
		},
		Index: refIndex, NewIndex: refNewIndex,
		Trace: func(r *ref, keep func(lua.Value)) { keep(r.held) },
	})
}

func newRef(L *lua.State, args lua.Args) lua.Value {
	held := null()
	if !args.Get(1).IsNil() {
		held = wholeArg(args, 1)
	}
	r, value := refClass.New(L)
	r.held = held
	return value
}

// single returns what the ref holds, which must not be null.
func (r *ref) single(L *lua.State) single {
	s, err := resolve(r.held)
	L.Check(err)
	if s.kind == kindNull || s.kind == notMath {
		L.Errorf("the ref holds nothing; assign to its field v, m or q first")
	}
	return s
}

// refKey returns the first letter of a name, or else 0 and a position from 0.
func refKey(L *lua.State, key lua.Value) (letter byte, position int) {
	if name, ok := key.AsString(); ok && name != "" && name[0] != 0 {
		return name[0], 0
	}
	i, ok := key.AsExactInt()
	if !ok || i < 1 || i > 4 {
		L.Errorf("a ref has no key '%.40s'; expected 1 to 4, or a field's name", key)
	}
	return 0, int(i - 1)
}

func refIndex(L *lua.State, r *ref, key lua.Value) lua.Value {
	letter, position := refKey(L, key)
	switch letter {
	case 0:
		return r.single(L).part(position)
	case 'x', 'y', 'z', 'w':
		return checked(L)(valueField(L, r.single(L).value(), key))
	case 'i':
		return r.held
	case 'v':
		return toTable(L, lua.Args{r.held})
	case 'p':
		return valuePointer(L, lua.Args{r.held})
	case 's', 'r', 't':
		s := r.single(L)
		if s.kind != kindMatrix {
			L.Errorf("the field '%.40s' needs a matrix, but the ref holds a %s", key, kinds[s.kind].noun)
		}
		switch letter {
		case 's':
			return vectorValue(s.mat.Scale())
		case 'r':
			return quaternionValue(s.mat.Rotation())
		}
		return s.part(3)
	}
	return L.Errorf("a ref has no field '%.40s' to read; expected x, y, z, w, v, i, s, r, t, p, or 1 to 4", key)
}

func refNewIndex(L *lua.State, r *ref, key, value lua.Value) {
	r.checkChange(L)
	var s single
	var err error
	letter, position := refKey(L, key)
	switch k := kind(slices.Index([]byte{0, 'v', 'q', 'm'}, letter)); {
	case letter == 0:
		s, err = r.single(L).withPart(position, value)
	case isSwizzle(key.String(), componentLetters):
		s, err = r.single(L).withSwizzle(key.String(), value)
	case k > kindMatrix:
		L.Errorf("a ref has no field '%.40s' to assign; expected x, y, z, w, v, m, q, or 1 to 4", key)
	case value.IsNil():
		s = open(kinds[k].identity)
	default:
		s, err = toRotation(value, k)
	}
	if err != nil {
		L.Errorf("bad value for '%.40s' of a ref (%w)", key, err)
	}
	r.held = s.valueFrom(value)
}

func refPack(L *lua.State, r *ref, args lua.Args) lua.Value {
	r.checkChange(L)
	s := open(kinds[kindVector].identity)
	if open(r.held).kind != kindNull {
		s = r.single(L)
	}
	floats := slices.Clone(s.floats())
	if len(args)-1 > len(floats) {
		args.Errorf(len(floats)+2, "a %s has only %d components", kinds[s.kind].noun, len(floats))
	}
	numberArgs(args, 2, floats[:len(args)-1])
	r.held = fromFloats(s.kind, floats).value()
	return args[0]
}

func refUnpack(L *lua.State, r *ref, _ lua.Args) lua.Value {
	floats := r.single(L).floats()
	for _, f := range floats {
		L.Push(number(f))
	}
	return L.ReturnPushed(len(floats))
}

func refToString(L *lua.State, _ *ref, args lua.Args) lua.Value { return toString(L, args) }
