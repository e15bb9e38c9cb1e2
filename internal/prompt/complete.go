package prompt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

var (
	lastPath   = regexp.MustCompile(`((?:[A-Za-z_]\w*[.:])*)(\w*)$`)
	lastModule = regexp.MustCompile(`\brequire\s*\(?\s*["']([\w.]*)$`)
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// complete returns the names that could end the line, and what comes before them. It runs no Lua code.
func complete(L *lua.State, line string) (head string, names []string) {
	var start string
	if match := lastModule.FindStringSubmatch(line); match != nil {
		start, names = match[1], keysOf(L.Preloaded())
	} else {
		match := lastPath.FindStringSubmatch(line)
		object := L.Globals().Value()
		for name := range strings.FieldsFuncSeq(match[1], func(r rune) bool { return r == '.' || r == ':' }) {
			tables := lookUpOrder(L, object)
			object = lua.Nil
			for i := 0; i < len(tables) && object.IsNil(); i++ {
				object = tables[i].GetString(name)
			}
		}
		for _, table := range lookUpOrder(L, object) {
			names = append(names, keysOf(table)...)
		}
		start, names = match[2], slices.DeleteFunc(names, func(name string) bool { return !identifier.MatchString(name) })
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, start) })
	slices.Sort(names)
	return strings.TrimSuffix(line, start), slices.Compact(names)
}

// lookUpOrder returns the tables in which an index of the object looks.
func lookUpOrder(L *lua.State, object lua.Value) (tables []*lua.Table) {
	const longestChain = 20 // it may be a loop
	for i := 0; i < longestChain && !object.IsNil(); i++ {
		if table, ok := object.AsTable(); ok {
			tables = append(tables, table)
		}
		object = L.Metafield(object, lua.String("__index"))
	}
	return tables
}

func keysOf(table *lua.Table) (names []string) {
	for key := range table.All() {
		if name, ok := key.AsString(); ok {
			names = append(names, name)
		}
	}
	return names
}
