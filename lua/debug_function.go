package lua

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// FunctionInfo is what debug.getinfo tells about a function.
type FunctionInfo struct {
	// What is "Lua", "main", or "C" for a host function.
	What, Source, ShortSource string
	FirstLine, LastLine       int
	Upvalues, Params          int
	IsVararg                  bool
}

// DescribeFunction tells about a function.
func DescribeFunction(fn Value) FunctionInfo {
	if !fn.is(kindClosure) {
		info := FunctionInfo{What: "C", Source: "=[C]", ShortSource: "[C]", FirstLine: -1, LastLine: -1, IsVararg: true}
		if fn.is(kindHost) {
			info.Upvalues = len(fn.host().captured)
		}
		return info
	}
	p := fn.closure().proto
	info := FunctionInfo{
		What: "Lua", Source: p.Source, ShortSource: bytecode.ChunkID(p.Source), FirstLine: p.FirstLine, LastLine: p.LastLine,
		Upvalues: len(p.Upvalues), Params: p.Params, IsVararg: p.IsVararg,
	}
	if p.FirstLine == 0 {
		info.What = "main"
	}
	return info
}

// CodeAddress is [Value.Address], but the same for all closures of one Lua function.
func CodeAddress(fn Value) uint64 {
	if fn.is(kindClosure) {
		fn.p = erase(fn.closure().proto)
	}
	return fn.Address()
}

// ActiveLines returns the lines on which a Lua function has code, in order.
func ActiveLines(fn Value) []int {
	var lines []int
	if fn.is(kindClosure) {
		for _, line := range fn.closure().proto.Lines {
			lines = append(lines, int(line))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// ParamName names a Lua function's parameter n, from 1, or returns "".
func ParamName(fn Value, n int) string {
	if !fn.is(kindClosure) || n < 1 || n > fn.closure().proto.Params {
		return ""
	}
	return fn.closure().proto.LocalName(0, n-1)
}

func findUpvalue(fn Value, n int) (name string, slot *Value, holder *header) {
	switch {
	case n < 1 || n > DescribeFunction(fn).Upvalues:
		return "", nil, nil
	case fn.is(kindHost):
		return "", &fn.host().captured[n-1], fn.header()
	}
	up := *fn.closure().upvalue(uint16(n - 1))
	if name = fn.closure().proto.Upvalues[n-1].Name; name == "" {
		name = "(no name)"
	}
	return name, up.value, &up.header
}

// Upvalue returns a function's upvalue n, from 1, if it has that many.
func Upvalue(fn Value, n int) (name string, value Value, ok bool) {
	name, slot, _ := findUpvalue(fn, n)
	if slot == nil {
		return "", Nil, false
	}
	return name, *slot, true
}

// SetUpvalue sets what [Upvalue] gets.
func (L *State) SetUpvalue(fn Value, n int, value Value) (name string, ok bool) {
	name, slot, holder := findUpvalue(fn, n)
	if slot == nil {
		return "", false
	}
	if holder.isReadOnly() {
		L.refuseUpvalue(fn.closure(), n-1)
	}
	if L.g.current.enter(); fn.is(kindClosure) {
		L.g.variableChanged(*fn.closure().upvalue(uint16(n - 1)))
		_, slot, _ = findUpvalue(fn, n) // the stack may have moved
	}
	*slot = value
	L.g.barrier(holder, value)
	return name, true
}

var upvalueIDs = NewLightClass[header]("light userdata", 0)

// UpvalueID returns a light userdata that is equal for closures that share the
// variable, or nil if there is no upvalue n.
func UpvalueID(fn Value, n int) Value {
	_, slot, holder := findUpvalue(fn, n)
	switch {
	case slot == nil:
		return Nil
	case fn.is(kindHost):
		return upvalueIDs.New(holder, uint64(n))
	}
	return upvalueIDs.New(holder, 0)
}

// JoinUpvalues makes upvalue n of fn the variable that is upvalue m of other. It
// reports false unless both are Lua functions that have them.
func (L *State) JoinUpvalues(fn Value, n int, other Value, m int) bool {
	if !fn.is(kindClosure) || !other.is(kindClosure) || UpvalueID(fn, n).IsNil() || UpvalueID(other, m).IsNil() {
		return false
	}
	if fn.header().isReadOnly() {
		L.refuseUpvalue(fn.closure(), n-1)
	}
	L.g.variablesJoined()
	up := *other.closure().upvalue(uint16(m - 1))
	*fn.closure().upvalue(uint16(n - 1)) = up
	if L.g.marking {
		L.g.markUpvalue(up)
	}
	return true
}
