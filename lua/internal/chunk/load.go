package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

var (
	errTruncated = errors.New("truncated chunk")
	errOverflow  = errors.New("integer overflow")
	errCorrupted = errors.New("corrupted chunk")
	errTooDeep   = errors.New("functions are nested too deeply")
)

// Load reads and verifies a binary chunk. The chunk's name is only for errors.
func Load(data, chunkName string) (*bytecode.Proto, error) {
	return LoadMetered(data, chunkName, bytecode.Unmetered)
}

// LoadMetered is [Load] for a chunk whose size a script controls.
func LoadMetered(data, chunkName string, meter bytecode.Meter) (*bytecode.Proto, error) {
	r := reader{rest: data, meter: meter}
	for _, part := range header {
		if r.take(len(part.bytes)) != part.bytes {
			r.fail(errors.New(part.complaint))
		}
	}
	r.source = r.text()
	p := r.function()
	if r.refusal != nil {
		return nil, r.refusal
	}
	if r.err == nil {
		r.err = Verify(p)
	}
	if r.err != nil {
		return nil, fmt.Errorf("%s: bad binary format (%w)", displayName(chunkName), r.err)
	}
	return p, nil
}

func displayName(chunkName string) string {
	switch {
	case strings.HasPrefix(chunkName, "@"), strings.HasPrefix(chunkName, "="):
		return chunkName[1:]
	case strings.HasPrefix(chunkName, Signature[:1]):
		return "binary string"
	}
	return chunkName
}

// reader keeps the first error, and from then on finds only zeros and empty lists.
type reader struct {
	rest   string
	err    error
	source string
	texts  []string
	depth  int

	meter   bytecode.Meter
	items   int
	refusal error
}

// countItem tells the meter of one more item in any list.
func (r *reader) countItem() {
	const bytesPerItem, itemsPerReading = 64, 1024
	if r.items++; r.items%itemsPerReading != 0 {
		return
	}
	if err := r.meter(r.items * bytesPerItem); err != nil {
		r.refusal = err
		r.fail(err)
	}
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.rest, r.err = "", err
	}
}

func (r *reader) take(count int) string {
	if count > len(r.rest) {
		r.fail(errTruncated)
		return ""
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) word(size int) uint64 {
	var bytes [8]byte
	copy(bytes[:], r.take(size))
	return binary.LittleEndian.Uint64(bytes[:])
}

func (r *reader) number() int {
	var bytes [binary.MaxVarintLen64]byte
	n, size := binary.Uvarint(bytes[:copy(bytes[:], r.rest)])
	switch {
	case size == 0:
		r.fail(errTruncated)
	case size < 0 || n > math.MaxInt32:
		r.fail(errOverflow)
	default:
		r.take(size)
		return int(n)
	}
	return 0
}

func (r *reader) text() string {
	index := r.number()
	if index > len(r.texts) {
		r.fail(errCorrupted)
		return ""
	}
	if index == len(r.texts) {
		r.texts = append(r.texts, strings.Clone(r.take(r.number())))
	}
	return r.texts[index]
}

// readList grows its list as items arrive, so a false count costs no memory.
func readList[T any](r *reader, read func() T) []T {
	var list []T
	for count := r.number(); count > 0 && r.err == nil; count-- {
		list = append(list, read())
		r.countItem()
	}
	return list
}

func (r *reader) function() *bytecode.Proto {
	if r.depth++; r.depth > bytecode.MaxDepth {
		r.fail(errTooDeep)
	}
	p := &bytecode.Proto{
		Source:    r.source,
		FirstLine: r.number(),
		LastLine:  r.number(),
		Params:    r.number(),
		IsVararg:  r.number() != 0,
		FrameSize: r.number(),
		Code:      readList(r, r.instruction),
		Constants: readList(r, r.constant),
		Upvalues:  readList(r, r.upvalue),
		Protos:    readList(r, r.function),
		Lines:     readList(r, func() int32 { return int32(r.number()) }),
		Locals:    readList(r, r.local),
	}
	r.depth--
	return p
}

func (r *reader) instruction() bytecode.Instruction {
	w := r.word(instructionSize)
	return bytecode.Instruction{Op: bytecode.Op(w), D: uint8(w >> 8), A: uint16(w >> 16), B: uint16(w >> 32), C: uint16(w >> 48)}
}

func (r *reader) constant() bytecode.Constant {
	c := bytecode.Constant{Kind: bytecode.ConstantKind(r.word(1))}
	switch {
	case c.IsNumber():
		c.Bits = r.word(8)
	case c.Kind == bytecode.StringConstant:
		c.String = r.text()
	case c.Kind > bytecode.StringConstant:
		r.fail(errCorrupted)
	}
	return c
}

func (r *reader) upvalue() bytecode.Upvalue {
	return bytecode.Upvalue{InRegister: r.number() != 0, Index: uint8(r.word(1)), Name: r.text()}
}

func (r *reader) local() bytecode.Local {
	return bytecode.Local{Name: r.text(), Start: r.number(), End: r.number()}
}
