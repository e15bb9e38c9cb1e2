package buffer

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// getByte and setByte are what the VM tries first for buf[i], without a call
// frame. They leave all that is unusual, errors included, to index and newIndex.

func getByte(self *object, position int64) (lua.Value, bool) {
	if bytes := self.Bytes(); uint64(position-1) < uint64(len(bytes)) {
		return lua.Int(int64(bytes[position-1])), true
	}
	return lua.Nil, false
}

func setByte(self *object, position int64, value lua.Value) bool {
	integer, ok := value.AsInt()
	if bytes := self.WritableInPlace(); ok && uint64(position-1) < uint64(len(bytes)) {
		bytes[position-1] = byte(integer)
		return true
	}
	// Other bytes of the storage may be in flight.
	return ok && uint64(position-1) < membuf.MaxSize && self.TrySetByte(int(position-1), byte(integer))
}

func index(L *lua.State, self *object, key lua.Value) lua.Value {
	L.Check(self.Err())
	position, ok := key.ToInt()
	if !ok {
		return lua.Nil
	}
	value, _ := getByte(self, position)
	return value
}

func newIndex(L *lua.State, self *object, key, value lua.Value) {
	L.Check(self.Err())
	position, ok := key.ToInt()
	if !ok {
		L.Errorf("cannot set '%.40s' of a memory buffer: its keys are byte positions", key)
	}
	var data []byte
	if text, ok := value.AsString(); ok {
		data = membuf.StringSource(text).Bytes()
	} else if integer, ok := value.AsExactInt(); ok {
		data = []byte{byte(integer)}
	} else if value.IsNumber() {
		L.Errorf("cannot store %s in a byte: number has no integer representation", value)
	} else {
		L.Errorf("cannot store a %s in a memory buffer: integer or string expected", value.TypeName())
	}
	if position < 1 || position-1 > int64(self.Len()-len(data)) {
		L.Errorf("write of %d bytes at position %d is outside a %d-byte buffer", len(data), position, self.Len())
	}
	L.Check(self.Write(int(position-1), data))
}
