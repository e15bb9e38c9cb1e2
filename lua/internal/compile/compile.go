// Package compile turns Lua 5.4 source into bytecode. Start with [Source].
//
// Registers form a stack: the active variables, then the temporaries, with no gap
// and nothing dead in between. The tracer relies on that to tell what is alive.
package compile

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

// Source compiles a chunk to a vararg function whose one upvalue is _ENV. An
// error's text is the message of Lua 5.4.
func Source(source, chunkName string) (*bytecode.Proto, error) {
	return SourceMetered(source, chunkName, bytecode.Unmetered)
}

// SourceMetered is [Source] for text whose size a script controls.
func SourceMetered(source, chunkName string, meter bytecode.Meter) (proto *bytecode.Proto, err error) {
	tree, err := syntax.Parse(source, chunkName, meter)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	proto = (&chunk{source: source, name: chunkName}).compile(tree)
	proto.LastLine = 0
	return proto, nil
}

// chunk is what the functions of one source share.
type chunk struct {
	source, name string
	// chain is a stack of the operations that wait for their left operand.
	chain []syntax.Expr
}

// function is the state of one function's compilation.
type function struct {
	*chunk
	assembler
	proto     *bytecode.Proto
	constants map[bytecode.Constant]int
	labels    map[*syntax.Label]*target
	// active[n] lives in register n.
	active []activeVariable
	// free is the first register that holds neither a variable nor a temporary.
	free int
	// at is the place to blame when a limit is passed.
	at syntax.Position
}

type activeVariable struct {
	*syntax.Variable
	// local is its index in the Proto's Locals.
	local int
}

func (c *chunk) compile(tree *syntax.Function) *bytecode.Proto {
	f := &function{
		chunk: c,
		proto: &bytecode.Proto{
			Upvalues:  tree.Upvalues,
			Params:    len(tree.Params),
			IsVararg:  tree.IsVararg,
			FrameSize: 2,
			Source:    c.name,
			FirstLine: int(tree.FirstLine),
			LastLine:  int(tree.LastLine),
		},
		constants: map[bytecode.Constant]int{},
		labels:    map[*syntax.Label]*target{},
	}
	f.reserve(len(tree.Params))
	f.activate(tree.Params...)
	f.statements(&tree.Body)
	f.returnStatement(&syntax.Return{Line: tree.LastLine})
	f.deactivate(0)
	f.assemble(f.proto)
	f.proto.Constants = slices.Clone(f.proto.Constants) // drops the spare capacity
	return f.proto
}

func (f *function) fail(message string) {
	panic(syntax.ErrorAt(f.source, f.name, f.at, message))
}

// slot turns the index of a register or a near constant into an operand.
func slot(index int) uint16 { return uint16(index * bytecode.SlotSize) }

// ensure makes the frame reach count registers beyond those in use.
func (f *function) ensure(count int) {
	if f.free+count > bytecode.MaxRegisters {
		f.fail("function or expression needs too many registers")
	}
	f.proto.FrameSize = max(f.proto.FrameSize, f.free+count)
}

// reserve takes count registers and returns the first.
func (f *function) reserve(count int) int {
	f.ensure(count)
	f.free += count
	return f.free - count
}

func (f *function) constant(value bytecode.Constant) int {
	index, ok := f.constants[value]
	if !ok {
		index = len(f.proto.Constants)
		if index > math.MaxInt32/bytecode.SlotSize {
			f.fail("too many constants")
		}
		f.constants[value] = index
		f.proto.Constants = append(f.proto.Constants, value)
	}
	return index
}

// nearConstant returns e as a 16-bit operand, if it is a literal that suits and is in reach.
func (f *function) nearConstant(e syntax.Expr, suits func(bytecode.Constant) bool) (uint16, bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || !suits(literal.Value) {
		return 0, false
	}
	index := f.constant(literal.Value)
	return slot(index), index < bytecode.MaxNearConstants
}

func anyConstant(bytecode.Constant) bool { return true }

func isInteger(c bytecode.Constant) bool { return c.Kind == bytecode.IntConstant }

// activate gives names to the next registers.
func (f *function) activate(variables ...*syntax.Variable) {
	for _, variable := range variables {
		f.active = append(f.active, activeVariable{variable, len(f.proto.Locals)})
		f.proto.Locals = append(f.proto.Locals, bytecode.Local{Name: variable.Name, Start: len(f.code)})
	}
}

// deactivate ends the variables from a register up.
func (f *function) deactivate(register int) {
	for _, variable := range f.active[register:] {
		f.proto.Locals[variable.local].End = len(f.code)
	}
	f.active, f.free = f.active[:register], register
}

// needsClose reports whether any variable from a register up may be open.
func (f *function) needsClose(register int) bool {
	return slices.ContainsFunc(f.active[register:], func(v activeVariable) bool { return v.Captured || v.ToClose })
}

func (f *function) emitClose(line int32, register int) {
	f.emit(line, instruction{Op: bytecode.Close, A: slot(register)})
}

// leaveScope ends and closes the variables from a register up.
func (f *function) leaveScope(line int32, register int) {
	needsClose := f.needsClose(register)
	f.deactivate(register)
	if needsClose {
		f.emitClose(line, register)
	}
}
