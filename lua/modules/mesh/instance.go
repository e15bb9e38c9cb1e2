package mesh

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

type instance struct {
	scene.Instance
	account
	template *template
}

// An instance's user values keep alive what it is drawn with.
const (
	templateSlot = 1 + iota
	holderSlot
	// materialsSlot has one material, or a table of them by the name that each replaces.
	materialsSlot
)

var instanceClass = lua.NewClass[instance]("MeshInstance")

func defineInstances() {
	setter := func(signature string, fn func(*lua.State, *instance, lua.Args), doc string, forms ...lua.Signature) lua.Method[instance] {
		return declare.Method(signature+" -> MeshInstance", func(L *lua.State, self *instance, args lua.Args) lua.Value {
			fn(L, self, args)
			self.settle(L, self.Size())
			return args[0]
		}, doc, forms...)
	}
	instanceClass.Define(lua.Spec[instance]{
		Doc: "A model with a place and a pose of its own, in the file's right-handed axes. " +
			"A clip or a node is named, or counted from 1. Methods that change it return it.",
		UserValues: materialsSlot, OutlivesFinalize: true, Holds: (*instance).holds,
		Finalize: func(L *lua.State, self *instance, _ lua.Value) { self.settle(L, 0) },
		Methods: []lua.Method[instance]{
			setter("animate(clip: string|integer, time: number, loop?: boolean, weight?: number, mask?: string|integer)", animate,
				"Poses it by one clip at a time in seconds. With a weight or a mask, it instead moves the present pose that far towards the clip's, "+
					"and only the mask's node and those below."),
			setter("rest()", func(_ *lua.State, self *instance, _ lua.Args) { self.Rest() }, "Undoes animate."),
			setter("place(transform: mat)", place, "Sets the transform from the model to the world, or to the node that holds it.",
				declare.Form("(x: number, y: number, z: number, yaw?: number, scale?: number) -> MeshInstance",
					"Scales it, turns it about the y axis by yaw radians, and moves it.")),
			setter("attach(holder?: MeshInstance, node?: string|integer)", attach,
				"Makes it follow a node of another instance, or with nil of none. A scene draws it only if it is added too."),
			setter("set_node(node: string|integer, pose?: { t?: MathValue|table, r?: MathValue|table, s?: MathValue|table|number })", setNode,
				"Fixes a node's translation, rotation or scale within its parent. What is left out follows the clips again."),
			setter("set_weights(node: string|integer, weights?: table<string|integer, number>)", setWeights,
				"Fixes morph weights, by their targets' numbers or names. Those left out follow the clips again."),
			setter("hide(node: string|integer, hidden?: boolean)", hide, "Hides a node and all below it, or with false shows it."),
			setter("set_material(material?: MeshPaint|MeshMaterialSource, name?: string)", setMaterial,
				"Replaces all its materials, or those of one name. Nil brings its own back."),
			setter("set_tint(color: integer|table)", func(_ *lua.State, self *instance, args lua.Args) { self.Tint = argument(args, 2, toTint) },
				"Multiplies all its colours. An alpha below 1 fades it."),
			setter("set_shadow(casts: boolean)", func(_ *lua.State, self *instance, args lua.Args) { self.NoShadow = !args.Bool(2) },
				"Chooses whether it casts a shadow, as it does at first."),
			setter("set_shader(source?: string)", setShader,
				"Gives it GLSL that defines void surface(inout Surface s), which runs between the material and the light."),
			declare.Method("node(node: string|integer) -> MeshNodeState", nodeState, "Returns a node as it is posed now."),
			declare.Method("corners() -> MemoryBuffer", corners, `Returns the corners of every posed triangle that shows, in the world, as "3f".`),
			declare.Method("bounds() -> MeshBounds?", instanceBounds, "Returns the box around all that shows, in the world. It visits every vertex."),
			declare.Method("cast(origin: vec, direction: vec, distance?: number) -> MeshHit?", castAtInstance,
				"Returns the nearest triangle that a ray meets."),
		},
	})
}

func (m *modelArg) instance() (*instance, lua.Value) {
	template, templateValue := m.template()
	self, value := instanceClass.New(m.L)
	self.Instance, self.template = *template.Instance(), template
	m.L.SetUserValue(value, templateSlot, templateValue)
	return self, value
}

func newInstance(L *lua.State, args lua.Args) lua.Value {
	m := selfArg(L, args, "instance")
	_, value := m.instance()
	return value
}

// update charges for what questions have made it and its template remember.
func (in *instance) update(L *lua.State) {
	in.settle(L, in.Size())
	in.template.update(L)
}

// namedArg returns the index of the item that argument n names or counts.
func namedArg[T any](args lua.Args, n int, what string, items []T, find func(string) (int, bool), nameOf func(*T) string) int {
	name, isName := args.Get(n).AsString()
	if !isName && !args.Get(n).IsNumber() {
		args.TypeError(n, "name or number of a "+what)
	}
	if len(items) == 0 {
		args.Errorf(n, "the model has no %s", what)
	}
	if !isName {
		return args.IntIn(n, 1, len(items)) - 1
	}
	index, found := find(name)
	if !found {
		names := make([]string, len(items))
		for i := range items {
			names[i] = nameOf(&items[i])
		}
		blame(args, n, unknownName(what, name, names))
	}
	return index
}

// unknownName lists the names only if they are few.
func unknownName(what, name string, names []string) error {
	const few = 12
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if _, isNear := spelling.Nearest(name, names); isNear || 0 < len(names) && len(names) <= few {
		return spelling.Unknown(what, name, names)
	}
	return fmt.Errorf("unknown %s %.64q", what, name)
}

func (in *instance) nodeArg(args lua.Args, n int) int {
	return namedArg(args, n, "node", in.Model().Source().Nodes, in.Model().Node, func(node *mesh.Node) string { return node.Name })
}

func animate(_ *lua.State, self *instance, args lua.Args) {
	clip := namedArg(args, 2, "clip", self.Model().Source().Clips, self.Model().Clip, func(clip *mesh.Clip) string { return clip.Name })
	time, loop := args.Number(3), args.Bool(4)
	if args.Get(4).IsNumber() {
		args.Errorf(4, "boolean expected, got number; the weight comes after whether to loop")
	}
	if args.Get(5).IsNil() && args.Get(6).IsNil() {
		blame(args, 3, self.Animate(clip, time, loop))
		return
	}
	weight, mask := args.OptNumber(5, 1), scene.Everything
	blame(args, 5, checkFinite(weight))
	if !args.Get(6).IsNil() {
		mask = self.nodeArg(args, 6)
	}
	blame(args, 3, self.Blend(clip, time, loop, weight, mask))
}

func place(_ *lua.State, self *instance, args lua.Args) {
	if !args.Get(2).IsNumber() {
		transform := argument(args, 2, toMatrix)
		blame(args, 2, checkFinite(transform[:]...))
		self.Place(transform)
		return
	}
	numbers := [...]float64{args.Number(2), args.Number(3), args.Number(4), args.OptNumber(5, 0), args.OptNumber(6, 1)}
	for i, number := range numbers {
		blame(args, 2+i, checkFinite(number))
	}
	sin, cos := math.Sincos(numbers[3])
	scale := numbers[4]
	self.Place(mgl64.Mat4{scale * cos, 0, -scale * sin, 0, 0, scale, 0, 0, scale * sin, 0, scale * cos, 0, numbers[0], numbers[1], numbers[2], 1})
}

func attach(L *lua.State, self *instance, args lua.Args) {
	if args.Get(2).IsNil() {
		L.Check(self.Attach(nil, 0))
	} else {
		holder := instanceClass.Check(args, 2)
		blame(args, 2, self.Attach(&holder.Instance, holder.nodeArg(args, 3)))
		holder.update(L)
	}
	L.SetUserValue(args[0], holderSlot, args.Get(2))
}

var poseFields = []string{"t", "r", "s", "world", "position", "weights"} // so that what node returns can be given back

func setNode(L *lua.State, self *instance, args lua.Args) {
	node := self.nodeArg(args, 2)
	var pose mesh.Pose
	var translation, scale *mgl64.Vec3
	var rotation *mgl64.Quat
	if !args.Get(3).IsNil() {
		f := fieldsArg(L, args, 3)
		if f.get("world").IsNil() {
			f.only(poseFields[:3])
		}
		f.only(poseFields)
		if read(&f, "t", &pose.Translation, toPoint) {
			translation = &pose.Translation
		}
		if read(&f, "r", &pose.Rotation, toRotation) {
			rotation = &pose.Rotation
		}
		if read(&f, "s", &pose.Scale, toTriple) {
			scale = &pose.Scale
		}
	}
	L.Check(self.SetNode(node, translation, rotation, scale))
}

func setWeights(L *lua.State, self *instance, args lua.Args) {
	index, given := self.nodeArg(args, 2), args.OptTable(3)
	node, h := &self.Model().Source().Nodes[index], hostKey.Get(L)
	if len(node.Weights) == 0 {
		args.Errorf(2, "the node has no morph targets")
	}
	h.weights = h.weights[:0]
	for range node.Weights {
		h.weights = append(h.weights, scene.Unset)
	}
	if given != nil {
		for key, value := range given.All() {
			target := targetOf(args, node, key)
			weight, err := toNumber[float32](value)
			blame(args, 3, err)
			h.weights[target] = weight
		}
	}
	L.Check(self.SetWeights(index, h.weights))
}

func targetOf(args lua.Args, node *mesh.Node, key lua.Value) int {
	number, _ := key.AsExactInt()
	if name, ok := key.AsString(); ok && node.Mesh != nil {
		if number = int64(slices.Index(node.Mesh.TargetNames, name) + 1); number == 0 {
			blame(args, 3, unknownName("morph target", name, slices.Clone(node.Mesh.TargetNames)))
		}
	}
	if number < 1 || number > int64(len(node.Weights)) {
		args.Errorf(3, "the node has morph targets 1 to %d, not %.40s", len(node.Weights), key)
	}
	return int(number - 1)
}

func hide(L *lua.State, self *instance, args lua.Args) {
	L.Check(self.Hide(self.nodeArg(args, 2), args.Get(3).IsNil() || args.Bool(3)))
}

func setMaterial(L *lua.State, self *instance, args lua.Args) {
	var replacement *scene.Material
	value := args.Get(2)
	if value.Type() == lua.TypeTable {
		var made *material
		made, value = newMaterial(L, args, 2)
		replacement = made.value
	} else if !value.IsNil() {
		replacement = materialClass.Check(args, 2).value
	}
	if args.Get(3).IsNil() {
		self.SetMaterial(replacement)
		L.SetUserValue(args[0], materialsSlot, value)
		return
	}
	name := args.String(3)
	kept, _ := args[0].UserValue(materialsSlot)
	byName, ok := kept.AsTable()
	if !ok {
		byName = L.NewTable(1, 1)
		byName.SetInt(L, 1, kept)
		L.SetUserValue(args[0], materialsSlot, byName.Value())
	}
	blame(args, 3, self.ReplaceMaterial(name, replacement))
	byName.SetString(L, name, value)
}

func setShader(L *lua.State, self *instance, args lua.Args) {
	source := args.OptString(2, "")
	// A mistake is best reported here, at the script's line, but only a renderer can find it.
	if painter, err := painterOf(L); err == nil && source != "" {
		blame(args, 2, painter.CheckShader(source))
	}
	self.SetShader(source)
}

func nodeState(L *lua.State, self *instance, args lua.Args) lua.Value {
	state, err := self.Node(self.nodeArg(args, 2))
	L.Check(err)
	self.update(L)
	q := state.Rotation
	return record(L,
		field{"t", numbers(L, state.Translation[:])},
		field{"r", math3d.NewQuaternion(float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W))},
		field{"s", numbers(L, state.Scale[:])},
		field{"world", math3d.NewWideMatrix(state.World)},
		field{"position", numbers(L, state.World[12:15])},
		field{"weights", numbers(L, state.Weights)},
	)
}

func corners(L *lua.State, self *instance, _ lua.Args) lua.Value {
	value, bytes := buffer.New(L, 12*self.CornerCount())
	for corner := range self.Corners() {
		if len(bytes)%(12<<16) == 0 {
			L.CheckInterrupt()
		}
		for axis, at := range corner {
			binary.LittleEndian.PutUint32(bytes[4*axis:], math.Float32bits(float32(at)))
		}
		bytes = bytes[12:]
	}
	self.update(L)
	return value
}

func instanceBounds(L *lua.State, self *instance, _ lua.Args) lua.Value {
	box, shows := self.Bounds()
	if self.update(L); !shows {
		return lua.Nil
	}
	return boundsTable(L, box)
}

func rayArgs(args lua.Args) (origin, direction mgl64.Vec3, distance float64) {
	origin, direction, distance = argument(args, 2, toPoint), argument(args, 3, toDirection), args.OptNumber(4, math.Inf(1))
	if !(distance >= 0) {
		args.Errorf(4, "the distance cannot be %v", distance)
	}
	return origin, direction, distance
}

func castAtInstance(L *lua.State, self *instance, args lua.Args) lua.Value {
	hit, found := self.Cast(rayArgs(args))
	if self.update(L); !found {
		return lua.Nil
	}
	return hitTable(L, &hit, args[0])
}

func hitTable(L *lua.State, hit *scene.Hit, instance lua.Value) lua.Value {
	return record(L,
		field{"instance", instance},
		field{"node", integer(hit.Node + 1)},
		field{"name", lua.String(hit.Instance.Model().Source().Nodes[hit.Node].Name)},
		field{"material", lua.String(hit.Surface.Material.Name)},
		field{"triangle", integer(hit.Triangle + 1)},
		field{"point", numbers(L, hit.Point[:])},
		field{"normal", numbers(L, hit.Normal[:])},
		field{"distance", lua.Float(hit.Distance)},
	)
}
