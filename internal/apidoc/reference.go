package apidoc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/internal/luals"
	"github.com/luagfx/luagfx/lua"
)

// operand is what stands for a math3d value. Spelt out, it would drown the signatures.
const operand = "MathValue|MathRef|table"

var (
	shortenTypes = strings.NewReplacer(operand, "Math", "lightuserdata", "Pointer")
	escapeCell   = strings.NewReplacer("|", `\|`)
)

// prose keeps Markdown from taking a description's characters for its own, outside code spans.
func prose(doc string) string {
	escape := strings.NewReplacer("<", `\<`, "*", `\*`)
	parts := strings.Split(doc, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escape.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

func (m module) pageName() string { return "reference-" + strings.ReplaceAll(m.Name, ".", "-") + ".md" }

func referenceIndex(modules []module) string {
	var t luals.Text
	t.Line("<!-- %s -->\n\n# Reference\n", generatedNotice)
	t.Line("| Module | For |\n|---|---|")
	for _, m := range modules {
		summary, _, _ := strings.Cut(m.Doc, ". ")
		t.Line("| [`%s`](%s) | %s. |", m.Name, m.pageName(), escapeCell.Replace(prose(strings.TrimSuffix(summary, "."))))
	}
	t.Line("\nThe same descriptions reach an editor through the [annotations](first-scene.md#the-editor).")
	t.Line("\n## Reading a signature\n")
	t.Line("| Written | Means |\n|---|---|")
	t.Line("| `name?` | May be left out or `nil`. |")
	t.Line("| `a\\|b`, `a[]` | Either type; a list. |")
	t.Line("| `-> a, b` | The results. |")
	t.Line("| `Math` | A `math3d` value or ref, or a table that stands for one. |")
	t.Line("| `Pointer` | A [light userdata that knows its extent](buffers.md#pointers). |")
	writeLimits(&t)
	return t.String()
}

func (m module) referencePage() string {
	var t luals.Text
	t.Line("<!-- %s -->\n\n# `%s`\n\n%s\n", generatedNotice, m.Name, prose(m.Doc))
	t.Line("See also the [guide](%s), and the [other modules, notation and limits](reference.md).", m.guide)
	funcs := slices.SortedFunc(slices.Values(m.Funcs), func(a, b lua.Func) int { return cmp.Compare(a.Name, b.Name) })
	if len(funcs) > 1 {
		var links []string
		for _, f := range funcs {
			links = append(links, link(f.Name))
		}
		t.Line("\nFunctions: %s.", strings.Join(links, ", "))
	}
	if len(m.Classes) > 0 {
		var links []string
		for _, class := range m.Classes {
			links = append(links, link(class.Name))
		}
		t.Line("\nTypes: %s.", strings.Join(links, ", "))
	}
	t.Line("\n## Functions")
	for _, f := range m.Funcs {
		t.Line("\n### %s", f.Name)
		describeForms(&t, luals.Identifier(m.Module)+"."+f.Name, f)
	}
	if len(m.values) > 0 {
		t.Line("\n## Values")
		describeFields(&t, m.values)
	}
	for _, class := range m.Classes {
		describeClass(&t, class)
	}
	return t.String()
}

func link(heading string) string {
	return "[" + heading + "](#" + strings.ToLower(strings.ReplaceAll(heading, ".", "")) + ")"
}

func describeClass(t *luals.Text, class *lua.ClassDoc) {
	t.Line("\n## %s", class.Name)
	if class.Doc != "" {
		t.Line("\n%s", prose(class.Doc))
	}
	if _, ok := luals.Metamethod(class, "__close"); ok {
		t.Line("\nIt can be a `<close>` variable.")
	}
	if len(class.Fields) > 0 {
		describeFields(t, class.Fields)
	}
	if call, ok := luals.Metamethod(class, "__call"); ok {
		describeForms(t, class.Name, call)
	}
	for _, method := range luals.NamedMethods(class) {
		describeForms(t, class.Name+":"+method.Name, method)
	}
}

func describeFields(t *luals.Text, fields []lua.Param) {
	t.Line("\n| Field | Type | Meaning |\n|---|---|---|")
	for _, field := range fields {
		name, typ := luals.MoveOptionalMark(field)
		t.Line("| `%s` | `%s` | %s |", name, escapeCell.Replace(shortenTypes.Replace(typ)), escapeCell.Replace(prose(field.Doc)))
	}
}

func describeForms(t *luals.Text, callee string, f lua.Func) {
	for _, form := range luals.Forms(f) {
		signature := callee + "(" + luals.TypedList(form.Params) + ")" + luals.Prefixed(" -> ", luals.TypedList(form.Results))
		t.Line("\n`%s`\\\n%s", shortenTypes.Replace(signature), prose(form.Doc))
		var notes []string
		for _, p := range slices.Concat(form.Params, form.Results) {
			switch {
			case p.Doc == "" || p.Type == "lightuserdata" && p.Doc == "a pointer":
			case p.Name == "":
				notes = append(notes, "result: "+prose(p.Doc))
			default:
				notes = append(notes, "`"+p.Name+"`: "+prose(p.Doc))
			}
		}
		if len(notes) > 0 {
			t.Line("(%s)", strings.Join(notes, " · "))
		}
	}
}
