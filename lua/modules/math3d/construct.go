package math3d

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
	"github.com/luagfx/luagfx/membuf"
)

var constructorFuncs = []lua.Func{
	declare.Func("vector(x: number, y: number, z: number, w?: number) -> Vector", vector, "Returns a vector; w is 0 unless given.",
		declare.Form("() -> Vector", "Returns (0, 0, 0, 1)."),
		declare.Form("(v: vec, w?: number) -> Vector", "Returns v, with another w if that is given. A list of three numbers has w = 1."),
		declare.Form("(bytes: string) -> Vector", "Reads four float32.")),
	declare.Func("matrix(m?: mat) -> Matrix", matrix,
		"Returns a matrix: the identity, that of a quaternion, 16 numbers column by column, or {s =, r =, t =}, "+
			"which scales, then rotates, then translates.",
		declare.Form("(c1: vec, c2: vec, c3: vec, c4: vec) -> Matrix", "Joins four columns."),
		declare.Form("(...: number) -> Matrix", "Takes 16 numbers, column by column."),
		declare.Form("(bytes: string) -> Matrix", "Reads 16 float32.")),
	declare.Func("quaternion(q?: quat) -> Quaternion", quaternion,
		"Returns a quaternion: the identity, a matrix's rotation, four components, {axis =, r =}, or three Euler angles, "+
			"which turn about x, then y, then z.",
		declare.Form("(x: number, y: number, z: number, w: number) -> Quaternion", "Takes the components."),
		declare.Form("(from: vec, to: vec) -> Quaternion", "Returns the shortest rotation from one direction to another."),
		declare.Form("(bytes: string) -> Quaternion", "Reads four float32.")),
	declare.Func("ref(value?: math) -> MathRef", newRef, "Returns a new ref, which holds the value or null."),
	declare.Func("pack(format: string, ...: number) -> MathValue", pack,
		"Returns a vector for 4 letters and numbers, or a matrix for 16. The letter f stores a float32, and d the low 32 bits of an integer as they are."),
	declare.Func(`constant(kind: "v4"|"mat"|"quat"|"aabb"|"null", value?: math) -> MathValue`, newConstant,
		"Returns a value of a kind: the one given, or else the identity or the empty box.",
		declare.Form("(value: table) -> MathValue", "Takes the kind from the table's field type.")),
	declare.Func(`constant_array(kind: "v4"|"mat"|"quat", elements: array) -> Array`, constantArray, "Returns an array of a kind."),
}

// fromString reads argument 1 if it is a string.
func fromString(args lua.Args, k kind) (lua.Value, bool) {
	text, ok := args[0].AsString()
	if !ok {
		return lua.Nil, false
	}
	if len(text) != kinds[k].bytes {
		args.Errorf(1, "a string for a %s has %d bytes, not %d", kinds[k].noun, kinds[k].bytes, len(text))
	}
	return decode(k, membuf.StringSource(text).Bytes()).value(), true
}

// fromOne is a constructor with one argument.
func fromOne(args lua.Args, k kind) lua.Value {
	if value, ok := fromString(args, k); ok {
		return value
	}
	s, err := toRotation(args[0], k)
	check(args, 1, err)
	return s.valueFrom(args[0])
}

func vector(_ *lua.State, args lua.Args) lua.Value {
	switch len(args) {
	case 3, 4:
		var floats [4]float32
		numberArgs(args, 1, floats[:len(args)])
		return vectorValue(linear.VecOf(floats[:]))
	case 2:
		return vectorValue(vectorArg(args, 1).WithW(floatArg(args, 2)))
	case 1:
		return fromOne(args, kindVector)
	case 0:
		return kinds[kindVector].identity
	}
	return wrongCount(args, "0", "1", "2", "3", "4")
}

func matrix(_ *lua.State, args lua.Args) lua.Value {
	if len(args) == 0 {
		return kinds[kindMatrix].identity
	}
	t, isTable := args[0].AsTable()
	if len(args) == 1 && !isTable {
		return fromOne(args, kindMatrix)
	}
	m := new(linear.Mat)
	switch len(args) {
	case 1:
		check(args, 1, readMatrix(t, m))
		if isFar(m) {
			return NewWideMatrix(widen(m, args[0]))
		}
	case 4:
		for i := range 4 {
			m.SetColumn(i, vectorArg(args, i+1))
		}
	case 16:
		numberArgs(args, 1, m[:])
	default:
		wrongCount(args, "0", "1", "4", "16")
	}
	return matrixClass.New(m, temporary)
}

func quaternion(L *lua.State, args lua.Args) lua.Value {
	switch len(args) {
	case 0:
		return kinds[kindQuaternion].identity
	case 1:
		if s, _ := resolve(args[0]); s.kind == kindVector { // fromOne reports any error
			return quaternionValue(linear.FromEuler(*s.vec))
		}
		return fromOne(args, kindQuaternion)
	case 2:
		return vectorsQuat(L, args)
	case 4:
		return quaternionValue(linear.Quat{X: floatArg(args, 1), Y: floatArg(args, 2), Z: floatArg(args, 3), W: floatArg(args, 4)})
	}
	return wrongCount(args, "0", "1", "2", "4")
}

func pack(_ *lua.State, args lua.Args) lua.Value {
	format, k := args.String(1), kindVector
	if len(format) == 16 {
		k = kindMatrix
	} else if len(format) != 4 {
		args.Errorf(1, "the format has %d letters; expected 4 for a vector or 16 for a matrix", len(format))
	}
	var floats [16]float32
	for i := range len(format) {
		switch format[i] {
		case 'f':
			floats[i] = floatArg(args, i+2)
		case 'd':
			floats[i] = math.Float32frombits(uint32(args.Int(i + 2)))
		default:
			args.Errorf(1, "unknown letter %q; expected f or d", format[i])
		}
	}
	return fromFloats(k, floats[:]).value()
}

const boxKindName = "aabb"

// kindArg reads the name of a kind of element, or one of the others, for which it gives notMath.
func kindArg(args lua.Args, name string, others ...string) kind {
	names := append([]string{kinds[kindVector].name, kinds[kindQuaternion].name, kinds[kindMatrix].name}, others...)
	position := slices.Index(names, name)
	if position < 0 {
		check(args, 1, spelling.Unknown("kind", name, names))
	}
	return min(kindVector+kind(position), notMath)
}

func newConstant(L *lua.State, args lua.Args) lua.Value {
	name, n := "", 2
	if t, ok := args.Get(1).AsTable(); ok {
		if name, ok = t.Get(keyType).AsString(); !ok {
			check(args, 1, inField("type", expected("string", t.Get(keyType))))
		}
		n = 1
	} else {
		name = args.String(1)
	}
	given := args.Get(n)
	switch k := kindArg(args, name, boxKindName, kinds[kindNull].name); {
	case name == boxKindName && given.IsNil():
		return boxValue(L, linear.EmptyBox)
	case name == boxKindName:
		return boxValue(L, boxArg(L, args, n))
	case k == notMath:
		return null()
	case given.IsNil():
		return kinds[k].identity
	default:
		s, err := toRotation(given, k)
		check(args, n, err)
		return withWord(s.valueFrom(given), constant)
	}
}

func constantArray(L *lua.State, args lua.Args) lua.Value {
	return arrayFrom(L, args, 2, kindArg(args, args.String(1)), constant)
}
