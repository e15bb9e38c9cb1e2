package buffer

import (
	"math"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// maxListLength bounds the list that to_table makes, at 2 GiB of values.
const maxListLength = 1 << 27

func valid(_ *lua.State, self *object, _ lua.Args) lua.Value { return lua.Bool(self.Valid()) }

func closeBuffer(L *lua.State, self *object, args lua.Args) lua.Value {
	if self.shared {
		L.Errorf("cannot close a buffer that jobs.each shares with its caller")
	}
	self.Close()
	self.dropOwner(L, args[0])
	return L.Return()
}

func refs(_ *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	return lua.Int(int64(self.Refs()))
}

func length(L *lua.State, self *object, _ lua.Args) lua.Value {
	if !self.Valid() {
		L.Raise(self.Err())
	}
	return lua.Int(int64(self.Len()))
}

func toString(L *lua.State, self *object, _ lua.Args) lua.Value {
	L.Check(self.Err())
	L.CheckMemory(self.Len())
	return L.NewString(string(self.Bytes()))
}

func pointerAt(_ *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	pointer, err := self.Pointer(optOffsetArgument(args, 2, self.Len()))
	check(args, 2, err)
	return PointerValue(pointer)
}

func slice(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	offset := offsetArgument(args, 2, self.Len())
	return Slice(L, args[0], offset, sizeArgument(args, 3, offset, self.Len()))
}

func read(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	record := stateOf(L).layout(args, 2)
	offset := optOffsetArgument(args, 3, self.Len())
	mustFit(args, 3, int64(record.Size()), offset, self.Len())
	source, fields := self.Bytes()[offset:], record.Fields()
	if len(fields) == 1 {
		return unpackValue(source, fields[0])
	}
	for _, field := range fields {
		L.Push(unpackValue(source, field))
	}
	return L.ReturnPushed(len(fields))
}

func toTable(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	record := stateOf(L).layout(args, 2)
	source := self.Bytes()[optOffsetArgument(args, 3, self.Len()):]
	whole := len(source) / record.Size()
	if args.Get(4).IsNil() && len(source)%record.Size() != 0 {
		args.Errorf(2, "the buffer ends in a partial record: %d bytes remain, and a record has %d", len(source), record.Size())
	}
	count := args.OptIntIn(4, 0, whole, whole)
	total := count * len(record.Fields())
	if total > maxListLength {
		args.Errorf(4, "%d values are more than the %d that one call may read", total, maxListLength)
	}
	list, last := L.NewTable(total, 0), int64(0)
	for i := range count {
		for _, field := range record.Fields() {
			last++
			list.SetInt(L, last, unpackValue(source[i*record.Size():], field))
		}
	}
	return list.Value()
}

// write and fromTable pack beside the buffer and then copy, so that a value that
// does not fit leaves the buffer as it was.

func write(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	s := stateOf(L)
	record := s.layout(args, 2)
	offset := offsetArgument(args, 3, self.Len())
	if given, width := len(args.From(4)), len(record.Fields()); given > width {
		args.Errorf(4+width, "too many values: layout %.40q takes %d, got %d", record, width, given)
	}
	staged := self.stage(L, args, record, offset, record.Size())
	PackArgs(staged, args, 4, record)
	return self.store(args, offset, staged)
}

func fromTable(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	record := stateOf(L).layout(args, 2)
	offset := offsetArgument(args, 3, self.Len())
	records := selectRecords(args, 4, record, args.From(5))
	staged := self.stage(L, args, record, offset, records.size)
	check(args, 4, records.pack(staged, record))
	return self.store(args, offset, staged)
}

// stage returns scratch bytes for records, with the buffer's own in their gaps.
func (o *object) stage(L *lua.State, args lua.Args, record *layout.Record, offset, size int) []byte {
	mustFit(args, 3, int64(size), offset, o.Len())
	staged := stateOf(L).staging(L, size)
	if record.HasGaps() {
		copy(staged, o.Bytes()[offset:])
	}
	return staged
}

// store writes data, and returns the position after it.
func (o *object) store(args lua.Args, offset int, data []byte) lua.Value {
	check(args, 1, o.Write(offset, data))
	return lua.Int(int64(offset) + int64(len(data)) + 1)
}

func copyFrom(_ *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	offset, source := offsetArgument(args, 2, self.Len()), Bytes(args, 3)
	start := optOffsetArgument(args, 4, len(source))
	size := sizeArgument(args, 5, start, len(source))
	mustFit(args, 2, int64(size), offset, self.Len())
	return self.store(args, offset, source[start:start+size])
}

func fill(L *lua.State, self *object, args lua.Args) lua.Value {
	self.mustBeValid(args, 1)
	var pattern []byte
	switch value := args.Get(2); {
	case value.IsNumber():
		pattern = []byte{byte(args.IntIn(2, math.MinInt8, math.MaxUint8))}
	case IsData(value):
		pattern = Bytes(args, 2)
	default:
		args.TypeError(2, "byte, "+dataTypeName)
	}
	offset := optOffsetArgument(args, 3, self.Len())
	size := sizeArgument(args, 4, offset, self.Len())
	if len(pattern) == 0 || size%len(pattern) != 0 {
		args.Errorf(2, "%d bytes are not a whole number of %d-byte patterns", size, len(pattern))
	}
	target, err := self.Writable(offset, size)
	check(args, 1, err)
	membuf.Fill(target, pattern)
	return L.Return()
}
