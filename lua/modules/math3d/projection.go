package math3d

import (
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

func projection(L *lua.State, args lua.Args) lua.Value {
	t := args.Table(1)
	get := func(name string, absent float32) float32 {
		v := field(t, lua.String(name))
		if v.IsNil() {
			return absent
		}
		f, ok := v.AsNumber()
		if !ok {
			check(args, 1, inField(name, expected("number", v)))
		}
		if !(math.Abs(f) <= math.MaxFloat32 || name == "f" && f > 0) {
			args.Errorf(1, "field '%s' is %v; expected a finite number", name, v)
		}
		return float32(f)
	}
	// Reversed ranges are in use, to mirror an axis.
	span := func(low, high string, absentLow, absentHigh float32) (from, to float32) {
		if from, to = get(low, absentLow), get(high, absentHigh); from == to {
			args.Errorf(1, "%s and %s are both %v, so nothing lies between them", low, high, from)
		}
		return from, to
	}

	depth := linear.Depth{Homogeneous: settingsOf(L).homogeneousDepth, Inverted: args.Bool(2)}
	depth.Infinite = args.Bool(3) || get("f", 0) > math.MaxFloat32
	if depth.Infinite {
		depth.Near = get("n", 0.1)
	} else {
		depth.Near, depth.Far = span("n", "f", 0.1, 100)
	}

	if field(t, lua.String("fov")).Truthy() {
		check(args, 1, checkProjectionKeys(t, "aspect", "n", "f"))
		fov, aspect := get("fov", 0), get("aspect", 1)
		if fov == 0 || fov <= -180 || fov >= 180 {
			args.Errorf(1, "fov is %v; expected degrees above 0 and below 180", fov)
		}
		if aspect == 0 {
			args.Errorf(1, "aspect is 0; expected the width over the height")
		}
		return matrixValue(linear.Perspective(fov, aspect, depth))
	}
	check(args, 1, checkProjectionKeys(t, "l", "r", "b", "t", "n", "f"))
	if get("aspect", 0) != 0 && field(t, lua.String("l")).IsNil() && field(t, keyR).IsNil() {
		args.Errorf(1, "aspect counts only with fov; expected that, or the window l, r, b, t")
	}
	var window linear.Window
	window.Left, window.Right = span("l", "r", -1, 1)
	window.Bottom, window.Top = span("b", "t", -1, 1)
	if field(t, lua.String("ortho")).Truthy() {
		return matrixValue(linear.Orthographic(window, depth))
	}
	if depth.Near == 0 {
		args.Errorf(1, "n is 0, where a perspective window has no size; expected a distance above 0, or ortho = true")
	}
	return matrixValue(linear.Frustum(window, depth))
}
