package stdlib

import (
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/internal/number"
)

func openMath(L *lua.State) *lua.Table {
	generator := new(xoshiro)
	generator.seedAtRandom()
	library := functions{
		{"abs", mathAbs},
		{"acos", ofFloat(number.Acos)},
		{"asin", ofFloat(number.Asin)},
		{"atan", mathAtan},
		{"ceil", mathCeil},
		{"cos", ofFloat(number.Cos)},
		{"deg", ofFloat(func(x float64) float64 { return x * (180 / float64(math.Pi)) })},
		{"exp", ofFloat(number.Exp)},
		{"floor", mathFloor},
		{"fmod", mathFmod},
		{"log", mathLog},
		{"max", mathMax},
		{"min", mathMin},
		{"modf", mathModf},
		{"rad", ofFloat(func(x float64) float64 { return x * (float64(math.Pi) / 180) })},
		{"random", generator.random},
		{"randomseed", generator.randomSeed},
		{"sin", ofFloat(number.Sin)},
		{"sqrt", mathSqrt},
		{"tan", ofFloat(number.Tan)},
		{"tointeger", mathToInteger},
		{"type", mathType},
		{"ult", mathUlt},
	}.table(L)
	setField(L, library, "pi", lua.Float(math.Pi))
	setField(L, library, "huge", lua.Float(math.Inf(1)))
	setField(L, library, "maxinteger", lua.Int(math.MaxInt64))
	setField(L, library, "mininteger", lua.Int(math.MinInt64))
	return library
}

func ofFloat(fn func(float64) float64) lua.Function {
	return func(_ *lua.State, args lua.Args) lua.Value { return lua.Float(fn(args.Number(1))) }
}

func mathSqrt(_ *lua.State, args lua.Args) lua.Value {
	return lua.Float(math.Sqrt(args.Number(1)))
}

func mathAbs(_ *lua.State, args lua.Args) lua.Value {
	if i, ok := args.Get(1).AsInt(); ok {
		return lua.Int(max(i, -i))
	}
	return lua.Float(math.Abs(args.Number(1)))
}

func mathAtan(_ *lua.State, args lua.Args) lua.Value {
	return lua.Float(number.Atan2(args.Number(1), args.OptNumber(2, 1)))
}

// integerIfExact returns a whole float as an integer if one can hold it.
func integerIfExact(f float64) lua.Value {
	if i, ok := number.FloatToInt(f); ok {
		return lua.Int(i)
	}
	return lua.Float(f)
}

func mathFloor(_ *lua.State, args lua.Args) lua.Value {
	if v := args.Get(1); v.IsInt() {
		return v
	}
	return integerIfExact(math.Floor(args.Number(1)))
}

func mathCeil(_ *lua.State, args lua.Args) lua.Value {
	if v := args.Get(1); v.IsInt() {
		return v
	}
	return integerIfExact(math.Ceil(args.Number(1)))
}

func mathFmod(_ *lua.State, args lua.Args) lua.Value {
	a, okA := args.Get(1).AsInt()
	b, okB := args.Get(2).AsInt()
	if !okA || !okB {
		return lua.Float(number.Fmod(args.Number(1), args.Number(2)))
	}
	if b == 0 {
		args.Errorf(2, "zero")
	}
	return lua.Int(a % b)
}

func mathModf(L *lua.State, args lua.Args) lua.Value {
	if v := args.Get(1); v.IsInt() {
		return L.Return(v, lua.Float(0))
	}
	f := args.Number(1)
	whole, fraction := math.Trunc(f), 0.0
	if whole != f {
		fraction = f - whole
	}
	return L.Return(integerIfExact(whole), lua.Float(fraction))
}

func mathLog(_ *lua.State, args lua.Args) lua.Value {
	x := args.Number(1)
	if args.Get(2).IsNil() {
		return lua.Float(number.Log(x))
	}
	switch base := args.Number(2); base {
	case 2:
		return lua.Float(number.Log2(x))
	case 10:
		return lua.Float(number.Log10(x))
	default:
		return lua.Float(number.Log(x) / number.Log(base))
	}
}

func mathMax(L *lua.State, args lua.Args) lua.Value {
	best := args.Any(1)
	for _, v := range args[1:] {
		if L.Less(best, v) {
			best = v
		}
	}
	return best
}

func mathMin(L *lua.State, args lua.Args) lua.Value {
	best := args.Any(1)
	for _, v := range args[1:] {
		if L.Less(v, best) {
			best = v
		}
	}
	return best
}

func mathToInteger(_ *lua.State, args lua.Args) lua.Value {
	if i, ok := args.Any(1).ToInt(); ok {
		return lua.Int(i)
	}
	return lua.Nil
}

var nameInteger, nameFloat = lua.Intern("integer"), lua.Intern("float")

func mathType(_ *lua.State, args lua.Args) lua.Value {
	switch v := args.Any(1); {
	case v.IsInt():
		return nameInteger
	case v.IsFloat():
		return nameFloat
	}
	return lua.Nil
}

func mathUlt(_ *lua.State, args lua.Args) lua.Value {
	return lua.Bool(uint64(args.Int(1)) < uint64(args.Int(2)))
}
