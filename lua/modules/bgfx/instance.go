package bgfx

import (
	"strings"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

// instanceBuffer is the latest allocation of instance records that last one frame.
type instanceBuffer struct {
	format string
	floats int // in one record
	data   gfx.InstanceData
	// open is true from alloc until set binds the records.
	open bool

	// A record is packed in place, and an error can leave at any argument, so a refused pack is undone
	// by the next use. That costs less than packing aside, and nothing else can see the records.
	unfinished int       // 1 + the record being packed, or 0
	previous   []float32 // what that held; empty for zeros
	untouched  int       // the records from here on are still zero
}

// held returns the bytes that previous may take.
func (b *instanceBuffer) held() int { return 4 * b.floats }

func (b *instanceBuffer) undoRefusedPack() {
	record := asFloats(b.data.Bytes())[(b.unfinished-1)*b.floats:][:b.floats]
	clear(record[copy(record, b.previous):])
}

const (
	vectorFloats, matrixFloats = 4, 16
	maxRecordFloats            = driver.MaxStride / 4
)

var instanceClass = lua.NewClass[instanceBuffer]("InstanceBuffer")

var instanceFuncs = []lua.Func{
	declare.Func("instance_buffer(format: string) -> InstanceBuffer", newInstanceBuffer,
		"Makes a reusable object for instance data that lasts one frame. Each letter is a part of a record: m a matrix, v a vector."),
	declare.Func("instance_buffer_metatable() -> table", func(L *lua.State, _ lua.Args) lua.Value { return instanceClass.Metatable(L).Value() },
		"Returns the metatable that all instance buffers share. Scripts may replace the methods in it."),
}

func init() {
	instanceClass.Define(lua.Spec[instanceBuffer]{
		Doc:           "Instance records that last from alloc until the next frame(). A shader's i_dataN is vector N of a record; a matrix takes four.",
		OpenMetatable: true,
		Holds:         (*instanceBuffer).held, Finalize: func(L *lua.State, b *instanceBuffer, _ lua.Value) { L.Refund(b.held()) },
		Methods: []lua.Method[instanceBuffer]{
			declare.Method("alloc(count: integer)", allocInstances, "Allocates zeroed records."),
			declare.Method("pack(record: integer, ...: lanes)", packInstance,
				"Writes a record, from 0: a matrix for each m, and a vector or four numbers for each v."),
			declare.Method("__call(record: integer, ...: lanes)", packInstance, "Does what pack does."),
			declare.Method("set(count?: integer)", setInstances, "Binds the first records, by default all, for the next draw, and uses the allocation up."),
			declare.Method("format() -> string", instanceFormat, "Returns the format."),
		},
	})
}

func newInstanceBuffer(L *lua.State, args lua.Args) lua.Value {
	format := args.String(1)
	matrices, vectors := strings.Count(format, "m"), strings.Count(format, "v")
	floats := matrices*matrixFloats + vectors*vectorFloats
	if format == "" || matrices+vectors != len(format) {
		args.Errorf(1, "the format is %.40q; expected one or more of the letters m and v", format)
	}
	if floats > maxRecordFloats {
		args.Errorf(1, "a record would have %d bytes; at most %d are allowed", 4*floats, 4*maxRecordFloats)
	}
	b, value := instanceClass.New(L)
	L.Charge(4 * floats)
	b.format, b.floats = format, floats
	return value
}

func allocInstances(L *lua.State, b *instanceBuffer, args lua.Args) lua.Value {
	data, err := rendererOf(L).AllocInstanceData(sizeArg(args, 2), 4*b.floats)
	L.Check(err)
	b.data, b.open, b.unfinished, b.untouched = data, true, 0, 0
	return L.Return()
}

func packInstance(L *lua.State, b *instanceBuffer, args lua.Args) lua.Value {
	records := asFloats(b.data.Bytes())
	if !b.open || len(records) == 0 {
		usable(args, nil, b.open && b.data.Count() > 0, "instances")
	}
	index := args.IntIn(2, 0, b.data.Count()-1)
	record, n := records[index*b.floats:], 3
	if b.unfinished != 0 {
		b.undoRefusedPack()
	}
	b.unfinished, b.previous = index+1, b.previous[:0]
	if index < b.untouched {
		b.previous = append(b.previous, record[:b.floats]...)
	} else {
		b.untouched = index + 1
	}
	for i := range len(b.format) {
		switch {
		case b.format[i] == 'm':
			target := (*[matrixFloats]float32)(record)
			m := *math3d.MatrixArg(args, n, target) // by way of a local, which cannot overlap, it is copied inline
			*target = m
			record, n = record[matrixFloats:], n+1
		case args.Get(n).IsNumber():
			for j := range vectorFloats {
				record[j] = float32(args.Number(n + j))
			}
			record, n = record[vectorFloats:], n+vectorFloats
		default:
			record[0], record[1], record[2], record[3] = math3d.VectorArg(args, n)
			record, n = record[vectorFloats:], n+1
		}
	}
	if n <= len(args) {
		args.Errorf(n, "too many arguments for the format %q", b.format)
	}
	b.unfinished = 0
	return L.Return()
}

func setInstances(L *lua.State, b *instanceBuffer, args lua.Args) lua.Value {
	e := encoderOf(L)
	usable(args, b.data.Bytes(), b.open, "instances")
	if b.unfinished != 0 {
		b.undoRefusedPack()
	}
	L.Check(e.SetInstanceData(&b.data, args.OptIntIn(2, 0, b.data.Count(), gfx.All)))
	b.open = false
	return L.Return()
}

func instanceFormat(_ *lua.State, b *instanceBuffer, _ lua.Args) lua.Value {
	return lua.String(b.format)
}
