package mesh

import (
	"bytes"

	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/internal/wholefile"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

// A model is an ordinary table. Its backing has what Go keeps for it, and lasts as long.
type backing struct {
	account
	statue *scene.Statue
}

// A template is what a model's instances share. It has its own copy of the model's bytes,
// so that nothing a script does to those can upset posing or drawing.
type template struct {
	account
	*scene.Model
	keptBytes int
}

var (
	// The user value is the template.
	backingClass  = lua.NewClass[backing]("model data")
	templateClass = lua.NewClass[template]("model template")
)

func defineModels() {
	backingClass.Define(lua.Spec[backing]{
		UserValues: 1, OutlivesFinalize: true, Holds: (*backing).holds,
		Finalize: func(L *lua.State, self *backing, _ lua.Value) { self.dropStatue(); self.settle(L, 0) },
	})
	templateClass.Define(lua.Spec[template]{
		OutlivesFinalize: true, Holds: (*template).holds,
		Finalize: func(L *lua.State, self *template, _ lua.Value) { self.Release(); self.settle(L, 0) },
	})
	modelDoc.Methods = []lua.Func{
		declare.Func("upload() -> Model", upload, "Creates the buffers and textures of draw anew, from the model's parts as they are now."),
		declare.Func("draw(view: integer, transform?: mat, eye?: vec)", drawModel,
			"Draws the model at rest, lit and with its z axis turned round; uploads it first if need be. "+
				"Given the camera's position, it draws blended parts from far to near."),
		declare.Func("fit(radius?: number) -> Matrix", fit,
			"Returns the transform with which draw centres the model on the origin, within a sphere of radius 1 by default."),
		declare.Func("instance() -> MeshInstance", newInstance,
			"Returns a pose of its own, to animate, ask or add to a scene. Instances show the model as it was when the first was made."),
		declare.Func("glb() -> MemoryBuffer", encodeModel, "Returns the model as it is now, as the contents of a GLB file."),
		declare.Func("save(path: string)", saveModel, "Writes what glb returns to a file, whole or not at all."),
		declare.Func("destroy()", destroyModel,
			"Frees the model's buffers and textures on the device. It can be drawn again, and later instances show it as it is then."),
	}
}

// An account is the bytes that a userdata has charged to the script.
type account struct{ charged int }

func (a *account) holds() int { return a.charged }

func (a *account) settle(L *lua.State, size int) {
	if size > a.charged {
		L.Charge(size - a.charged)
	} else if size < a.charged {
		L.Refund(a.charged - size)
	}
	a.charged = size
}

func (b *backing) dropStatue() {
	if b.statue != nil {
		b.statue.Release()
	}
	b.statue = nil
}

// modelArg is argument n of a call, with its backing.
type modelArg struct {
	*backing
	L            *lua.State
	table        *lua.Table
	backingValue lua.Value
}

func toModel(L *lua.State, v lua.Value) (m modelArg, ok bool) {
	h := hostKey.Get(L)
	m = modelArg{L: L}
	if m.table, ok = v.AsTable(); !ok || h.modelMetatable == nil || m.table.Metatable() != h.modelMetatable {
		return m, false
	}
	m.backingValue = h.backings.Get(v)
	if m.backing, ok = backingClass.Get(m.backingValue); !ok {
		m.backing, m.backingValue = backingClass.New(L)
		h.backings.Set(L, v, m.backingValue)
	}
	return m, true
}

func selfArg(L *lua.State, args lua.Args, method string) modelArg {
	m, ok := toModel(L, args.Get(1))
	if !ok {
		L.Errorf("call this as model:%s(...), with a colon", method)
	}
	return m
}

func (m *modelArg) name() string {
	name, _ := m.table.GetString("name").AsString()
	return name
}

// fields reads the model's table, for an action such as "upload".
func (m *modelArg) fields(action string) *fields {
	return &fields{L: m.L, table: m.table, name: "cannot " + action + " " + m.name()}
}

func (m *modelArg) reader() *partReader {
	r := newPartReader(m.L)
	r.isLinear = m.table.GetString("linear_colors").Truthy()
	return r
}

func (r *partReader) partsOf(model *fields) []mesh.Part {
	list, ok := model.nested("parts")
	if !ok {
		model.check("parts", expected("table", lua.Nil))
	}
	return r.parts(&list)
}

// warner returns what adds a warning to the model's, and prints it, unless it is known.
// It may be called long after the script has dropped the model.
func (m *modelArg) warner() func(string) {
	L, name, quiet := m.L.Main(), m.name(), m.table.GetString("quiet").Truthy()
	list, _ := m.table.GetString("warnings").AsTable()
	return func(message string) {
		warning := L.NewString(name + ": " + message)
		if list != nil {
			if slices.ContainsFunc(list.Array(), func(known lua.Value) bool { return lua.RawEqual(known, warning) }) {
				return
			}
			list.SetInt(L, list.Len()+1, warning)
		}
		if !quiet {
			hostKey.Get(L).warn(warning.String())
		}
	}
}

// upload replaces the statue, or fails and leaves it as it was.
func (m *modelArg) upload(action string) {
	f := m.fields(action)
	var statue *scene.Statue
	var warnings []string
	err := withPainter(m.L, func(painter *scene.Painter) (err error) {
		r := m.reader()
		r.copies = false
		statue, err = painter.NewStatue(&mesh.Model{Parts: r.partsOf(f), LinearColors: r.isLinear}, scene.StatueOptions{
			Source: r.source, Samplers: r.samplers, Warn: func(message string) { warnings = append(warnings, message) },
		})
		return err
	})
	if err != nil {
		f.fail(err)
	}
	m.dropStatue()
	m.statue = statue
	for _, warning := range warnings {
		m.warner()(warning)
	}
}

func upload(L *lua.State, args lua.Args) lua.Value {
	m := selfArg(L, args, "upload")
	m.upload("upload")
	return args[0]
}

func drawModel(L *lua.State, args lua.Args) lua.Value {
	m, transform := selfArg(L, args, "draw"), mgl64.Ident4()
	view := args.IntIn(2, 0, gfx.MaxViews-1)
	if args.Get(3).Truthy() {
		transform = argument(args, 3, toMatrix)
	}
	var eye *mgl64.Vec3
	if args.Get(4).Truthy() {
		eye = new(mgl64.Vec4(math3d.WideVectorArg(args, 4)).Vec3())
	}
	if painter, _ := painterOf(L); m.statue == nil || m.statue.Painter() != painter {
		m.upload("draw")
	}
	if err := m.statue.Draw(view, transform, eye); err != nil {
		m.fields("draw").fail(err)
	}
	return L.Return()
}

func fit(L *lua.State, args lua.Args) lua.Value {
	m, radius := selfArg(L, args, "fit"), args.OptNumber(2, 1)
	var bounds mesh.Bounds
	if f, ok := (&fields{L: L, table: m.table, name: "cannot fit the model"}).nested("bounds"); ok {
		bounds = readBounds(&f)
	}
	center, scale := bounds.Min.Add(bounds.Max).Mul(0.5), 1.0
	if diagonal := bounds.Max.Sub(bounds.Min).Len(); diagonal > 0 {
		scale = 2 * radius / diagonal
	}
	return math3d.NewWideMatrix(mgl64.Scale3D(scale, scale, scale).Mul4(mgl64.Translate3D(-center[0], -center[1], center[2])))
}

// snapshot returns the model as the script has it now, in bytes of its own.
func (m *modelArg) snapshot(r *partReader, action string) *mesh.Model {
	f := m.fields(action)
	if t, _ := treeOf(f); t != nil {
		return r.tree(f)
	}
	model, err := mesh.New(r.partsOf(f)...)
	if err != nil {
		f.fail(err)
	}
	model.LinearColors = r.isLinear
	return model
}

func (m *modelArg) template() (*template, lua.Value) {
	value, _ := m.backingValue.UserValue(1)
	t, ok := templateClass.Get(value)
	if !ok {
		r := m.reader()
		model := m.snapshot(r, "make an instance of")
		prepared := scene.NewModel(model, m.warner())
		t, value = templateClass.New(m.L)
		t.Model, t.keptBytes = prepared, r.keptBytes+motionBytes(model)
		t.update(m.L)
		m.L.SetUserValue(m.backingValue, 1, value)
	}
	return t, value
}

func (t *template) update(L *lua.State) { t.settle(L, t.keptBytes+t.Size()) }

func destroyModel(L *lua.State, args lua.Args) lua.Value {
	m := selfArg(L, args, "destroy")
	m.dropStatue()
	value, _ := m.backingValue.UserValue(1)
	if t, ok := templateClass.Get(value); ok {
		t.Release()
	}
	L.SetUserValue(m.backingValue, 1, lua.Nil)
	return L.Return()
}

func (m *modelArg) savable() *mesh.Model {
	r := m.reader()
	model := m.snapshot(r, "save")
	m.L.CheckMemory(3 * (r.keptBytes + motionBytes(model))) // the copy, what is converted, and the file
	return model
}

func encodeModel(L *lua.State, args lua.Args) lua.Value {
	m := selfArg(L, args, "glb")
	var file bytes.Buffer
	if err := m.savable().WriteGLB(&file); err != nil {
		m.fields("save").fail(err)
	}
	return buffer.Adopt(L, file.Bytes())
}

func saveModel(L *lua.State, args lua.Args) lua.Value {
	m, path := selfArg(L, args, "save"), args.String(2)
	if !strings.EqualFold(filepath.Ext(path), ".glb") {
		args.Errorf(2, "models are saved as GLB, so the name must end in .glb")
	}
	if hostKey.Get(L).NoFiles {
		args.Errorf(2, "cannot write %s: %w", path, fs.ErrPermission)
	}
	blame(args, 2, wholefile.Write(path, m.savable().WriteGLB))
	return L.Return()
}
