package bgfx

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/membuf"
)

var testWindowClass = lua.NewClass[[2]int]("Window")

func testWindow(v lua.Value) (driver.Window, int, int, error) {
	size, ok := testWindowClass.Get(v)
	if !ok {
		return nil, 0, 0, fmt.Errorf("expected a window, got %s", v.TypeName())
	}
	return nil, size[0], size[1], nil
}

// newState returns a state whose global WINDOW is an off-screen window of 300 by 200.
func newState(t *testing.T, config Config) *lua.State {
	L := scripttest.NewState(t)
	buffer.Configure(L, membuf.Options{Poison: true})
	math3d.Install(L)
	config.Window = testWindow
	host := Install(L, config)
	t.Cleanup(func() { assert.NoError(t, host.Shutdown()) })
	size, window := testWindowClass.New(L)
	*size = [2]int{300, 200}
	L.SetGlobal("WINDOW", window)
	return L
}

// newRecordedState adds the module "probe", through which scripts see what the driver was told.
func newRecordedState(t *testing.T) *lua.State {
	var recorder *noop.Recorder
	var log strings.Builder
	L := newState(t, Config{Log: &log, NewDriver: func(string, driver.Window) (driver.Driver, error) {
		recorder = noop.NewRecorder()
		return recorder, nil
	}})
	idArg := func(args lua.Args) driver.ID {
		if args.Get(1).IsNumber() {
			return driver.ID(args.Int(1))
		}
		return handleArg(args, 1, handleClasses, "handle").id.ID()
	}
	L.Preload(&lua.Module{Name: "probe", Funcs: []lua.Func{
		{Name: "id", Fn: func(_ *lua.State, args lua.Args) lua.Value { return lua.Int(int64(idArg(args))) }},
		{Name: "log", Fn: func(*lua.State, lua.Args) lua.Value { return lua.String(log.String()) }},
		{Name: "last_frame", Fn: func(L *lua.State, _ lua.Args) lua.Value {
			L.Check(rendererOf(L).Wait())
			frame := recorder.LastFrame()
			return mirror(L, reflect.ValueOf(struct {
				noop.Frame
				Draws, Dispatches []*noop.Draw
				Passes            []*noop.Pass
				Blits             []*driver.Copy
			}{frame, frame.Draws(), frame.Dispatches(), frame.Passes(), frame.Blits()}))
		}},
		{Name: "object", Fn: func(L *lua.State, args lua.Args) lua.Value {
			object, exists := recorder.Object(idArg(args))
			if !exists {
				return lua.Nil
			}
			return mirror(L, reflect.ValueOf(object))
		}},
		{Name: "set_samples", Fn: func(L *lua.State, args lua.Args) lua.Value {
			recorder.SetSamples(idArg(args), int(args.Int(2)))
			return L.Return()
		}},
		{Name: "fail", Fn: func(L *lua.State, args lua.Args) lua.Value {
			recorder.Fail(errors.New(args.String(1)))
			return L.Return()
		}},
	}})
	return L
}

// mirror copies a Go value into Lua. Structs become tables of their exported fields, bytes become
// strings, layouts their stride, and texture formats their name.
func mirror(L *lua.State, v reflect.Value) lua.Value {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		if vertex, ok := reflect.TypeAssert[*layout.Vertex](v); ok {
			return integer(vertex.Stride())
		}
		return mirror(L, v.Elem())
	case v.Type().Name() == "Format":
		return lua.String(fmt.Sprint(v.Interface()))
	case v.CanInt():
		return lua.Int(v.Int())
	case v.CanUint():
		return lua.Int(int64(v.Uint()))
	case v.CanFloat():
		return lua.Float(v.Float())
	case v.Kind() == reflect.Bool:
		return lua.Bool(v.Bool())
	case v.Kind() == reflect.String:
		return lua.String(v.String())
	case v.Type() == reflect.TypeFor[[]byte]():
		return lua.String(string(v.Bytes()))
	}
	table := newRecord(L)
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			table.SetInt(L, int64(i+1), mirror(L, v.Index(i)))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			table.put(key.String(), mirror(L, value))
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(v.Type()) {
			if field.IsExported() && !field.Anonymous {
				table.put(field.Name, mirror(L, v.FieldByIndex(field.Index)))
			}
		}
	default:
		return lua.Nil
	}
	return table.Value()
}
