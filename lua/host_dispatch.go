package lua

import (
	"cmp"
	"strings"
)

// dispatch takes the VM from a method's name to the method. It never changes and
// belongs to no state. Names are interned, so an address identifies one.
type dispatch struct {
	// methods is empty for a destroyed object, so finding one here needs no further check.
	methods Table
	// namecall and indexer are the class's own __namecall and __index functions. While
	// a metatable still holds one, the VM looks in methods without calling it.
	namecall, indexer *byte
}

// methodFunction is a Method's Fn, with the type of self erased.
type methodFunction func(L *State, self *byte, args Args) Value

// defineDispatch makes the functions that all states share.
func (c *class) defineDispatch(direct map[string]methodFunction) {
	c.methods = Table{}
	c.methods.useNodes(make([]node, nodesFor(len(c.Methods))))
	c.entries = []node{{eventName, String(c.Name)}}
	for _, m := range c.Methods {
		fn := &hostFunction{call: m.Fn, class: c, method: direct[m.Name], finalizes: m.Name == "__gc" && c.finalize != nil}
		if c.open || strings.HasPrefix(m.Name, "__") {
			c.entries = append(c.entries, node{Intern(m.Name), fn.value()})
		} else {
			if fn.method == nil {
				fn.method = func(L *State, _ *byte, args Args) Value { return m.Fn(L, args) }
			}
			c.methods.place(Intern(m.Name), fn.value())
		}
	}
	namecall, indexer := NewFunction(c.callByName), NewFunction(c.member)
	c.namecall, c.indexer = namecall.p, indexer.p
	if !c.open {
		c.entries = append(c.entries, node{eventNamecall, namecall}, node{eventIndex, indexer})
	}
}

func (c *class) metatable(L *State) *Table {
	if metas := L.g.classMetas; c.id < len(metas) && metas[c.id] != nil {
		return metas[c.id]
	}
	meta := L.NewTable(0, len(c.entries)+1)
	if c.open {
		meta.Set(L, eventIndex, meta.Value())
	}
	for _, entry := range c.entries {
		meta.Set(L, entry.key, entry.value)
	}
	L.g.classMetas = extend(L.g.classMetas, c.id+1)
	L.g.classMetas[c.id] = meta
	return meta
}

// methodTable returns the userdata's methods, even if it has been destroyed.
func (u *userdata) methodTable() *Table { return &cmp.Or(u.class.living, u.class).methods }

// member is a class's __index: a method, or else what its Index gives.
func (c *class) member(L *State, args Args) Value {
	method := c.methods.Get(args.Get(2))
	if method.IsNil() && c.index != nil {
		return c.index(L, args)
	}
	return method
}

// callByName is a class's __namecall, for a name that is no method and for scripts
// that call it from a handler of their own.
func (c *class) callByName(L *State, args Args) Value {
	c.checkIdentity(args)
	last := max(2, len(args))
	name := args.String(last)
	method := c.member(L, Args{args[0], String(name)})
	if method.IsNil() {
		L.Errorf("%s has no method '%s'", c.Name, name)
	}
	return L.ReturnCall(nil, method, args[:last-1]...)
}
