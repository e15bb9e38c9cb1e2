package syntax

import (
	"fmt"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

const (
	maxLocals = 200
	envName   = "_ENV"
)

// binding is what a name means while it is in scope.
type binding struct {
	Variable
	// owner is nil for a chunk's _ENV.
	owner    *functionScope
	shadowed *binding
	register int
	readOnly bool
	// constant is the value of a compile-time constant, which has no register.
	constant *Literal
	// gotosBefore counts the function's gotos that came before it was in scope.
	gotosBefore int
}

// functionScope is the function being parsed.
type functionScope struct {
	tree   *Function
	parent *functionScope
	block  *blockScope
	// locals[:active] are in scope; the rest are declared, and wait for their values.
	locals            []*binding
	active, registers int
	upvalues          map[*binding]int
	jumps
}

type blockScope struct {
	parent *blockScope
	// active, registers and gotos are the function's counts at the block's start.
	active, registers, gotos int
	labels                   []string
	// exit is that of the innermost loop, or nil.
	exit *Label
}

func (p *parser) enterFunction(tree *Function) {
	p.function = &functionScope{tree: tree, parent: p.function, upvalues: map[*binding]int{}}
	p.enterBlock()
}

func (p *parser) leaveFunction() {
	p.leaveBlock()
	p.checkGotosResolved()
	p.function.tree.at = p.last
	p.function.tree.LastLine = p.last.Line
	p.function = p.function.parent
}

func (p *parser) enterBlock() {
	f := p.function
	block := &blockScope{parent: f.block, active: f.active, registers: f.registers, gotos: f.gotos}
	if f.block != nil {
		block.exit = f.block.exit
	}
	f.block = block
}

func (p *parser) leaveBlock() {
	f, block := p.function, p.function.block
	for i := f.active - 1; i >= block.active; i-- {
		p.visible[f.locals[i].Name] = f.locals[i].shadowed
	}
	for _, name := range block.labels {
		delete(f.labels, name)
	}
	f.locals, f.active, f.registers = f.locals[:block.active], block.active, block.registers
	f.block = block.parent
}

func (p *parser) checkLimit(f *functionScope, count, limit int, what string) {
	if count <= limit {
		return
	}
	where := "main function"
	if f.parent != nil {
		where = fmt.Sprintf("function at line %d", f.tree.FirstLine)
	}
	p.fail("too many %s (limit is %d) in %s", what, limit, where)
}

// declare adds a local, which stays out of scope until activated.
func (p *parser) declare(name string) *binding {
	f := p.function
	p.checkLimit(f, len(f.locals)+1, maxLocals, "local variables")
	local := &binding{Variable: Variable{Name: name}, owner: f}
	f.locals = append(f.locals, local)
	return local
}

// activate brings the next declared locals into scope, and returns those that have registers.
func (p *parser) activate(count int) []*Variable {
	f := p.function
	variables := make([]*Variable, 0, count)
	for _, local := range f.locals[f.active:][:count] {
		local.shadowed, local.gotosBefore = p.visible[local.Name], f.gotos
		p.visible[local.Name] = local
		if local.constant == nil {
			local.register = f.registers
			f.registers++
			variables = append(variables, &local.Variable)
		}
	}
	f.active += count
	return variables
}

// variable resolves a name that has just been read.
func (p *parser) variable(name string) Expr {
	switch local := p.visible[name]; {
	case local == nil:
		return p.index(p.variable(envName), p.stringLiteral(name))
	case local.constant != nil:
		return p.literal(local.constant.Value)
	case local.owner == p.function:
		return &Local{Use{p.last}, local.register}
	default:
		return &Upvalue{Use{p.last}, p.capture(p.function, local)}
	}
}

// capture makes local an upvalue of f, and of each function between the two.
func (p *parser) capture(f *functionScope, local *binding) int {
	if index, ok := f.upvalues[local]; ok {
		return index
	}
	upvalue := bytecode.Upvalue{Name: local.Name, InRegister: local.owner == f.parent}
	if upvalue.InRegister {
		local.Captured = true
		upvalue.Index = uint8(local.register)
	} else {
		upvalue.Index = uint8(p.capture(f.parent, local))
	}
	index := len(f.tree.Upvalues)
	p.checkLimit(f, index+1, bytecode.MaxUpvalues, "upvalues")
	f.tree.Upvalues = append(f.tree.Upvalues, upvalue)
	f.upvalues[local] = index
	return index
}

func (p *parser) checkWritable(name string) {
	if local := p.visible[name]; local != nil && local.readOnly {
		p.reject("attempt to assign to const variable '%s'", name)
	}
}
