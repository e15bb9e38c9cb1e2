package lua

// Module describes a Lua module. One description serves registration, editor
// annotations and the reference.
type Module struct {
	Name, Doc string
	Funcs     []Func
	// Classes lists the userdata types that the module hands out.
	Classes []*ClassDoc
	// Init, if set, finishes the module's table in each state.
	Init func(L *State, module *Table)
}

// Func is a named host function and its documentation.
type Func struct {
	Name            string
	Fn              Function
	Doc             string
	Params, Results []Param
	// Overloads are further forms of the call.
	Overloads []Signature
}

// Signature is one form of a call.
type Signature struct {
	Doc             string
	Params, Results []Param
}

// Param is a parameter, a result or a field. Type is written as for the Lua
// language server, so an optional one ends in "?".
type Param struct{ Name, Type, Doc string }

// Open builds the module's table.
func (m *Module) Open(L *State) *Table {
	module := L.NewTable(0, len(m.Funcs))
	L.SetFuncs(module, m.Funcs)
	if m.Init != nil {
		ref := L.NewRef(module.Value())
		defer ref.Release()
		m.Init(L, module)
	}
	return module
}

// Preload lets scripts require the modules.
func (L *State) Preload(modules ...*Module) {
	for _, m := range modules {
		L.Preloaded().SetString(L, m.Name, NewFunction(func(L *State, _ Args) Value { return m.Open(L).Value() }))
	}
}

// SetFuncs stores functions in a table under their names.
func (L *State) SetFuncs(t *Table, funcs []Func) {
	for i := range funcs {
		t.SetString(L, funcs[i].Name, NewFunction(funcs[i].Fn))
	}
}
