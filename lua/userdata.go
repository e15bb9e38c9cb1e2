package lua

// userdata is the Lua side of a Go object.
type userdata struct {
	header
	wrapped   bool // made by Wrap, for an object that lies elsewhere
	linked    bool // listed in the object cache
	condemned bool // found unreachable; its finalizer is due or done
	finalized bool
	class     *class
	meta      *Table
	data      *byte // a *T of the class
	values    *Value
}

const userdataSize = 40

func (L *State) initUserdata(u *userdata, c *class, data *byte) {
	u.class, u.meta, u.data = c, c.metatable(L), data
	L.g.charge(c.size + c.userValues*slotSize)
	if c.userValues > 0 && u.values == nil {
		u.values = &make([]Value, c.userValues)[0]
	}
	if c.finalize != nil {
		L.g.watch(u.value())
	}
}

// finalize runs the class's finalizer, at most once.
func (u *userdata) finalize(L *State) {
	if u.finalized || u.class.living != nil {
		return
	}
	u.finalized = true
	c := u.class
	if u.linked {
		L.g.objects.unlink(u)
	}
	if u.wrapped {
		u.class = c.collected
	}
	if c.finalize != nil {
		c.finalize(L, u)
	}
}

// UserValue returns a userdata's user value n, from 1, if it has that many.
func (v Value) UserValue(n int) (Value, bool) {
	if !v.is(kindUserdata) || n < 1 || n > v.userdata().class.userValues {
		return Nil, false
	}
	return v.userdata().userValues()[n-1], true
}

// SetUserValue sets a userdata's user value n, and reports whether it has that many.
// Scripts can change it too, through the debug library.
func (L *State) SetUserValue(obj Value, n int, value Value) bool {
	if _, ok := obj.UserValue(n); !ok {
		return false
	}
	obj.userdata().userValues()[n-1] = value
	L.g.barrier(obj.header(), value)
	return true
}

// Destroy marks a userdata as dead. Each later use is an error that says what it
// was and at which line it was destroyed, valid() is false, and its class's
// Finalize will not run. Destroying it again, or anything else, does nothing.
func (L *State) Destroy(obj Value) {
	if !obj.is(kindUserdata) || obj.userdata().class.living != nil {
		return
	}
	u := obj.userdata()
	c := u.class
	if u.linked {
		L.g.objects.unlink(u)
	}
	if L.g.finalizing {
		u.class = c.collected
		return
	}
	what, where := c.Name, "by the host"
	if c.describe != nil {
		what = c.describe(u.data)
	}
	if position := L.ScriptPosition(); position != "" {
		where = "at " + position
	}
	u.class = c.tombstone(what + " was destroyed " + where)
	// It is the userdata's own, and so counts with it. Destroying must not fail for it.
	bytes := sizeOf[class]() + len(u.class.epitaph)
	u.class.size += bytes
	L.g.debt += bytes
}

// Destroyed reports whether v is a destroyed userdata, and gives the message for its use.
func (v Value) Destroyed() (epitaph string, destroyed bool) {
	if !v.is(kindUserdata) {
		return "", false
	}
	c := v.userdata().class
	return c.epitaph, c.living != nil
}
