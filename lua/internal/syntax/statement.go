package syntax

const hiddenName = "(for state)"

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case tokenElse, tokenElseif, tokenEnd, tokenUntil, tokenEOF:
		return true
	}
	return false
}

// statements parses the rest of a block whose scope is open.
func (p *parser) statements(block *Block) {
	for returned := false; !returned && !p.atBlockEnd(); {
		returned = p.token.kind == tokenReturn
		p.statement(block)
	}
	block.EndLine = p.last.Line
}

func (p *parser) block(block *Block) {
	p.enterBlock()
	p.statements(block)
	p.leaveBlock()
}

// statement parses one statement and adds it to block.
func (p *parser) statement(block *Block) {
	p.descend()
	var statement Statement
	switch line := p.line; p.token.kind {
	case ';':
		p.advance()
	case tokenDoubleColon:
		p.labelStatement(block)
	case tokenDo:
		p.advance()
		inner := new(Block)
		p.block(inner)
		p.expectClosing(tokenEnd, tokenDo, line)
		statement = inner
	case tokenIf:
		statement = p.ifStatement(line)
	case tokenWhile:
		statement = p.whileStatement(line)
	case tokenRepeat:
		statement = p.repeatStatement(line)
	case tokenFor:
		statement = p.forStatement(line)
	case tokenFunction:
		statement = p.functionStatement(line)
	case tokenLocal:
		statement = p.localStatement()
	case tokenReturn:
		statement = p.returnStatement()
	case tokenBreak:
		statement = p.breakStatement()
	case tokenGoto:
		statement = p.gotoStatement()
	default:
		statement = p.callOrAssignment()
	}
	if statement != nil {
		block.Statements = append(block.Statements, statement)
	}
	p.depth--
}

func (p *parser) ifStatement(line int32) *If {
	s := new(If)
	for len(s.Clauses) == 0 || p.token.kind == tokenElseif {
		p.advance()
		clause := Clause{Condition: p.expression()}
		p.expect(tokenThen)
		clause.Condition.useAt(p.last)
		p.block(&clause.Body)
		s.Clauses = append(s.Clauses, clause)
	}
	if p.accept(tokenElse) {
		s.Else = new(Block)
		p.block(s.Else)
	}
	p.expectClosing(tokenEnd, tokenIf, line)
	return s
}

// enterLoop opens a scope that breaks leave, and returns where they go.
func (p *parser) enterLoop() *Label {
	p.enterBlock()
	p.function.block.exit = &Label{Registers: p.function.registers}
	return p.function.block.exit
}

func (p *parser) leaveLoop() {
	p.function.block.exit.Line = p.last.Line
	p.leaveBlock()
}

func (p *parser) whileStatement(line int32) *While {
	p.advance()
	s := &While{Condition: p.expression()}
	p.expect(tokenDo)
	s.Exit = p.enterLoop()
	p.block(&s.Body)
	p.expectClosing(tokenEnd, tokenWhile, line)
	p.leaveLoop()
	return s
}

func (p *parser) repeatStatement(line int32) *Repeat {
	p.advance()
	s := &Repeat{Exit: p.enterLoop()}
	p.statements(&s.Body)
	p.expectClosing(tokenUntil, tokenRepeat, line)
	s.Condition = p.expression()
	p.leaveLoop()
	return s
}

func (p *parser) forStatement(line int32) *For {
	p.advance()
	s := &For{Exit: p.enterLoop(), Line: line}
	first := p.name()
	var variables int
	switch p.token.kind {
	case '=':
		variables = p.numericHeader(s, first)
	case ',', tokenIn:
		variables = p.genericHeader(s, first)
	default:
		p.fail("'=' or 'in' expected")
	}
	p.expect(tokenDo)
	s.DoLine = p.last.Line
	s.Variables = p.activate(variables)
	p.block(&s.Body)
	p.expectClosing(tokenEnd, tokenFor, line)
	p.leaveLoop()
	return s
}

func (p *parser) declareHidden(count int) {
	for range count {
		p.declare(hiddenName)
	}
}

func (p *parser) numericHeader(s *For, name string) (variables int) {
	const hidden = 3
	p.declareHidden(hidden)
	p.declare(name)
	p.advance()
	start := p.expression()
	p.expect(',')
	limit := p.expression()
	var step Expr = p.literal(intConstant(1))
	if p.accept(',') {
		step = p.expression()
	}
	s.IsNumeric, s.Values, s.Hidden = true, []Expr{start, limit, truncate(step)}, p.activate(hidden)
	return 1
}

func (p *parser) genericHeader(s *For, first string) (variables int) {
	const hidden = 4
	p.declareHidden(hidden)
	p.declare(first)
	for variables = 1; p.accept(','); variables++ {
		p.declare(p.name())
	}
	p.expect(tokenIn)
	s.Line = p.line
	s.Values = p.expressions()
	s.Hidden = p.activate(hidden)
	s.Hidden[hidden-1].ToClose = true
	return variables
}

func (p *parser) functionStatement(line int32) *Assign {
	p.advance()
	name := p.name()
	target, isField, isMethod := p.variable(name), false, false
	for !isMethod && (p.token.kind == '.' || p.token.kind == ':') {
		isField, isMethod = true, p.token.kind == ':'
		target = p.field(target)
	}
	function := p.functionBody(line, isMethod)
	if !isField {
		p.checkWritable(name)
	}
	return &Assign{Targets: []Expr{target}, Values: []Expr{function}, Line: line}
}

func (p *parser) localStatement() Statement {
	p.advance()
	if p.accept(tokenFunction) {
		p.declare(p.name())
		variable := p.activate(1)[0]
		return &DeclareFunction{Variable: variable, Function: p.functionBody(p.line, false)}
	}

	var last *binding
	count, closing := 0, false
	for ; count == 0 || p.accept(','); count++ {
		last = p.declare(p.name())
		p.attribute(last)
		if last.ToClose && closing {
			p.reject("multiple to-be-closed variables in local list")
		}
		closing = closing || last.ToClose
	}
	s := new(Declare)
	if p.accept('=') {
		s.Values = p.expressions()
	}
	// As in the reference, only the last name can be a compile-time constant.
	if len(s.Values) == count && last.readOnly && !last.ToClose {
		if value, ok := s.Values[count-1].(*Literal); ok {
			last.constant, s.Values = value, s.Values[:count-1]
			if count > 1 {
				truncate(s.Values[count-2])
			}
		}
	}
	s.Variables, s.End = p.activate(count), p.last
	return s
}

func (p *parser) attribute(local *binding) {
	if !p.accept('<') {
		return
	}
	attribute := p.name()
	p.expect('>')
	if attribute != "const" && attribute != "close" {
		p.reject("unknown attribute '%s'", attribute)
	}
	local.readOnly, local.ToClose = true, attribute == "close"
}

func (p *parser) returnStatement() *Return {
	p.advance()
	s := new(Return)
	if !p.atBlockEnd() && p.token.kind != ';' {
		s.Values = p.expressions()
	}
	s.Line = p.last.Line
	p.accept(';')
	return s
}

func (p *parser) callOrAssignment() Statement {
	first, start := p.token, p.last
	target := p.suffixed()
	if p.token.kind != '=' && p.token.kind != ',' {
		if !IsMultiple(target) {
			p.fail("syntax error")
		}
		return target.(*Call)
	}

	s, depth := new(Assign), p.depth
	for {
		if p.last.tokensBefore == start.tokensBefore+1 {
			p.checkWritable(first.text)
		} else if index, ok := target.(*Index); !ok || index.settled { // Parentheses settle it.
			p.fail("syntax error")
		}
		s.Targets = append(s.Targets, target)
		if !p.accept(',') {
			break
		}
		first, start = p.token, p.last
		target = p.suffixed()
		p.descend() // Lua limits the list as if it were nested.
	}
	p.expect('=')
	s.Values = p.expressions()
	s.Line, p.depth = p.last.Line, depth
	return s
}
