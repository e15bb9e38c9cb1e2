package buffer

// A long list is packed one field at a time, so that the choice of encoding is
// made once for a column and not once for each value.

import (
	"encoding/binary"
	"math"
	"runtime"
	"sync"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
)

const (
	// blockValues is about how many values are packed together: few enough to stay in
	// the first-level cache while each of their columns is read.
	blockValues = 128
	// minColumnRecords is the fewest records for which columns beat rows.
	minColumnRecords = 4
	// shareValues is the fewest values that are worth waking another core for.
	shareValues = 1 << 16
)

// packShared is packRecords on several cores, for a list so long that reading it is what takes the time.
// The script waits meanwhile, so nothing changes the list.
func packShared(target []byte, record *layout.Record, values []lua.Value) (failed int, err error) {
	const mostCores = 4 // more would only wait for memory
	if len(values) < 2*shareValues {
		return packRecords(target, record, values)
	}
	width, cores := len(record.Fields()), min(len(values)/shareValues, runtime.GOMAXPROCS(0), mostCores)
	var (
		others   sync.WaitGroup
		failures [mostCores]int
		errs     [mostCores]error
	)
	pack := func(part int) {
		first, end := len(values)/width*part/cores, len(values)/width*(part+1)/cores
		at, err := packRecords(target[first*record.Size():end*record.Size()], record, values[first*width:end*width])
		failures[part], errs[part] = first*width+at, err
	}
	for part := 1; part < cores; part++ {
		others.Go(func() { pack(part) })
	}
	pack(0)
	others.Wait()
	for part, err := range errs {
		if err != nil {
			return failures[part], err
		}
	}
	return 0, nil
}

// packRecords is packValues for any number of records. A block that holds anything
// unusual, a mistake included, is left to packValues.
func packRecords(target []byte, record *layout.Record, values []lua.Value) (failed int, err error) {
	width := len(record.Fields())
	if len(values) <= blockValues { // spares a short list the division
		return packBlock(target, record, values)
	}
	records := max(minColumnRecords, blockValues/width)
	for done := 0; done < len(values); done, target = done+records*width, target[min(records*record.Size(), len(target)):] {
		block := values[done:min(done+records*width, len(values))]
		if failed, err := packBlock(target, record, block); err != nil {
			return done + failed, err
		}
	}
	return 0, nil
}

func packBlock(target []byte, record *layout.Record, block []lua.Value) (failed int, err error) {
	if len(block) >= minColumnRecords*len(record.Fields()) && packColumns(target, record, block) {
		return 0, nil
	}
	return packValues(target, record, block)
}

func packColumns(target []byte, record *layout.Record, values []lua.Value) bool {
	width, size := len(record.Fields()), record.Size()
	for i, field := range record.Fields() {
		var ok bool
		switch to, from := target[field.Offset:], values[i:]; field.Kind {
		case layout.Float32:
			ok = packFloats(to, size, from, width)
		case layout.Bits32:
			ok = packIntegers[uint32](to, size, from, width)
		case layout.Bits16:
			ok = packIntegers[uint16](to, size, from, width)
		case layout.Bits8:
			ok = packIntegers[uint8](to, size, from, width)
		}
		if !ok {
			return false
		}
	}
	return true
}

func packFloats(target []byte, size int, values []lua.Value, width int) bool {
	for i, at := uint(0), 0; i < uint(len(values)); i, at = i+uint(width), at+size {
		number, ok := values[i].AsNumber()
		if !ok {
			return false
		}
		binary.LittleEndian.PutUint32(target[at:at+4], math.Float32bits(float32(number)))
	}
	return true
}

func packIntegers[T uint8 | uint16 | uint32](target []byte, size int, values []lua.Value, width int) bool {
	for i, at := uint(0), 0; i < uint(len(values)); i, at = i+uint(width), at+size {
		integer, ok := values[i].AsInt()
		if !ok || !layout.FitsBits[T](integer) {
			return false
		}
		switch int64(^T(0)) {
		case math.MaxUint32:
			binary.LittleEndian.PutUint32(target[at:at+4], uint32(integer))
		case math.MaxUint16:
			binary.LittleEndian.PutUint16(target[at:at+2], uint16(integer))
		default:
			target[at] = byte(integer)
		}
	}
	return true
}
