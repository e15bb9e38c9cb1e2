package math3d

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var screenFuncs = []lua.Func{
	declare.Func("screen_ray(view: mat, projection: mat, x: number, y: number, width: number, height: number) -> origin: Vector, direction: Vector",
		screenRay, "Returns the ray under a pixel, counted from the top left of a view of that size. "+
			"It starts at the eye, or for an orthographic projection in the eye's plane, and its direction has length 1."),
	declare.Func("to_screen(view: mat, projection: mat, point: vec, width: number, height: number) -> x?: number, y?: number, depth?: number",
		toScreen, "Returns the pixel at which a point shows and how far in front of the eye it is, or nil if it is behind the eye."),
}

func sizeArgs(args lua.Args, n int) (width, height float64) {
	for i := range 2 {
		if size := args.Number(n + i); !(size > 0) {
			args.Errorf(n+i, "a size must be above 0, not %v", size)
		}
	}
	return args.Number(n), args.Number(n + 1)
}

// ahead returns 1 if a projection looks along the z axis, as ours do, or -1 if against it.
// A perspective one says so whichever way its depths run.
func ahead(projection *mgl64.Mat4) float64 {
	if projection[11] < 0 || projection[11] == 0 && projection[10] < 0 {
		return -1
	}
	return 1
}

// screenRay leaves clip depths out of it, so their range, direction and end do not matter.
func screenRay(L *lua.State, args lua.Args) lua.Value {
	view, projection := mgl64.Mat4(WideMatrixArg(args, 1)), mgl64.Mat4(WideMatrixArg(args, 2))
	x, y := args.Number(3), args.Number(4)
	width, height := sizeArgs(args, 5)
	// The ray is where two planes meet: that of the pixel's column, and that of its row.
	column := projection.Row(0).Sub(projection.Row(3).Mul(2*x/width - 1))
	row := projection.Row(1).Sub(projection.Row(3).Mul(1 - 2*y/height))
	along := column.Vec3().Cross(row.Vec3())
	if along[2] == 0 {
		args.Errorf(2, "the matrix is no projection")
	}
	// Counted from the eye, which is last in the matrix.
	origin := mgl64.Vec3{column[1]*row[3] - row[1]*column[3], row[0]*column[3] - column[0]*row[3], 0}.Mul(1 / along[2]).Sub(view.Col(3).Vec3())
	along = along.Mul(ahead(&projection) / along[2])

	a, b, c := view.Mat3().Cols()
	determinant := a.Dot(b.Cross(c))
	if determinant == 0 {
		args.Errorf(1, "the matrix has no inverse")
	}
	toWorld := mgl64.Mat3FromRows(b.Cross(c), c.Cross(a), a.Cross(b)).Mul(1 / determinant)
	origin, along = toWorld.Mul3x1(origin), toWorld.Mul3x1(along).Normalize()
	return L.Return(NewVector(float32(origin[0]), float32(origin[1]), float32(origin[2]), 1),
		NewVector(float32(along[0]), float32(along[1]), float32(along[2]), 0))
}

func toScreen(L *lua.State, args lua.Args) lua.Value {
	view, projection, point := mgl64.Mat4(WideMatrixArg(args, 1)), mgl64.Mat4(WideMatrixArg(args, 2)), WideVectorArg(args, 3)
	width, height := sizeArgs(args, 4)
	point[3] = 1
	seen := view.Mul4x1(point)
	clip, depth := projection.Mul4x1(seen), seen[2]*ahead(&projection)
	if !(clip[3] > 0) {
		return lua.Nil
	}
	return L.Return(lua.Float((1+clip[0]/clip[3])*width/2), lua.Float((1-clip[1]/clip[3])*height/2), lua.Float(depth))
}
