package mesh

import (
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

const roundSegments = 48

var makingFuncs = []lua.Func{
	declare.Func("new(parts: MeshPartSource|MeshPartSource[], linear_colors?: boolean) -> Model", newModel,
		"Makes a model of a copy of a script's own vertices, in a file's right-handed axes. Triangles without normals get them."),
	declare.Func("box(width?: number|table, height?: number|table, depth?: number|table, material?: MeshMaterialSource) -> Model", shape("box", 4,
		func(args lua.Args) (*mesh.Geometry, error) {
			width := sizeArg(args, 1, 1)
			return mesh.Box(width, sizeArg(args, 2, width), sizeArg(args, 3, width))
		}), "Makes a box, by default a cube of size 1. Every shape is centred on the origin, and takes a material in place of any argument."),
	declare.Func("plane(width?: number|table, depth?: number|table, segments?: integer|table, material?: MeshMaterialSource) -> Model", shape("plane", 4,
		func(args lua.Args) (*mesh.Geometry, error) {
			width := sizeArg(args, 1, 1)
			return mesh.Plane(width, sizeArg(args, 2, width), args.OptIntIn(3, 1, mesh.MaxSegments, 1))
		}), "Makes a rectangle that faces up, by default a square of size 1."),
	declare.Func("sphere(radius?: number|table, segments?: integer|table, material?: MeshMaterialSource) -> Model", shape("sphere", 3,
		func(args lua.Args) (*mesh.Geometry, error) {
			return mesh.Sphere(sizeArg(args, 1, 0.5), segmentsArg(args, 2))
		}),
		"Makes a sphere, by default of radius 0.5 with 48 segments round its equator."),
	declare.Func("cylinder(radius?: number|table, height?: number|table, segments?: integer|table, material?: MeshMaterialSource) -> Model", shape("cylinder", 4,
		func(args lua.Args) (*mesh.Geometry, error) {
			return mesh.Cylinder(sizeArg(args, 1, 0.5), sizeArg(args, 2, 1), segmentsArg(args, 3))
		}), "Makes a closed cylinder along the y axis, by default of radius 0.5 and height 1."),
	declare.Func("capsule(radius?: number|table, height?: number|table, segments?: integer|table, material?: MeshMaterialSource) -> Model", shape("capsule", 4,
		func(args lua.Args) (*mesh.Geometry, error) {
			radius := sizeArg(args, 1, 0.5)
			return mesh.Capsule(radius, sizeArg(args, 2, 4*radius), segmentsArg(args, 3))
		}), "Makes a cylinder with round ends, which the height includes: by default 4 times the radius, 0.5."),
}

func sizeArg(args lua.Args, n int, absent float64) float64 {
	size := args.OptNumber(n, absent)
	if !(size > 0) || checkFinite(size) != nil {
		args.Errorf(n, "a size must be finite and above 0, not %v", size)
	}
	return size
}

func segmentsArg(args lua.Args, n int) int {
	return args.OptIntIn(n, 3, mesh.MaxSegments, roundSegments)
}

// shape returns a function whose last argument, up to number last, may be a material.
func shape(name string, last int, geometry func(lua.Args) (*mesh.Geometry, error)) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		part, choosesSides := mesh.Part{Name: name, Material: defaultMaterial()}, false
		args = args[:min(len(args), last)]
		if n := len(args); args.Get(max(n, 1)).Type() == lua.TypeTable || !args.Get(last).IsNil() {
			f, r := fieldsArg(L, args, n), newPartReader(L)
			r.strict = true
			part.Material, choosesSides, args = r.material(&f), !f.get("double_sided").IsNil(), args[:n-1]
		}
		if !choosesSides { // the inside of a closed shape would show through in patches when it blends
			part.Material.DoubleSided = name == "plane"
		}
		var err error
		part.Geometry, err = geometry(args)
		L.Check(err)
		model, err := mesh.New(part)
		L.Check(err)
		return newModelBuilder(L).build(model, name, false)
	}
}

func newModel(L *lua.State, args lua.Args) lua.Value {
	f, r := fieldsArg(L, args, 1), newPartReader(L)
	r.strict, r.isLinear = true, args.Bool(2)
	parts := r.parts(&f)
	if len(parts) == 0 {
		parts = append(parts, r.part(&f))
	}
	model, err := mesh.New(parts...)
	blame(args, 1, err)
	model.LinearColors = r.isLinear
	return newModelBuilder(L).build(model, "(made mesh)", false)
}
