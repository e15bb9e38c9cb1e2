// Package syntax parses Lua 5.4 into a tree in which names, labels and constant
// expressions are already resolved. Start with [Parse].
//
// Nesting is limited to about 200 levels, with one exception: left operands may
// chain to any depth, as in a+b+c or a.b(c).d, so a walker must loop over those.
//
// Programs can see the line of every instruction, through messages, hooks and
// debug.getinfo. The reference compiler works in one pass and gives most
// instructions the line of the last token that it had read by then. The tree
// records those moments, so that our lines are the same.
package syntax

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// Position is a point between two tokens.
type Position struct {
	// Line is that of the token before.
	Line         int32
	tokensBefore int32
}

// Expr is an expression.
type Expr interface {
	// UsedAt is where the expression's value is first needed.
	UsedAt() Position
	useAt(Position)
}

// Use is the part that all expressions share.
type Use struct{ at Position }

// UsedAt implements [Expr].
func (u *Use) UsedAt() Position  { return u.at }
func (u *Use) useAt(at Position) { u.at = at }

// The expressions.
type (
	// Literal is a constant, written out or folded.
	Literal struct {
		Use
		Value bytecode.Constant
	}

	// Local is a variable of the function in which it occurs.
	Local struct {
		Use
		Register int
	}

	// Upvalue is a variable of an enclosing function.
	Upvalue struct {
		Use
		Index int
	}

	// Index is Object[Key]. Fields and globals are written that way too.
	Index struct {
		Use
		Object, Key Expr
		// Line is where the value is read. It follows UsedAt until settled.
		Line    int32
		settled bool
	}

	// Call is Callee(Args) or, with a Method, Callee:Method(Args).
	Call struct {
		Use
		Callee Expr
		Method *Literal
		Args   []Expr
		Line   int32
		// Truncated says that only the first result counts, as in parentheses.
		Truncated bool
	}

	// Vararg is "...".
	Vararg struct {
		Use
		Line      int32
		Truncated bool
	}

	// Unary is an operator with one operand.
	Unary struct {
		Use
		Operator Operator
		Operand  Expr
		Line     int32
	}

	// Binary is an operator with two operands, other than "and" and "or".
	Binary struct {
		Use
		Operator    Operator
		Left, Right Expr
		Line        int32
	}

	// Logical is two or more operands joined by And, or by Or.
	Logical struct {
		Use
		Operator Operator
		Operands []Expr
	}

	// Table is a table constructor.
	Table struct {
		Use
		Fields        []Field
		Line, EndLine int32
	}

	// Function is a function's definition, or a whole chunk.
	Function struct {
		Use
		Params   []*Variable
		IsVararg bool
		Upvalues []bytecode.Upvalue
		Body     Block
		// FirstLine is 0 for a chunk.
		FirstLine, LastLine int32
	}
)

// Field is an entry of a constructor. A list item has no Key.
type Field struct{ Key, Value Expr }

func (e *Index) useAt(at Position) {
	e.at = at
	if !e.settled {
		e.Line = at.Line
	}
}

func (e *Logical) useAt(at Position) {
	e.at = at
	e.Operands[len(e.Operands)-1].useAt(at)
}

func (e *Unary) useAt(at Position) {
	e.at = at
	if e.Operator == Not {
		e.Operand.useAt(at)
	}
}

// IsMultiple reports whether e gives any number of values at the end of a list.
func IsMultiple(e Expr) bool {
	switch e := e.(type) {
	case *Call:
		return !e.Truncated
	case *Vararg:
		return !e.Truncated
	}
	return false
}

// Operator is a unary or binary operator.
type Operator uint8

// The operators. Add to ShiftRight are in the order of their opcodes.
const (
	Add Operator = iota
	Subtract
	Multiply
	Modulo
	Power
	Divide
	FloorDivide
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight

	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual

	Concat
	And
	Or

	Negate
	BitNot
	Not
	Length
)

// IsBitwise reports whether o is a binary operator on integers.
func (o Operator) IsBitwise() bool { return o >= BitAnd && o <= ShiftRight }

// IsComparison reports whether o is ==, ~=, <, <=, > or >=.
func (o Operator) IsComparison() bool { return o >= Equal && o <= GreaterEqual }

// Variable is a local that lives in a register. Those that are active fill the
// registers from 0 up, in order of declaration.
type Variable struct {
	Name string
	// Captured says that some closure refers to it.
	Captured bool
	ToClose  bool
}

// Block is a scope.
type Block struct {
	Statements []Statement
	// EndLine is that of the block's last token.
	EndLine int32
}

// Statement is a statement.
type Statement interface{ statement() }

// The statements, with [Block] and [Call].
type (
	// Declare is a local statement, without the names that are compile-time constants.
	Declare struct {
		Variables []*Variable
		Values    []Expr
		End       Position
	}

	// DeclareFunction is "local function".
	DeclareFunction struct {
		Variable *Variable
		Function *Function
	}

	// Assign is an assignment or a function statement. A target is a [Local], an
	// [Upvalue] or an [Index].
	Assign struct {
		Targets, Values []Expr
		Line            int32
	}

	// If is a chain of if and elseif, with an Else or nil.
	If struct {
		Clauses []Clause
		Else    *Block
	}

	// While is a while loop.
	While struct {
		Condition Expr
		Body      Block
		Exit      *Label
	}

	// Repeat is a repeat loop. Condition sees the variables of Body.
	Repeat struct {
		Body      Block
		Condition Expr
		Exit      *Label
	}

	// For is a numeric or generic for loop.
	For struct {
		IsNumeric bool
		// Hidden keeps the loop's state, and starts from Values.
		Hidden, Variables []*Variable
		Values            []Expr
		Body              Block
		Exit              *Label
		// Line is where the loop steps, and DoLine where it begins.
		Line, DoLine int32
	}

	// Return is a return statement.
	Return struct {
		Values []Expr
		Line   int32
	}

	// Goto is a goto or a break.
	Goto struct {
		Label   *Label
		IsBreak bool
		Line    int32
	}

	// Label is a label or, as a loop's Exit, the target of its breaks.
	Label struct {
		// Registers counts the variables that a jump to the label keeps.
		Registers int
		Line      int32
	}
)

// Clause is one condition of an [If], and what it guards.
type Clause struct {
	Condition Expr
	Body      Block
}

func (*Block) statement()           {}
func (*Call) statement()            {}
func (*Declare) statement()         {}
func (*DeclareFunction) statement() {}
func (*Assign) statement()          {}
func (*If) statement()              {}
func (*While) statement()           {}
func (*Repeat) statement()          {}
func (*For) statement()             {}
func (*Return) statement()          {}
func (*Goto) statement()            {}
func (*Label) statement()           {}
