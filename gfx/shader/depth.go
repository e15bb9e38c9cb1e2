package shader

import "fmt"

// MaxExpressionDepth limits how deep an expression's tree can be. A device's compiler walks the
// tree on the C stack, and dies with the process if that overflows; Mesa does on a long sum.
const MaxExpressionDepth = 4096

// bracket measures the operand being read inside one pair of brackets. Each of its own tokens may
// add a level above the deepest pair within it. Operands that commas separate lie side by side.
type bracket struct{ tokens, inner, earlier int }

func (b bracket) depth() int { return max(b.tokens+b.inner, b.earlier) }

// checkDepth measures the code and each directive as they are written, with no macro expanded.
func checkDepth(source string, lines []line) error {
	err := checkExpressions(source, code(lines))
	for _, l := range lines {
		if err == nil && l.directive() != "" {
			err = checkExpressions(source, l.tokens)
		}
	}
	return err
}

func checkExpressions(source string, tokens []token) error {
	var (
		current bracket
		outer   []bracket
	)
	for _, t := range tokens {
		switch t.text {
		case "(", "[":
			current.tokens++
			outer, current = append(outer, current), bracket{}
		case ")", "]":
			if last := len(outer) - 1; last >= 0 {
				inner := current.depth()
				outer, current = outer[:last], outer[last]
				current.inner = max(current.inner, inner)
			}
		case ",", ";", "{", "}":
			current = bracket{earlier: current.depth()}
		default:
			current.tokens++
		}
		if len(outer)+current.depth() > MaxExpressionDepth {
			return fmt.Errorf("line %d: an expression is more than %d tokens deep; split it into statements",
				lineNumber(source, t.offset), MaxExpressionDepth)
		}
	}
	return nil
}
