package buffer

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// Buffers cross lua.Bind uncopied: as a *membuf.Buffer, or for a handoff as a membuf.Source,
// which a string is too.
func init() {
	lua.Declare(TypeName, share, func(_ *lua.State, v lua.Value) (*membuf.Buffer, error) {
		self, ok := class.Get(v)
		if !ok {
			return nil, lua.Mismatch(TypeName, v)
		}
		return &self.Buffer, self.Err()
	})
	lua.Declare(TypeName+"|string", func(L *lua.State, source membuf.Source) lua.Value { return newCopy(L, source.Bytes()) },
		func(L *lua.State, v lua.Value) (membuf.Source, error) { return Data(L, lua.Args{v}, 1), nil })
}

// share returns a view of bytes that the state's pool owns. Others are copied: another pool would
// count their handoffs, and lent memory may have an anchor that only a userdata knows.
func share(L *lua.State, source *membuf.Buffer) lua.Value {
	if source == nil {
		return lua.Nil
	}
	L.Check(source.Err())
	if !Pool(L).Owns(source) {
		return newCopy(L, source.Bytes())
	}
	self, value := class.New(L)
	L.Check(self.InitSlice(source, 0, source.Len()))
	return value
}

func newCopy(L *lua.State, bytes []byte) lua.Value {
	value, target := New(L, len(bytes))
	copy(target, bytes)
	return value
}
