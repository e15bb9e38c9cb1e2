package mesh

import (
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/lua"
)

// Get returns a copy of v, as the script has it now, if v is a model. It raises an error if the
// script has spoilt it, so call it from a host function or under [lua.State.Protect].
func Get(L *lua.State, v lua.Value) (*mesh.Model, bool) {
	m, ok := toModel(L, v)
	if !ok {
		return nil, false
	}
	r := m.reader()
	model := m.snapshot(r, "read")
	if t, _ := treeOf(m.fields("read")); t != nil {
		shown, err := mesh.New(r.partsOf(m.fields("read"))...)
		L.Check(err)
		for i := range min(len(shown.Parts), len(t.Parts)) {
			shown.Parts[i].Node = t.Parts[i].Node
		}
		model.Parts, model.Bounds = shown.Parts, shown.Bounds
		model.Triangles, model.Lines, model.Points = shown.Triangles, shown.Lines, shown.Points
	}
	return model, true
}

// New returns a model as scripts have it, with a copy of its bytes, so that Go can go on using it.
// Its nodes and clips must not change afterwards. Call it as [Get].
func New(L *lua.State, model *mesh.Model) lua.Value {
	open(L, nil)
	b := newModelBuilder(L)
	b.copies = true
	return b.build(model, "(host's mesh)", false)
}

// Models cross lua.Bind as copies.
func init() {
	lua.Declare("Model", func(L *lua.State, model *mesh.Model) lua.Value {
		if model == nil {
			return lua.Nil
		}
		return New(L, model)
	}, func(L *lua.State, v lua.Value) (*mesh.Model, error) {
		if model, ok := Get(L, v); ok {
			return model, nil
		}
		return nil, lua.Mismatch("Model", v)
	})
}
