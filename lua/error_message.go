package lua

// The wording of errors about operands and arguments is that of C Lua, which scripts match on.

import "fmt"

func (L *State) argumentMessage(n int, message string) string {
	f, ok := L.Frame(0)
	if !ok {
		return fmt.Sprintf("bad argument #%d (%s)", n, message)
	}
	name, kind := f.Name()
	if kind == "method" {
		if n--; n == 0 {
			return fmt.Sprintf("calling '%s' on bad self (%s)", name, message)
		}
	}
	if name == "" {
		if name, ok = L.libraryName(f.Function()); !ok {
			name = "?"
		}
	}
	return fmt.Sprintf("bad argument #%d to '%s' (%s)", n, name, message)
}

// TypeName is the name that error messages give v's type: that of its class, or
// its metatable's __name.
func (v Value) TypeName() string {
	switch v.Type() {
	case TypeLightUserdata:
		return v.lightInfo().name
	case TypeTable, TypeUserdata:
		if name, ok := v.ownMetatable().field(eventName).AsString(); ok {
			return name
		}
	}
	return v.Type().String()
}

// typeError raises "attempt to … a … value", naming the variable if operand
// points at one.
func (L *State) typeError(operand *Value, action string) {
	L.runtimeError("attempt to %s a %s value%s", action, operand.TypeName(), L.describeOperand(operand))
}

func (L *State) callError(slot int) {
	operand := &L.stack[slot]
	if L.frame.closure == nil && L.frame.flags&(flagHook|flagFinalizer) == 0 {
		L.typeError(operand, "call")
	}
	name, kind := L.frame.calleeName()
	L.runtimeError("attempt to call a %s value%s", operand.TypeName(), variableNote(kind, name))
}

func (L *State) orderError(a, b Value) {
	first, second := a.TypeName(), b.TypeName()
	if first == second {
		L.runtimeError("attempt to compare two %s values", first)
	}
	L.runtimeError("attempt to compare %s with %s", first, second)
}

func (L *State) describeOperand(operand *Value) string {
	f := L.frame
	if f.closure == nil || L.frameless != 0 {
		return ""
	}
	p := f.closure.proto
	for i := range p.Upvalues {
		if (*f.closure.upvalue(uint16(i))).value == operand {
			return variableNote("upvalue", p.UpvalueName(i))
		}
	}
	if offset := operand.location() - f.base.location(); offset < p.frameBytes {
		return variableNote(p.DescribeRegister(p.index(f.pc), int(offset/slotSize)))
	}
	return ""
}

func variableNote(kind, name string) string {
	if kind == "" {
		return ""
	}
	return " (" + kind + " '" + name + "')"
}
