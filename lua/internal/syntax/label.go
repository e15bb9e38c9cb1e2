package syntax

// jumps matches a function's gotos with its labels.
type jumps struct {
	// labels are those that are visible.
	labels map[string]visibleLabel
	// waiting holds, by name and in order, the gotos whose label has yet to come.
	// A break outside any loop waits for ever, under a name that no label can have.
	waiting map[string][]waitingGoto
	gotos   int
}

type visibleLabel struct {
	*Label
	line int32
}

type waitingGoto struct {
	*Goto
	// number is how many of the function's gotos came before it.
	number int
	line   int32
}

const breakName = "break"

func (p *parser) gotoStatement() *Goto {
	p.advance()
	line := p.line
	name := p.name()
	jump := &Goto{Label: p.function.labels[name].Label, Line: p.last.Line}
	p.awaitLabel(jump, name, line)
	return jump
}

func (p *parser) breakStatement() *Goto {
	p.advance()
	jump := &Goto{Label: p.function.block.exit, IsBreak: true, Line: p.last.Line}
	p.awaitLabel(jump, breakName, jump.Line)
	return jump
}

func (p *parser) awaitLabel(jump *Goto, name string, line int32) {
	if jump.Label != nil {
		return
	}
	f := p.function
	if f.waiting == nil {
		f.waiting = map[string][]waitingGoto{}
	}
	f.waiting[name] = append(f.waiting[name], waitingGoto{jump, f.gotos, line})
	f.gotos++
}

func (p *parser) labelStatement(block *Block) {
	f, line := p.function, p.line
	p.advance()
	name := p.name()
	p.expect(tokenDoubleColon)
	for p.token.kind == ';' || p.token.kind == tokenDoubleColon {
		p.statement(block)
	}
	if earlier, ok := f.labels[name]; ok {
		p.reject("label '%s' already defined on line %d", name, earlier.line)
	}

	// A block's locals are out of scope at a label that ends it.
	label := &Label{Registers: f.registers, Line: p.last.Line}
	inScope := f.locals[:f.active]
	if p.atBlockEnd() && p.token.kind != tokenUntil {
		label.Registers, inScope = f.block.registers, f.locals[:f.block.active]
	}
	if f.labels == nil {
		f.labels = map[string]visibleLabel{}
	}
	f.labels[name] = visibleLabel{label, line}
	f.block.labels = append(f.block.labels, name)
	block.Statements = append(block.Statements, label)
	p.resolveGotos(name, label, inScope)
}

// resolveGotos gives a new label to the gotos that wait for it within the current block.
func (p *parser) resolveGotos(name string, label *Label, inScope []*binding) {
	f := p.function
	waiting := f.waiting[name]
	first := len(waiting)
	for first > 0 && waiting[first-1].number >= f.block.gotos {
		first--
	}
	if first == len(waiting) {
		return
	}
	for _, local := range inScope {
		if earliest := waiting[first]; local.gotosBefore > earliest.number {
			p.reject("<goto %s> at line %d jumps into the scope of local '%s'", name, earliest.line, local.Name)
		}
	}
	for _, jump := range waiting[first:] {
		jump.Label = label
	}
	f.waiting[name] = waiting[:first]
}

// checkGotosResolved blames the function's first goto that found no label.
func (p *parser) checkGotosResolved() {
	var first waitingGoto
	var firstName string
	for name, waiting := range p.function.waiting {
		if len(waiting) > 0 && (firstName == "" || waiting[0].number < first.number) {
			first, firstName = waiting[0], name
		}
	}
	if firstName == breakName {
		p.reject("break outside loop at line %d", first.line)
	}
	if firstName != "" {
		p.reject("no visible label '%s' for <goto> at line %d", firstName, first.line)
	}
}
