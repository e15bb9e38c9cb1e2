package lua

import "cmp"

// A job works on copies of its caller's tables and upvalues, where a write would be lost.
// They have readOnlyBit, and every store that finds it ends here.

const lostWrite = "which is read-only in a job: the change would be lost (write to a buffer, or return the value)"

func (L *State) refuseStore(action string) {
	L.refuse("attempt to " + action + " " + cmp.Or(L.g.readOnlyWhat, "a copied table, "+lostWrite))
}

// SetReadOnly makes each later change of t an error, which calls it what. A state has one such name.
func (L *State) SetReadOnly(t *Table, what string) {
	t.state |= readOnlyBit
	L.g.readOnlyWhat = what
}

func (L *State) refuseUpvalue(c *closure, index int) {
	L.refuse("attempt to assign to upvalue '" + c.proto.Upvalues[index].Name + "', " + lostWrite)
}

// refuse raises an error at the script's line, also from inside a host function.
func (L *State) refuse(message string) {
	L = L.g.current
	if L.enter(); L.frame.closure == nil {
		L.Errorf("%s", message)
	}
	L.runtimeError("%s", message)
}
