package lua

// Nearly every function has the globals as an upvalue, and they hold much that cannot travel. So
// only those that the function's code names are packed, unless it uses their table as a value.
// The copy keeps the layout of the original, so each global has the same node in every job.
// A module that a script has changed, and that so cannot go by name, is treated in the same way.

import "github.com/luagfx/luagfx/lua/internal/bytecode"

type upvalueOf struct {
	proto *bytecode.Proto
	index int
}

// globalsUse is what a function, with those inside it, does with one upvalue.
type globalsUse struct {
	fields []Value
	whole  bool
}

// maxKeptProtos bounds what is remembered of functions, which load can make without end.
const maxKeptProtos = 1024

// isGlobals reports whether v is the global table, or the copy of another state's.
func (g *global) isGlobals(v Value) bool {
	return v.is(kindTable) && (v.table() == g.globals || v.table() == g.guestGlobals)
}

func (k *packer) useOf(proto *bytecode.Proto, index int) *globalsUse {
	use := k.globalsOf[upvalueOf{proto, index}]
	if use == nil {
		if k.globalsOf == nil || len(k.globalsOf) == maxKeptProtos {
			k.globalsOf = map[upvalueOf]*globalsUse{}
		}
		use = new(globalsUse)
		use.add(proto, uint16(index), map[string]bool{})
		k.globalsOf[upvalueOf{proto, index}] = use
	}
	return use
}

func (u *globalsUse) add(proto *bytecode.Proto, index uint16, listed map[string]bool) {
	for _, i := range proto.Code {
		switch {
		case i.Op == bytecode.GetUpvalue && i.B == index:
			u.whole = true
		case i.Op == bytecode.GetUpField && i.B == index:
			if name := proto.Constants[i.C/slotSize].String; !listed[name] {
				listed[name], u.fields = true, append(u.fields, String(name))
			}
		}
	}
	for _, child := range proto.Protos {
		for i, up := range child.Upvalues {
			if !up.InRegister && uint16(up.Index) == index {
				u.add(child, uint16(i), listed)
			}
		}
	}
}

// packGlobals packs the globals that one function uses.
func (t *Trip) packGlobals(globals *Table, use *globalsUse) Value {
	p := t.parcel
	index, seen := t.indexOf(globals.Value())
	if use.whole || seen && p.objects[index].form != formSomeGlobals {
		return t.pack(globals.Value())
	}
	if !seen {
		index = t.add(globals.Value())
		t.Hold(globals.size())
		p.objects[index].form, p.objects[index].refers = formSomeGlobals, true
		nodes := t.copyNodes(index)
		for i := range nodes {
			nodes[i].remove()
		}
	}
	at, key := t.at, t.key
	for _, name := range use.fields {
		if n := globals.findField(name); n != nil && p.objects[index].form == formSomeGlobals {
			place := p.objects[index].firstNode + int(globals.indexOf(n))
			t.at, t.key = index, name
			if p.nodes[place].value.IsNil() {
				packed := t.pack(n.value)
				p.nodes[place].value = packed
			}
		}
	}
	t.at, t.key = at, key
	return reference(index)
}

// packAllGlobals makes an ordinary table of globals of which only some were packed.
func (t *Trip) packAllGlobals(index int) {
	t.parcel.objects[index].form = formTable
	if index < t.walked {
		t.again = append(t.again, index)
	}
}
