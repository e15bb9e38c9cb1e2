package math3d

// A table of named fields may be a script's own object, with other keys of its own. So a key that
// math3d does not know is refused only where it seems meant for a field that the table lacks.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

var keyIndex = lua.Intern("__index")

// Field reads a table's own field, or one that it inherits from other tables. It runs no Lua code.
func Field(t *lua.Table, key lua.Value) lua.Value { return field(t, key) }

func field(t *lua.Table, key lua.Value) lua.Value {
	const mostAncestors = 100
	for range mostAncestors {
		if v := t.Get(key); !v.IsNil() || t.Metatable() == nil {
			return v
		}
		if t, _ = t.Metatable().Get(keyIndex).AsTable(); t == nil {
			break
		}
	}
	return lua.Nil
}

// otherNames gives the field that each name, in lower case, would be meant for.
func otherNames(byField map[string]string) map[string]string {
	meant := map[string]string{}
	for name, others := range byField {
		for other := range strings.FieldsSeq(name + " " + others) {
			meant[other] = name
		}
	}
	return meant
}

var (
	transformNames = otherNames(map[string]string{
		"s": "scale scaling scl sc",
		"r": "rotation rotate rot orientation quaternion quat q euler angles angle axis",
		"t": "translation translate trans tr position pos p location offset",
	})
	projectionNames = otherNames(map[string]string{
		"fov": "fovy fov_y yfov vfov fovx fov_x field_of_view angle", "aspect": "aspect_ratio aspectratio ratio", "ortho": "orthographic",
		"n": "near znear z_near near_z near_plane", "f": "far zfar z_far far_z far_plane",
		"l": "left", "r": "right", "b": "bottom", "t": "top",
	})
	projectionFields = strings.Fields("fov aspect n f l r b t ortho")
)

func meantFor(key, name string) error {
	return fmt.Errorf("unknown field %.64q; did you mean %q?", key, name)
}

// checkTransformKeys takes a table that lacks some of s, r and t, and how many of them it has.
func checkTransformKeys(t *lua.Table, found int) error {
	var stray lua.Value
	for key := range t.All() {
		name, _ := key.AsString()
		if name == "s" || name == "r" || name == "t" || name == "type" {
			continue
		}
		if meant, ok := transformNames[strings.ToLower(name)]; ok && field(t, lua.String(meant)).IsNil() {
			return meantFor(name, meant)
		}
		stray = key
	}
	if found == 0 && !stray.IsNil() {
		return fmt.Errorf("unknown field %.64q; a table for a matrix has 16 numbers, or the fields s, r and t", stray.String())
	}
	return nil
}

// checkProjectionKeys refuses any other number or boolean, unless each field that counts is given.
func checkProjectionKeys(t *lua.Table, counted ...string) error {
	lacks := func(name string) bool { return field(t, lua.String(name)).IsNil() }
	for key, value := range t.All() {
		name := key.String()
		if slices.Contains(projectionFields, name) {
			continue
		}
		nearest, found := spelling.Nearest(name, slices.Sorted(maps.Keys(projectionNames)))
		if meant := projectionNames[nearest]; found && lacks(meant) {
			return meantFor(name, meant)
		}
		if (value.TypeName() == "boolean" || value.IsNumber()) && slices.ContainsFunc(counted, lacks) {
			return spelling.Unknown("field", name, projectionFields)
		}
	}
	return nil
}
