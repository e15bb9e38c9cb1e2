package buffer

import (
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// column is the host of a view: one field of a buffer's records.
type column struct {
	window membuf.Window
	buffer *membuf.Buffer
	// size runs from the first element's start to the last one's end.
	offset, size, stride int
	kind                 layout.Kind
}

var elements = map[layout.Kind]lua.Element{
	layout.Float32: lua.Float32, layout.Float64: lua.Float64,
	layout.Bits32: lua.Uint32, layout.Bits16: lua.Uint16, layout.Bits8: lua.Uint8,
	layout.Signed32: lua.Int32, layout.Signed16: lua.Int16, layout.Signed8: lua.Int8,
}

func elementOf(kind layout.Kind) lua.Element {
	if element, ok := elements[kind]; ok {
		return element
	}
	return lua.Other
}

func view(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	record := stateOf(L).layout(args, 2)
	offset, stride := optOffsetArgument(args, 3, self.Len()), record.Size()
	whole := (self.Len() - offset) / stride
	count, owner := args.OptIntIn(4, 0, whole, whole), args[0]
	for _, field := range record.Fields() {
		host := &column{buffer: &self.Buffer, stride: stride, kind: field.Kind}
		if count > 0 {
			host.offset, host.size = offset+int(field.Offset), (count-1)*stride+field.Kind.Size()
		}
		L.Push(L.NewView(host, lua.ViewShape{Element: elementOf(field.Kind), Count: count, Stride: stride}, owner))
	}
	return L.ReturnPushed(len(record.Fields()))
}

func (c *column) Open(view *lua.View) error {
	c.window.Holder = view
	bytes, writable, err := c.buffer.OpenWindow(&c.window, c.offset, c.size)
	if err == nil {
		view.Open(bytes, writable)
	}
	return err
}

func (c *column) Load(i int) lua.Value {
	return unpackValue(c.buffer.Bytes()[c.offset+i*c.stride:], layout.Field{Kind: c.kind})
}

func (c *column) Store(i int, value lua.Value) error {
	var staged [8]byte // so that a refused value moves nothing
	if err := packValue(staged[:], c.kind, value); err != nil {
		return err
	}
	return c.buffer.Write(c.offset+i*c.stride, staged[:c.kind.Size()])
}

// accessesBeforeView spares a buffer that is hardly indexed the making of a view.
const accessesBeforeView = 16

// byteView serves buf[i] once a buffer has been indexed often enough.
func byteView(self *object) *lua.View {
	if self.accesses++; self.accesses < accessesBeforeView {
		return nil
	}
	both := &struct {
		view lua.View
		host column
	}{host: column{buffer: &self.Buffer, size: self.Len(), stride: 1, kind: layout.Bits8}}
	both.view.Init(&both.host, lua.ViewShape{Element: lua.Uint8, Count: self.Len(), Stride: 1})
	return &both.view
}
