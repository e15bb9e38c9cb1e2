package compile

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

// element is a table's element, with its table and key evaluated.
type element struct {
	get, set   bytecode.Op
	table, key uint16
}

// locate evaluates a table and a key. It copies those that are among the
// variables which a multiple assignment changes before it stores the element.
func (f *function) locate(table, key syntax.Expr, changing []syntax.Expr) element {
	upvalue, ok := table.(*syntax.Upvalue)
	if !ok || isAmong(table, changing) {
		return f.locateIn(f.stableOperand(table, changing), key, changing)
	}
	if name, ok := f.nearConstant(key, bytecode.Constant.IsShortString); ok {
		return element{bytecode.GetUpField, bytecode.SetUpField, uint16(upvalue.Index), name}
	}
	// Like a local, an upvalue is read after its key.
	located := f.locateIn(0, key, changing)
	located.table = slot(f.reserve(1))
	f.emit(key.UsedAt().Line, instruction{Op: bytecode.GetUpvalue, A: located.table, B: uint16(upvalue.Index)})
	return located
}

// locateIn is locate for a table that is in a register.
func (f *function) locateIn(table int, key syntax.Expr, changing []syntax.Expr) element {
	if name, ok := f.nearConstant(key, bytecode.Constant.IsShortString); ok {
		return element{bytecode.GetField, bytecode.SetField, slot(table), name}
	}
	if literal, ok := key.(*syntax.Literal); ok && isInteger(literal.Value) && literal.Value.Bits <= math.MaxUint16 {
		return element{bytecode.GetInt, bytecode.SetInt, slot(table), uint16(literal.Value.Bits)}
	}
	return element{bytecode.GetIndex, bytecode.SetIndex, slot(table), slot(f.stableOperand(key, changing))}
}

func (f *function) stableOperand(e syntax.Expr, changing []syntax.Expr) int {
	if isAmong(e, changing) {
		return f.push(e)
	}
	return f.operand(e)
}

// isAmong reports whether e is a variable that occurs in list.
func isAmong(e syntax.Expr, list []syntax.Expr) bool {
	return slices.ContainsFunc(list, func(other syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Local:
			local, ok := other.(*syntax.Local)
			return ok && local.Register == e.Register
		case *syntax.Upvalue:
			upvalue, ok := other.(*syntax.Upvalue)
			return ok && upvalue.Index == e.Index
		}
		return false
	})
}

func (f *function) load(line int32, result int, from element) {
	f.emit(line, instruction{Op: from.get, A: slot(result), B: from.table, C: from.key})
}

// store evaluates value into an element.
func (f *function) store(line int32, to element, value syntax.Expr) {
	i := instruction{Op: to.set, A: to.table, B: to.key}
	if to.set == bytecode.SetIndex {
		if constant, ok := f.nearConstant(value, anyConstant); ok {
			i.Op, i.C = bytecode.SetIndexK, constant
			f.emit(line, i)
			return
		}
	}
	i.C = slot(f.operand(value))
	f.emit(line, i)
}

// listBatch is how many list items wait in registers before they are stored. It
// is the reference's, which shows where an item and a keyed field collide.
const listBatch = 50

// table pushes a new table.
func (f *function) table(e *syntax.Table) {
	table := f.reserve(1)
	creation := len(f.code)
	f.emit(e.Line, instruction{Op: bytecode.NewTable, A: slot(table)})
	items, stored, keyed, expected := 0, 0, 0, 0
	storeItems := func(line int32, count int) {
		f.emitWide(line, instruction{Op: bytecode.SetList, A: slot(table), D: uint8(count)}, stored)
		stored, f.free = items, table+1
	}
	for i, field := range e.Fields {
		switch line := field.Value.UsedAt().Line; {
		case field.Key != nil:
			base := f.free
			f.store(line, f.locateIn(table, field.Key, nil), field.Value)
			f.free = base
			keyed++
		case i == len(e.Fields)-1 && syntax.IsMultiple(field.Value):
			f.pushMultiple(field.Value, all)
			storeItems(e.EndLine, 0)
			if _, isCall := field.Value.(*syntax.Call); isCall {
				expected = 1 // most calls give one result, which then fits without a second allocation
			}
		default:
			f.push(field.Value)
			if items++; items-stored == listBatch {
				storeItems(line, listBatch)
			}
		}
	}
	if items > stored {
		storeItems(e.EndLine, items-stored)
	}
	f.code[creation].B, f.code[creation].C = uint16(min(items+expected, math.MaxUint16)), uint16(min(keyed, math.MaxUint16))
}
