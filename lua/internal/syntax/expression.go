package syntax

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// binaryRule says how tightly an operator holds the operand on each side.
type binaryRule struct {
	operator    Operator
	left, right uint8
}

const unaryPrecedence = 11

var binaryRules = [tokenString + 1]binaryRule{
	tokenOr:           {Or, 1, 1},
	tokenAnd:          {And, 2, 2},
	tokenEqual:        {Equal, 3, 3},
	tokenNotEqual:     {NotEqual, 3, 3},
	'<':               {Less, 3, 3},
	tokenLessEqual:    {LessEqual, 3, 3},
	'>':               {Greater, 3, 3},
	tokenGreaterEqual: {GreaterEqual, 3, 3},
	'|':               {BitOr, 4, 4},
	'~':               {BitXor, 5, 5},
	'&':               {BitAnd, 6, 6},
	tokenShiftLeft:    {ShiftLeft, 7, 7},
	tokenShiftRight:   {ShiftRight, 7, 7},
	tokenConcat:       {Concat, 8, 7},
	'+':               {Add, 9, 9},
	'-':               {Subtract, 9, 9},
	'*':               {Multiply, 10, 10},
	'/':               {Divide, 10, 10},
	tokenFloorDivide:  {FloorDivide, 10, 10},
	'%':               {Modulo, 10, 10},
	'^':               {Power, 12, 11},
}

func unaryOperator(k kind) (Operator, bool) {
	switch k {
	case '-':
		return Negate, true
	case '~':
		return BitNot, true
	case tokenNot:
		return Not, true
	case '#':
		return Length, true
	}
	return 0, false
}

func (p *parser) expressions() []Expr {
	list := []Expr{p.expression()}
	for p.accept(',') {
		list[len(list)-1].useAt(p.last)
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() Expr { return p.operation(0) }

// operation parses an expression whose binary operators hold tighter than precedence.
func (p *parser) operation(precedence uint8) Expr {
	p.descend()
	var e Expr
	if operator, ok := unaryOperator(p.token.kind); ok {
		line := p.line
		p.advance()
		e = p.unary(operator, p.operation(unaryPrecedence), line)
	} else {
		e = p.operand()
	}
	for rule := binaryRules[p.token.kind]; rule.left > precedence; rule = binaryRules[p.token.kind] {
		line := p.line
		p.advance()
		e.useAt(p.last)
		right := p.operation(rule.right)
		if rule.operator == And || rule.operator == Or {
			e = p.logical(rule.operator, e, right)
		} else {
			e = p.binary(rule.operator, e, right, line)
		}
	}
	p.depth--
	return e
}

func (p *parser) unary(operator Operator, operand Expr, line int32) Expr {
	if value, ok := foldUnary(operator, operand); ok {
		return p.literal(value)
	}
	if operator == Not {
		line = p.last.Line
	}
	return &Unary{Use{p.last}, operator, truncate(operand), line}
}

func (p *parser) binary(operator Operator, left, right Expr, line int32) Expr {
	if value, ok := foldBinary(operator, left, right); ok {
		return p.literal(value)
	}
	if operator.IsComparison() {
		line = p.last.Line
	}
	return &Binary{Use{p.last}, operator, left, right, line}
}

func (p *parser) logical(operator Operator, left, right Expr) Expr {
	truncate(right)
	switch left := left.(type) {
	case *Literal:
		if left.IsTrue() == (operator == And) {
			return right
		}
	case *Logical:
		if left.Operator == operator {
			left.Operands, left.at = append(left.Operands, right), p.last
			return left
		}
	}
	return &Logical{Use{p.last}, operator, []Expr{left, right}}
}

// truncate fixes e as one value, read by now.
func truncate(e Expr) Expr {
	switch e := e.(type) {
	case *Call:
		e.Truncated = true
	case *Vararg:
		e.Truncated = true
	case *Index:
		e.settled = true
	}
	return e
}

func (p *parser) literal(value bytecode.Constant) *Literal { return &Literal{Use{p.last}, value} }

func (p *parser) stringLiteral(text string) *Literal { return p.literal(stringConstant(text)) }

func (p *parser) operand() Expr {
	var value bytecode.Constant
	switch p.token.kind {
	case tokenNil:
	case tokenTrue, tokenFalse:
		value = BoolConstant(p.token.kind == tokenTrue)
	case tokenString:
		value = stringConstant(p.token.text)
	case tokenNumber:
		value = intConstant(p.token.number.Int)
		if p.token.number.IsFloat {
			value = floatConstant(p.token.number.Float)
		}
	case tokenDots:
		if !p.function.tree.IsVararg {
			p.fail("cannot use '...' outside a vararg function")
		}
		line := p.last.Line
		p.advance()
		return &Vararg{Use: Use{p.last}, Line: line}
	case '{':
		return p.table()
	case tokenFunction:
		p.advance()
		return p.functionBody(p.line, false)
	default:
		return p.suffixed()
	}
	p.advance()
	return p.literal(value)
}

func (p *parser) primary() Expr {
	if p.token.kind == tokenName {
		return p.variable(p.name())
	}
	line := p.line
	if !p.accept('(') {
		p.fail("unexpected symbol")
	}
	e := p.expression()
	p.expectClosing(')', '(', line)
	e.useAt(p.last)
	return truncate(e)
}

func (p *parser) suffixed() Expr {
	e := p.primary()
	for {
		switch p.token.kind {
		case '.':
			e = p.field(e)
		case '[':
			e = p.index(e, p.bracketedKey())
		case ':':
			p.advance()
			method := p.stringLiteral(p.name())
			e.useAt(p.last)
			e = p.call(e, method)
		case '(', '{', tokenString:
			e = p.call(e, nil)
		default:
			return e
		}
	}
}

func (p *parser) index(object, key Expr) *Index {
	return &Index{Use: Use{p.last}, Object: object, Key: key, Line: p.last.Line}
}

// field parses ".name" or ":name".
func (p *parser) field(object Expr) *Index {
	p.advance()
	return p.index(object, p.stringLiteral(p.name()))
}

func (p *parser) bracketedKey() Expr {
	p.advance()
	key := truncate(p.expression())
	p.expect(']')
	key.useAt(p.last)
	return key
}

func (p *parser) call(callee Expr, method *Literal) *Call {
	call := &Call{Callee: callee, Method: method, Line: p.line}
	switch {
	case p.token.kind == '{' || p.token.kind == tokenString:
		call.Args = []Expr{p.operand()}
	case !p.accept('('):
		p.fail("function arguments expected")
	case !p.accept(')'):
		call.Args = p.expressions()
		p.expectClosing(')', '(', call.Line)
		call.Args[len(call.Args)-1].useAt(p.last)
	}
	call.at = p.last
	return call
}

func (p *parser) table() *Table {
	table, line := &Table{Line: p.last.Line}, p.line
	p.advance()
	var item Expr // the field just read, if it is a list item
	for p.token.kind != '}' {
		if item != nil {
			item.useAt(p.last)
		}
		var field Field
		if p.token.kind == '[' {
			field.Key = p.bracketedKey()
		} else if p.token.kind == tokenName && p.lookAhead() == '=' {
			field.Key = p.stringLiteral(p.name())
		}
		if field.Key != nil {
			p.expect('=')
			field.Key.useAt(p.last)
			field.Value, item = p.expression(), nil
		} else {
			field.Value = p.expression()
			item = field.Value
		}
		table.Fields = append(table.Fields, field)
		if !p.accept(',') && !p.accept(';') {
			break
		}
	}
	p.expectClosing('}', '{', line)
	if item != nil {
		item.useAt(p.last)
	}
	table.at, table.EndLine = p.last, p.last.Line
	return table
}

func (p *parser) functionBody(line int32, isMethod bool) *Function {
	function := &Function{FirstLine: line}
	p.enterFunction(function)
	p.expect('(')
	if isMethod {
		p.declare("self")
	}
	for more := p.token.kind != ')'; more; more = !function.IsVararg && p.accept(',') {
		switch {
		case p.token.kind == tokenName:
			p.declare(p.name())
		case p.accept(tokenDots):
			function.IsVararg = true
		default:
			p.fail("<name> or '...' expected")
		}
	}
	function.Params = p.activate(len(p.function.locals))
	p.expect(')')
	p.statements(&function.Body)
	p.expectClosing(tokenEnd, tokenFunction, line)
	p.leaveFunction()
	return function
}
