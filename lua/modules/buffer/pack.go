package buffer

// Packing reads tables raw and converts no strings, so it runs no Lua code: the
// list cannot change, nor the target move, while it works.
//
// The rules, and every message, are those of [layout.Kind.Put]. The loops here and in views repeat
// only its commonest stores, for speed, and leave all else to it.

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// PackList packs all of argument n, a list of whole records, into a new buffer
// for a handoff. The script never sees the buffer, which is collected as any other.
func PackList(L *lua.State, args lua.Args, n int, record *layout.Record) membuf.Source {
	self, _ := packBuffer(L, record, selectRecords(args, n, record, nil))
	return self.source()
}

// PackListInto fills target, a whole number of records, from the start of
// argument n, a list. An error leaves target as it was.
func PackListInto(L *lua.State, target []byte, args lua.Args, n int, record *layout.Record) {
	records := recordRange{list: args.Table(n), count: len(target) / record.Size()}
	staged := stateOf(L).staging(L, len(target))
	if record.HasGaps() {
		copy(staged, target)
	}
	check(args, n, records.pack(staged, record))
	copy(target, staged)
}

// smallRecord holds most vertices, and is copied without a call.
type smallRecord [64]byte

// PackArgs packs one record, from argument first on, at the start of target,
// which must have room for it. Surplus arguments are ignored. An error leaves
// target as it was.
func PackArgs(target []byte, args lua.Args, first int, record *layout.Record) {
	values, width := args.From(first), len(record.Fields())
	if len(values) < width {
		args.Errorf(first+len(values), "value expected: layout %.40q takes %d, got %d", record, width, len(values))
	}
	var small smallRecord
	previous := small[:]
	switch size := record.Size(); {
	case size > len(small):
		previous = append(make([]byte, 0, 2048), target[:size]...) // on the stack, up to the widest stride that can be drawn
	case len(target) >= len(small):
		small = smallRecord(target)
	default:
		copy(previous, target)
	}
	if failed, err := packValues(target, record, values[:width]); err != nil {
		copy(target[:record.Size()], previous)
		args.Errorf(first+failed, "%w", err)
	}
}

// recordRange is some records of the list in argument n.
type recordRange struct {
	args lua.Args
	n    int
	list *lua.Table
	// skipped counts the elements before the first record.
	skipped     int64
	count, size int
}

// selectRecords reads the list in argument n, and in options, which are the
// arguments after it if it has any, the first record and their number.
func selectRecords(args lua.Args, n int, record *layout.Record, options lua.Args) recordRange {
	list := args.Table(n)
	length, width := list.Len(), int64(len(record.Fields()))
	whole := length / width
	first, count := int64(1), whole
	if !options.Get(1).IsNil() {
		if first = args.Int(n + 1); first < 1 || first-1 > whole {
			args.Errorf(n+1, "record %d is outside the list, which has %d of them, from 1", first, whole)
		}
		count -= first - 1
	}
	if !options.Get(2).IsNil() {
		available := count
		if count = args.Int(n + 2); count < 0 || count > available {
			args.Errorf(n+2, "count %d is out of range; expected 0 to %d records", count, available)
		}
	} else if whole*width != length {
		args.Errorf(n, "the list ends in a partial record: it has %d elements, and layout %.40q takes %d at a time",
			length, record, width)
	}
	if count > membuf.MaxSize || count*int64(record.Size()) > membuf.MaxSize {
		args.Errorf(n, "%d records of %d bytes exceed the largest buffer, %d bytes", count, record.Size(), membuf.MaxSize)
	}
	return recordRange{
		args: args, n: n, list: list,
		skipped: (first - 1) * width, count: int(count), size: int(count) * record.Size(),
	}
}

// pack takes the records straight from the list's array part, as far as that goes.
func (r *recordRange) pack(target []byte, record *layout.Record) error {
	width := len(record.Fields())
	array := r.list.Array()
	array = array[min(r.skipped, int64(len(array))):]
	direct := r.count
	if len(array) < direct*width {
		direct = len(array) / width
	}
	if failed, err := packShared(target, record, array[:direct*width]); err != nil {
		return fmt.Errorf("element %d: %w", r.skipped+int64(failed)+1, err)
	}
	index := r.skipped + int64(direct*width)
	for i := direct; i < r.count; i++ {
		for _, field := range record.Fields() {
			index++
			if err := packValue(target[i*record.Size()+int(field.Offset):], field.Kind, r.list.GetInt(index)); err != nil {
				return fmt.Errorf("element %d: %w", index, err)
			}
		}
	}
	return nil
}

// cursor is a place in the packing of a list: the index of a value, that of its
// field, and the offset of its record.
type cursor struct{ value, field, record int }

func (c cursor) next(fields, size int) cursor {
	if c.field+1 == fields {
		return cursor{c.value + 1, 0, c.record + size}
	}
	return cursor{c.value + 1, c.field + 1, c.record}
}

// packValues packs whole records. On an error it returns the index of the value.
func packValues(target []byte, record *layout.Record, values []lua.Value) (failed int, err error) {
	fields, size := record.Fields(), record.Size()
	for c := (cursor{}); ; c = c.next(len(fields), size) {
		if c = packCommon(target, fields, size, values, c); c.value == len(values) {
			return 0, nil
		}
		field := fields[c.field]
		if err := packValue(target[c.record+int(field.Offset):], field.Kind, values[c.value]); err != nil {
			return c.value, err
		}
	}
}

// packCommon packs while the values are of the commonest sorts, and returns
// where it stopped. It makes no calls, so that its variables stay in registers.
func packCommon(target []byte, fields []layout.Field, size int, values []lua.Value, c cursor) cursor {
	for ; c.value < len(values); c = c.next(len(fields), size) {
		value, field := values[c.value], fields[c.field]
		at := c.record + int(field.Offset)
		integer, isInteger := value.AsInt()
		switch {
		case field.Kind == layout.Float32 && value.IsNumber():
			number, _ := value.AsNumber()
			binary.LittleEndian.PutUint32(target[at:at+4], math.Float32bits(float32(number)))
		case !isInteger:
			return c
		case field.Kind == layout.Bits32 && layout.FitsBits[uint32](integer):
			binary.LittleEndian.PutUint32(target[at:at+4], uint32(integer))
		case field.Kind == layout.Bits16 && layout.FitsBits[uint16](integer):
			binary.LittleEndian.PutUint16(target[at:at+2], uint16(integer))
		case field.Kind == layout.Bits8 && layout.FitsBits[uint8](integer):
			target[at] = byte(integer)
		default:
			return c
		}
	}
	return c
}

func packValue(target []byte, kind layout.Kind, value lua.Value) error {
	number, ok := value.AsNumber()
	if !ok && kind != layout.Ignored {
		return fmt.Errorf("number expected, got %s", value.TypeName())
	}
	return kind.Put(target, number)
}

func unpackValue(source []byte, field layout.Field) lua.Value {
	number := field.Kind.Get(source[field.Offset:])
	if field.Kind.IsInteger() {
		return lua.Int(int64(number))
	}
	return lua.Float(number)
}
