package lua

// Each state has libraries of its own, whose host functions may keep Go data that is not for
// other goroutines. So those cross only by name, and the receiver takes its own of that name.

import "slices"

// valueName is a module and, unless it means the module's table, a field.
type valueName struct{ module, field string }

type names struct {
	byAddress map[*byte]*namedValue
	byName    map[valueName]*namedValue
	tables    addressFilter
}

// addressFilter spares most of the tables in a large parcel a lookup.
type addressFilter [256]bool

func (f *addressFilter) at(v Value) *bool { return &f[uint8(mix(uint64(v.address()), 0))] }

type namedValue struct {
	name valueName
	ref  *Ref
	// fields are those that a module had when it was named. Once a script has changed them,
	// the receiver's module is no longer its like.
	fields []node
}

var namesKey = NewKey[names]()

// NameValue lets a table or a function into parcels, where it stands for the value to which the
// receiving state has given the same name. That state requires the module first if need be.
// The value stays alive with the state.
func (L *State) NameValue(module, field string, v Value) { L.name(valueName{module, field}, v) }

func (L *State) name(name valueName, v Value) *namedValue {
	all := namesKey.Get(L)
	if all.byName == nil {
		all.byAddress, all.byName = map[*byte]*namedValue{}, map[valueName]*namedValue{}
	}
	if old := all.byName[name]; old != nil { // the module was loaded again
		delete(all.byAddress, old.ref.Value().p)
		old.ref.Release()
	}
	named := &namedValue{name: name, ref: L.NewRef(v)}
	all.byName[name], all.byAddress[v.p] = named, named
	if v.is(kindTable) {
		*all.tables.at(v) = true
	}
	return named
}

// NameModule is [State.NameValue] for a module and each of its functions. If a script adds to
// the module, as with math.clamp, its table is copied like any other. So are the globals, always.
func (L *State) NameModule(name string, module *Table) {
	for key, value := range module.All() {
		if key.IsString() && value.IsFunction() {
			L.NameValue(name, key.text(), value)
		}
	}
	if module != L.g.globals {
		L.name(valueName{module: name}, module.Value()).fields = slices.Clone(module.allNodes())
	}
}

// nameOf returns the name under which v travels, if any.
func (all *names) nameOf(v Value) (valueName, bool) {
	if v.n == kindTable && !*all.tables.at(v) {
		return valueName{}, false
	}
	named := all.byAddress[v.p]
	if named == nil {
		return valueName{}, false
	}
	if named.fields == nil {
		return named.name, true
	}
	t := v.table()
	return named.name, t.meta == nil && t.arraySize == 0 && slices.EqualFunc(named.fields, t.allNodes(), func(a, b node) bool {
		return a.key.n == b.key.n && a.value.identical(&b.value)
	})
}

func (all *names) isChangedModule(v Value) bool {
	if !v.is(kindTable) {
		return false
	}
	name, travels := all.nameOf(v)
	return !travels && name.module != ""
}

// valueNamed may run Lua code.
func (L *State) valueNamed(name valueName) Value {
	all := namesKey.Get(L)
	if all.byName[name] == nil {
		if require := all.byName[valueName{"_G", "require"}]; require != nil {
			L.Invoke(require.ref.Value(), String(name.module))
		}
	}
	if all.byName[name] == nil {
		L.Errorf("the module '%s' is missing on the other side of the job", name.module)
	}
	return all.byName[name].ref.Value()
}
