package lua

// The names of metamethods, interned.
var (
	eventIndex    = Intern("__index")
	eventNewIndex = Intern("__newindex")
	eventNamecall = Intern("__namecall")
	eventCall     = Intern("__call")
	eventLen      = Intern("__len")
	eventConcat   = Intern("__concat")
	eventEq       = Intern("__eq")
	eventLt       = Intern("__lt")
	eventLe       = Intern("__le")
	eventClose    = Intern("__close")
	eventGC       = Intern("__gc")
	eventMode     = Intern("__mode")
	eventName     = Intern("__name")
	eventToString = Intern("__tostring")
)

// ownMetatable returns the metatable of a table or a userdata.
func (v Value) ownMetatable() *Table {
	if v.n == kindTable {
		return v.table().meta
	}
	return v.userdata().meta
}

// Metatable returns any value's metatable, or nil. It ignores __metatable. A view has none to show.
func (L *State) Metatable(v Value) *Table {
	if v.is(kindUserdata) {
		if v.userdata().class.sealed {
			return nil
		}
		L.g.expose(v.userdata().class)
	}
	return L.metatable(v)
}

func (L *State) metatable(v Value) *Table {
	if v.is(kindTable) || v.is(kindUserdata) {
		return v.ownMetatable()
	}
	return L.g.typeMetas[v.Type()]
}

// SetMetatable sets the metatable of a table or a userdata, or else of all values
// of v's type. meta may be nil. It raises an error for a view.
func (L *State) SetMetatable(v Value, meta *Table) {
	g := L.g
	switch {
	case v.is(kindTable):
		if v.table().isReadOnly() {
			L.refuseStore("set the metatable of")
		}
		v.table().meta = meta
	case v.is(kindUserdata):
		if class := v.userdata().class; class.sealed {
			L.Errorf("cannot change the metatable of a %s", class.Name)
		}
		g.expose(v.userdata().class)
		v.userdata().meta = meta
	default:
		g.typeMetas[v.Type()] = meta
		return
	}
	if meta != nil {
		g.barrier(v.header(), meta.Value())
		if !meta.field(eventGC).IsNil() {
			g.watch(v)
		}
	}
}

// Metafield returns a field of v's metatable, or nil. name is best from [Intern].
func (L *State) Metafield(v, name Value) Value {
	if meta := L.metatable(v); meta != nil {
		return meta.Get(name)
	}
	return Nil
}

func (L *State) metamethod(v, event Value) Value {
	if !v.is(kindTable) {
		return L.metatable(v).field(event)
	}
	meta := v.table().meta
	if meta == nil {
		return Nil
	}
	if n := meta.node(uint32(event.n)); n.key.identical(&event) {
		return n.value
	}
	return meta.field(event)
}

// binaryMetamethod looks in the first operand, then the second.
func (L *State) binaryMetamethod(a, b, event Value) Value {
	if handler := L.metamethod(a, event); !handler.IsNil() {
		return handler
	}
	return L.metamethod(b, event)
}
