package compile

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

// presizeReach bounds how many statements presize looks at, and how many fields it adds.
const presizeReach = 64

// presize gives "local self = {}", or "local self = setmetatable({}, Class)", room for the
// fields that the following statements assign, so that the table is allocated once. The
// declaration's code begins at start.
func (f *function) presize(s *syntax.Declare, start int, following []syntax.Statement) {
	if len(s.Variables) != 1 || len(s.Values) != 1 {
		return
	}
	value := s.Values[0]
	if call, ok := value.(*syntax.Call); ok && len(call.Args) == 2 {
		value = call.Args[0]
	}
	constructor, ok := value.(*syntax.Table)
	if !ok || len(constructor.Fields) > presizeReach {
		return
	}
	var names []string
	isNew := func(key syntax.Expr) bool {
		literal, ok := key.(*syntax.Literal)
		if ok = ok && literal.Value.Kind == bytecode.StringConstant && !slices.Contains(names, literal.Value.String); ok {
			names = append(names, literal.Value.String)
		}
		return ok
	}
	for _, field := range constructor.Fields {
		isNew(field.Key)
	}
	self, added := &syntax.Local{Register: len(f.active) - 1}, uint16(0)
	for _, statement := range following[:min(len(following), presizeReach)] {
		if assign, ok := statement.(*syntax.Assign); ok {
			for _, target := range assign.Targets {
				if index, ok := target.(*syntax.Index); ok && added < presizeReach && isAmong(index.Object, []syntax.Expr{self}) && isNew(index.Key) {
					added++
				}
			}
		}
	}
	code := f.code[start:]
	creation := &code[slices.IndexFunc(code, func(i draft) bool { return i.Op == bytecode.NewTable })]
	creation.C = max(creation.C, creation.C+added)
}
