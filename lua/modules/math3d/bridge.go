package math3d

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/lua"
)

// mathgl's types cross lua.Bind as math values, and are read from whatever may stand for one.
func init() {
	const name = "MathValue"
	lua.Declare(name, func(_ *lua.State, v mgl32.Vec3) lua.Value { return NewVector(v[0], v[1], v[2], 0) },
		func(_ *lua.State, v lua.Value) (mgl32.Vec3, error) {
			x, y, z, _ := VectorArg(lua.Args{v}, 1)
			return mgl32.Vec3{x, y, z}, nil
		})
	lua.Declare(name, func(_ *lua.State, v mgl32.Vec4) lua.Value { return NewVector(v.Elem()) },
		func(_ *lua.State, v lua.Value) (mgl32.Vec4, error) {
			x, y, z, w := VectorArg(lua.Args{v}, 1)
			return mgl32.Vec4{x, y, z, w}, nil
		})
	lua.Declare(name, func(_ *lua.State, q mgl32.Quat) lua.Value { return NewQuaternion(q.V[0], q.V[1], q.V[2], q.W) },
		func(_ *lua.State, v lua.Value) (mgl32.Quat, error) {
			x, y, z, w := QuaternionArg(lua.Args{v}, 1)
			return mgl32.Quat{W: w, V: mgl32.Vec3{x, y, z}}, nil
		})
	lua.Declare(name, func(_ *lua.State, m mgl32.Mat4) lua.Value {
		var wide [16]float64
		for i, element := range m {
			wide[i] = float64(element)
		}
		return NewWideMatrix(wide)
	}, func(_ *lua.State, v lua.Value) (mgl32.Mat4, error) {
		return *MatrixArg(lua.Args{v}, 1, new([16]float32)), nil
	})
}

// UseConventions does what set_homogeneous_depth and set_origin_bottom_left do.
func UseConventions(L *lua.State, homogeneousDepth, originBottomLeft bool) {
	*settingsOf(L) = settings{homogeneousDepth, originBottomLeft}
}
