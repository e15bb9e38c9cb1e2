package mesh

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/lua"
)

// This file tells scripts what a model has beside its parts. Nothing reads these tables back.

func (b *modelBuilder) node(node mesh.Node) lua.Value {
	all := make([]field, 1, 8)
	all[0] = field{"name", lua.String(node.Name)}
	if node.Parent >= 0 {
		all = append(all, field{"parent", integer(node.Parent + 1)})
	}
	if node.Hidden {
		all = append(all, field{"hidden", lua.True})
	}
	if node.Extras != nil {
		all = append(all, field{"extras", b.extras(node.Extras)})
	}
	if node.Mesh != nil {
		all = append(all, field{"mesh", once(b.meshes, node.Mesh, func() lua.Value { return b.mesh(&node) })})
	}
	if node.Camera != nil {
		all = append(all, field{"camera", b.camera(node.Camera)})
	}
	if node.Light != nil {
		all = append(all, field{"light", b.light(node.Light)})
	}
	return record(b.L, all...)
}

func (b *modelBuilder) mesh(node *mesh.Node) lua.Value {
	if node.Weights == nil && node.Mesh.Extras == nil {
		return record(b.L, field{"name", lua.String(node.Mesh.Name)})
	}
	targets := make([]string, len(node.Weights))
	copy(targets, node.Mesh.TargetNames)
	return record(b.L, field{"name", lua.String(node.Mesh.Name)}, field{"extras", b.extras(node.Mesh.Extras)},
		field{"targets", sequence(b.L, targets, lua.String)})
}

// positive is nil for the 0 that stands for a value which the file leaves open.
func positive(number float64) lua.Value {
	if number > 0 {
		return lua.Float(number)
	}
	return lua.Nil
}

func (b *modelBuilder) camera(c *mesh.Camera) lua.Value {
	return record(b.L, field{"name", lua.String(c.Name)}, field{"fov", positive(mgl64.RadToDeg(c.FieldOfView))}, field{"height", positive(c.Height)},
		field{"aspect", positive(c.Aspect)}, field{"near", lua.Float(c.Near)}, field{"far", positive(c.Far)})
}

func (b *modelBuilder) light(l *mesh.Light) lua.Value {
	return record(b.L, field{"name", lua.String(l.Name)}, field{"kind", lua.String(l.Kind.String())}, field{"color", numbers(b.L, l.Color[:])},
		field{"intensity", lua.Float(float64(l.Intensity))}, field{"range", positive(float64(l.Range))},
		field{"inner", lua.Float(mgl64.RadToDeg(float64(l.InnerAngle)))}, field{"outer", lua.Float(mgl64.RadToDeg(float64(l.OuterAngle)))})
}

func (b *modelBuilder) clip(clip mesh.Clip) lua.Value {
	return record(b.L, field{"name", lua.String(clip.Name)}, field{"duration", lua.Float(clip.Duration)}, field{"extras", b.extras(clip.Extras)})
}

func (b *modelBuilder) extras(text json.RawMessage) lua.Value {
	if text == nil {
		return lua.Nil
	}
	const mostPerByte = 64 // for a list of empty objects
	b.L.CheckMemory(mostPerByte * len(text))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var decoded any
	b.L.Check(decoder.Decode(&decoded))
	return b.fromJSON(decoded)
}

func (b *modelBuilder) fromJSON(decoded any) lua.Value {
	switch v := decoded.(type) {
	case bool:
		return lua.Bool(v)
	case string:
		return b.L.NewString(v)
	case json.Number:
		number, _ := lua.String(v.String()).ToNumeric()
		return number
	case []any:
		return sequence(b.L, v, b.fromJSON)
	case map[string]any:
		table := b.L.NewTable(0, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			table.Set(b.L, b.L.NewString(key), b.fromJSON(v[key]))
		}
		return table.Value()
	}
	return lua.Nil
}
