package mesh

import (
	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// A shared is something with textures that scenes and instances share.
type shared[T interface{ Release() }] struct {
	account
	value T
}

type material = shared[*scene.Material]

var (
	materialClass    = newSharedClass[*scene.Material]("MeshPaint", "A material made ready by mesh.material. It never changes.")
	environmentClass = newSharedClass[*scene.Environment]("MeshEnvironment", "The light from each direction, for a scene. It never changes.")
)

func newSharedClass[T interface{ Release() }](name, doc string) *lua.Class[shared[T]] {
	return lua.NewClass[shared[T]](name).Define(lua.Spec[shared[T]]{
		Doc: doc, OutlivesFinalize: true, Holds: (*shared[T]).holds,
		Finalize: func(L *lua.State, self *shared[T], _ lua.Value) { self.value.Release(); self.settle(L, 0) },
	})
}

var materialFuncs = []lua.Func{
	declare.Func("material(material: MeshMaterialSource) -> MeshPaint", func(L *lua.State, args lua.Args) lua.Value {
		_, value := newMaterial(L, args, 1)
		return value
	}, "Prepares a material for set_material. Instances that share one are drawn together."),
	declare.Func("environment(file: data) -> MeshEnvironment", newEnvironment,
		"Prepares the contents of a panorama, twice as wide as high, such as a Radiance .hdr file."),
}

func newMaterial(L *lua.State, args lua.Args, n int) (*material, lua.Value) {
	r := newPartReader(L)
	r.strict = true
	source := r.material(new(fieldsArg(L, args, n)))
	source.Color, source.Emissive = scene.Linear(source.Color.Vec3()).Vec4(source.Color[3]), scene.Linear(source.Emissive)
	self, value := materialClass.New(L)
	self.value = scene.NewMaterial(source, hostKey.Get(L).warn)
	const ownSize = 512
	self.settle(L, ownSize+r.keptBytes)
	return self, value
}

func newEnvironment(L *lua.State, args lua.Args) lua.Value {
	file := argument(args, 1, newPartReader(L).toBytes)
	L.CheckMemory(scene.EnvironmentScratch(file))
	made, err := scene.NewEnvironment(file)
	blame(args, 1, err)
	self, value := environmentClass.New(L)
	self.value = made
	self.settle(L, made.Size())
	return value
}
