package mesh

import (
	"errors"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

type world struct {
	scene.Scene
	// members has the userdata of each of the scene's instances, in their order.
	members []lua.Value
	// places has the index of each member. It is a user value too, and keeps them alive.
	places *lua.Table
	// view is the one last drawn to.
	view int
	// spareLights lets set read a list without changing the scene, or allocating.
	spareLights []scene.Light
}

// A scene's user values.
const (
	placesSlot = 1 + iota
	environmentSlot
)

var sceneClass = lua.NewClass[world]("MeshScene")

var sceneFunc = declare.Func("scene(settings?: MeshSceneSettings) -> MeshScene", newScene,
	"Returns an empty scene in daylight, with shadows. It needs no renderer until it is drawn.")

func defineScenes() {
	sceneClass.Define(lua.Spec[world]{
		Doc:        "Instances, a camera and light, in the right-handed axes of mesh files.",
		UserValues: environmentSlot,
		Methods: []lua.Method[world]{
			declare.Method("add(what: MeshInstance|Model) -> MeshInstance", addInstance,
				"Adds an instance, unless the scene has it, or a new instance of a model. Returns the instance."),
			declare.Method("remove(instance: MeshInstance) -> boolean", removeInstance, "Takes an instance out, and tells whether it was there."),
			declare.Method("set(settings: MeshSceneSettings) -> MeshScene", func(L *lua.State, self *world, args lua.Args) lua.Value {
				self.set(new(fieldsArg(L, args, 2)), args[0])
				return args[0]
			}, "Changes the settings that are given, at any depth, and leaves the rest."),
			declare.Method("look(eye: vec, target: vec, up?: vec) -> MeshScene", look, "Moves the camera."),
			declare.Method("draw(view?: integer)", drawScene,
				"Draws into a view, by default 0, and sets its matrices to the camera's. Shadows borrow views from 255 downwards."),
			declare.Method("cast(origin: vec, direction: vec, distance?: number) -> MeshHit?", castAtScene,
				"Returns the nearest triangle of any instance that a ray meets."),
			declare.Method("ray(x: number, y: number) -> origin: number[], direction: number[]", rayAtPixel,
				"Returns the ray under a pixel, such as the pointer's, in the view last drawn to."),
			declare.Method("project(point: vec) -> x?: number, y?: number, depth?: number", projectPoint,
				"Returns the pixel at which a point shows in that view and its depth, or nil if it is behind the eye."),
		},
	})
}

var errNoRenderer = errors.New("the renderer is not running; call bgfx.init first")

// painterOf returns the painter of the running renderer.
func painterOf(L *lua.State) (painter *scene.Painter, err error) {
	h, r := hostKey.Get(L), bgfx.HostOf(L).Renderer()
	switch {
	case r == nil:
		h.painter = nil
		return nil, errNoRenderer
	case h.painter != nil && h.painter.Renderer() == r:
		return h.painter, nil
	}
	if painter, err = scene.NewPainter(r); err == nil {
		h.painter = painter
	}
	return painter, err
}

// withPainter makes room for what try creates, as [bgfx.WithRoom] does.
func withPainter(L *lua.State, try func(*scene.Painter) error) error {
	if bgfx.HostOf(L).Renderer() == nil {
		return errNoRenderer
	}
	return bgfx.WithRoom(L, func(*gfx.Renderer) error {
		painter, err := painterOf(L)
		if err != nil {
			return err
		}
		return try(painter)
	})
}

func newScene(L *lua.State, args lua.Args) lua.Value {
	self, value := sceneClass.New(L)
	self.Scene, self.places = *scene.New(), L.NewTable(0, 0)
	L.SetUserValue(value, placesSlot, self.places.Value())
	if !args.Get(1).IsNil() {
		self.set(new(fieldsArg(L, args, 1)), value)
	}
	return value
}

// indexOf does not trust the table, which the debug library can reach.
func (w *world) indexOf(value lua.Value) (index int, found bool) {
	place, ok := w.places.Get(value).AsInt()
	return int(place), ok && uint64(place) < uint64(len(w.members)) && lua.RawEqual(w.members[place], value)
}

func addInstance(L *lua.State, self *world, args lua.Args) lua.Value {
	value := args.Get(2)
	added, ok := instanceClass.Get(value)
	if m, isModel := toModel(L, value); isModel {
		added, value = m.instance()
	} else if !ok {
		args.TypeError(2, "MeshInstance or Model")
	}
	if _, found := self.indexOf(value); !found {
		self.places.Set(L, value, integer(len(self.members)))
		self.members, self.Instances = append(self.members, value), append(self.Instances, &added.Instance)
	}
	return value
}

func removeInstance(L *lua.State, self *world, args lua.Args) lua.Value {
	instanceClass.Check(args, 2)
	index, found := self.indexOf(args[1])
	if last := len(self.members) - 1; found {
		self.places.Set(L, self.members[last], integer(index))
		self.places.Set(L, args[1], lua.Nil)
		self.members[index], self.Instances[index] = self.members[last], self.Instances[last]
		self.members, self.Instances = slices.Delete(self.members, last, last+1), slices.Delete(self.Instances, last, last+1)
	}
	return lua.Bool(found)
}

func look(_ *lua.State, self *world, args lua.Args) lua.Value {
	camera := self.Camera
	camera.Eye, camera.Target = argument(args, 2, toPoint), argument(args, 3, toPoint)
	if !args.Get(4).IsNil() {
		camera.Up = argument(args, 4, toDirection)
	}
	blame(args, 3, camera.Validate())
	self.Camera = camera
	return args[0]
}

func drawScene(L *lua.State, self *world, args lua.Args) lua.Value {
	self.view = args.OptIntIn(2, 0, gfx.MaxViews-1, 0)
	L.Check(withPainter(L, func(painter *scene.Painter) error { return painter.Draw(self.view, &self.Scene) }))
	return L.Return()
}

func castAtScene(L *lua.State, self *world, args lua.Args) lua.Value {
	origin, direction, distance := rayArgs(args)
	var nearest scene.Hit
	var owner lua.Value
	for _, value := range self.members {
		L.CheckInterrupt()
		member, _ := instanceClass.Get(value)
		if hit, found := member.Cast(origin, direction, distance); found {
			nearest, owner, distance = hit, value, hit.Distance
		}
		member.update(L)
	}
	if owner.IsNil() {
		return lua.Nil
	}
	return hitTable(L, &nearest, owner)
}

// viewRect returns the pixels of the view last drawn to.
func (w *world) viewRect(L *lua.State) (x, y, width, height float64) {
	painter, err := painterOf(L)
	L.Check(err)
	info, err := painter.Renderer().ViewInfo(w.view)
	L.Check(err)
	return float64(info.X), float64(info.Y), float64(max(info.Width, 1)), float64(max(info.Height, 1))
}

func rayAtPixel(L *lua.State, self *world, args lua.Args) lua.Value {
	x, y := args.Number(2), args.Number(3)
	left, top, width, height := self.viewRect(L)
	origin, direction := self.Camera.Ray(x-left, y-top, width, height)
	return L.Return(numbers(L, origin[:]), numbers(L, direction[:]))
}

func projectPoint(L *lua.State, self *world, args lua.Args) lua.Value {
	point := argument(args, 2, toPoint)
	left, top, width, height := self.viewRect(L)
	x, y, depth := self.Camera.Project(point, width, height)
	if !(depth > 0) {
		return lua.Nil
	}
	return L.Return(lua.Float(left+x), lua.Float(top+y), lua.Float(depth))
}
