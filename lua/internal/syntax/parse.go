package syntax

import (
	"fmt"
	"math"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

const (
	// bytesPerToken estimates the tree, and the code that is then made from it.
	bytesPerToken    = 128
	tokensPerReading = 1024
)

// Parse parses a chunk. Any error is an [*Error], or the meter's.
func Parse(source, chunkName string, meter bytecode.Meter) (chunk *Function, err error) {
	defer Catch(&err)
	p := &parser{lexer: newLexer(source, chunkName), meter: meter, visible: map[string]*binding{}}
	if len(source) >= math.MaxInt32 {
		p.reject("chunk is too long")
	}
	p.scan(&p.token)
	p.last.Line = 1

	main := &Function{IsVararg: true, Upvalues: []bytecode.Upvalue{{Name: envName, InRegister: true}}}
	p.enterFunction(main)
	env := &binding{Variable: Variable{Name: envName}}
	p.visible[envName] = env
	p.function.upvalues[env] = 0

	p.statements(&main.Body)
	p.require(tokenEOF)
	p.leaveFunction()
	return main, nil
}

type parser struct {
	lexer
	// token is the first that has not been consumed, and last the position before it.
	token token
	last  Position
	// ahead is the token after that, if hasAhead.
	ahead    token
	hasAhead bool

	meter    bytecode.Meter
	depth    int
	function *functionScope
	// visible gives the innermost declaration of each name.
	visible map[string]*binding
}

func (p *parser) advance() {
	p.last = Position{Line: p.line, tokensBefore: p.last.tokensBefore + 1}
	if tokens := int(p.last.tokensBefore); tokens%tokensPerReading == 0 {
		if err := p.meter(p.offset + tokens*bytesPerToken); err != nil {
			panic(refusal{err})
		}
	}
	if p.hasAhead {
		p.token, p.hasAhead = p.ahead, false
		return
	}
	p.scan(&p.token)
}

func (p *parser) lookAhead() kind {
	p.scan(&p.ahead)
	p.hasAhead = true
	return p.ahead.kind
}

// fail stops with an error that shows the current token.
func (p *parser) fail(format string, args ...any) {
	panic(p.newError(fmt.Sprintf(format, args...), p.token.near()))
}

// reject stops with an error that is about no token.
func (p *parser) reject(format string, args ...any) {
	panic(p.newError(fmt.Sprintf(format, args...), ""))
}

func (p *parser) accept(k kind) bool {
	if p.token.kind != k {
		return false
	}
	p.advance()
	return true
}

func (p *parser) require(k kind) {
	if p.token.kind != k {
		p.fail("%v expected", k)
	}
}

func (p *parser) expect(k kind) {
	p.require(k)
	p.advance()
}

func (p *parser) expectClosing(closing, opening kind, openingLine int32) {
	if p.token.kind != closing && openingLine != p.line {
		p.fail("%v expected (to close %v at line %d)", closing, opening, openingLine)
	}
	p.expect(closing)
}

func (p *parser) name() string {
	name := p.token.text
	p.expect(tokenName)
	return name
}

func (p *parser) descend() {
	if p.depth++; p.depth >= bytecode.MaxDepth {
		p.reject("C stack overflow (source is nested more than %d levels deep)", bytecode.MaxDepth)
	}
}
