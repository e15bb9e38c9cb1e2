package isolate

// A host and its child take turns on a pair of pipes. Each message is a header, followed by a list
// of values: the bytes of those do not pass through gob, which would copy them twice more.
//
//	child: ready   host: run   child: output, frames, values, a picture and questions about files,
//	which the host answers; then done, and ready again once it has cleaned up.

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"time"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

type kind uint8

const (
	kindReady kind = iota + 1
	kindRun
	kindStdout
	kindStderr
	kindFrame
	kindValues
	kindPicture
	kindStat
	kindRead
	kindList
	kindAnswer
	kindDone
)

type header struct {
	Kind    kind
	Run     *run
	Name    string
	Files   []fileInfo
	Failure *failure
	// Width and Height are those of a picture, which is the first value.
	Width, Height int
	Time          float64
}

// run is the part of a request that is data, with its pool's options.
type run struct {
	Options                                     Options
	Number                                      uint64
	Source, Script                              string
	Width, Height, Frames                       int
	Screenshot, Transparent, Windows, AllFrames bool
	HasFiles, DiscardValues                     bool
}

type fileInfo struct {
	Base     string
	Bytes    int64
	Bits     os.FileMode
	Modified time.Time
}

// failure is an error on its way across.
type failure struct {
	Message, Traceback string
	Cause              int // 1 + its place in causes, or 0
	ExitCode           *int
}

var errCancelled = errors.New("cancelled by the host")

// causes are the errors that keep their identity.
var causes = []error{errCancelled, lua.ErrMemory, ErrLimit, os.ErrNotExist, os.ErrPermission}

// maxMessage bounds an error's text, which a script chooses.
const maxMessage = 64 << 10

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	clip := func(text string) string { return text[:min(len(text), maxMessage)] }
	f := &failure{Message: clip(err.Error())}
	if inLua, ok := errors.AsType[*lua.Error](err); ok {
		f.Traceback = clip(inLua.Traceback)
	}
	if exit, ok := errors.AsType[*lua.ExitError](err); ok {
		f.ExitCode = &exit.Code
	}
	for i, cause := range causes {
		if f.Cause == 0 && errors.Is(err, cause) {
			f.Cause = i + 1
		}
	}
	return f
}

func (f *failure) cause() error {
	switch {
	case f.ExitCode != nil:
		return &lua.ExitError{Code: *f.ExitCode}
	case f.Cause > 0 && f.Cause <= len(causes):
		return causes[f.Cause-1]
	}
	return errors.New(f.Message)
}

// wire is one end of the pipes.
type wire struct {
	pipe    *os.File
	out     *bufio.Writer
	in      *bufio.Reader
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newWire(from, to *os.File) *wire {
	w := &wire{pipe: to, out: bufio.NewWriter(to), in: bufio.NewReader(from)}
	w.encoder, w.decoder = gob.NewEncoder(w.out), gob.NewDecoder(w.in)
	return w
}

// send takes the values that [plain] gives.
func (w *wire) send(h header, values ...any) error {
	if err := w.encoder.Encode(h); err != nil {
		return err
	}
	w.write(values)
	return w.out.Flush() // which has kept any error
}

// receive refuses values that would take more than limit bytes.
func (w *wire) receive(limit int64) (h header, values []any, err error) {
	if err := w.decoder.Decode(&h); err != nil {
		return h, nil, err
	}
	r := valueReader{w.in, limit + valueSize, nil}
	values, _ = r.read().([]any)
	return h, values, r.err
}

// Each value is a tag and a number: its bits, its length or its count of items.
const (
	tagNil = iota
	tagBool
	tagInt
	tagFloat
	tagString
	tagBuffer
	tagList
	tagRecord
	tagMap
)

// valueSize is what a value counts as beside its bytes: about its room in a Go map or list.
const valueSize = 32

// plain returns Lua's values as Go data that can cross, and the bytes that they count as.
func plain(L *lua.State, values []lua.Value) (data []any, size int64, err error) {
	data = make([]any, len(values))
	for i, v := range values {
		if err = L.Decode(v, &data[i]); err == nil {
			data[i], err = measure(data[i], &size)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("value #%d cannot cross to another process: %w", i+1, err)
		}
	}
	return data, size, nil
}

// measure also puts the bytes of buffers, uncopied, and lists in place of what only Lua knows.
func measure(value any, size *int64) (_ any, err error) {
	*size += valueSize
	item := func(value any) (measured any) {
		if err == nil {
			measured, err = measure(value, size)
		}
		return measured
	}
	switch v := value.(type) {
	case nil, bool, int64, float64:
	case string:
		*size += int64(len(v))
	case []any:
		for i := range v {
			v[i] = item(v[i])
		}
	case map[string]any:
		for key := range v {
			item(key)
			v[key] = item(v[key])
		}
	case map[any]any:
		for key := range v {
			if _, isBuffer := item(key).(Buffer); isBuffer {
				return nil, errors.New("a memory buffer cannot be a key")
			}
			v[key] = item(v[key])
		}
	case lua.Value:
		b, ok := buffer.Get(v)
		if !ok {
			return nil, fmt.Errorf("it has a %s, which is not data", v.TypeName())
		}
		*size += int64(b.Len())
		return Buffer(b.Bytes()), b.Err()
	default:
		numbers := reflect.ValueOf(v)
		if numbers.Kind() != reflect.Slice {
			return nil, fmt.Errorf("it has a %T, which is not data", v)
		}
		*size += valueSize * int64(numbers.Len())
	}
	return value, err
}

func (w *wire) write(value any) {
	begin := func(tag byte, number uint64) {
		_, _ = w.out.Write(binary.AppendUvarint(append(w.out.AvailableBuffer(), tag), number))
	}
	switch v := value.(type) {
	case nil:
		begin(tagNil, 0)
	case bool:
		if v {
			begin(tagBool, 1)
		} else {
			begin(tagBool, 0)
		}
	case int64:
		begin(tagInt, uint64(v))
	case float64:
		begin(tagFloat, math.Float64bits(v))
	case string:
		begin(tagString, uint64(len(v)))
		_, _ = w.out.WriteString(v)
	case Buffer:
		begin(tagBuffer, uint64(len(v)))
		if len(v) > pipeSize && w.out.Flush() == nil {
			v = v[lendPages(w.pipe, v):]
		}
		_, _ = w.out.Write(v)
	case map[string]any:
		begin(tagRecord, uint64(len(v)))
		for key, item := range v {
			w.write(key)
			w.write(item)
		}
	case map[any]any:
		begin(tagMap, uint64(len(v)))
		for key, item := range v {
			w.write(key)
			w.write(item)
		}
	default:
		list := reflect.ValueOf(v)
		begin(tagList, uint64(list.Len()))
		for _, item := range list.Seq2() {
			switch {
			case item.CanFloat():
				w.write(item.Float())
			case item.CanInt():
				w.write(item.Int())
			case item.CanUint():
				w.write(int64(item.Uint()))
			default:
				w.write(item.Interface())
			}
		}
	}
}

// valueReader keeps its first error, and reads nils from then on.
type valueReader struct {
	in   *bufio.Reader
	room int64
	err  error
}

var errProtocol = errors.New("isolate: the other process sent nonsense")

// fits reports whether there is room for count things of a size.
func (r *valueReader) fits(count uint64, size int64) bool {
	if r.err == nil && (r.room < 0 || count > uint64(r.room/size)) {
		r.err = errProtocol
	}
	return r.err == nil
}

func (r *valueReader) read() any {
	var tag byte
	var number uint64
	if r.fits(1, valueSize) {
		r.room -= valueSize
		if tag, r.err = r.in.ReadByte(); r.err == nil {
			number, r.err = binary.ReadUvarint(r.in)
		}
	}
	switch {
	case r.err != nil || tag == tagNil:
	case tag == tagBool:
		return number != 0
	case tag == tagInt:
		return int64(number)
	case tag == tagFloat:
		return math.Float64frombits(number)
	case (tag == tagString || tag == tagBuffer) && r.fits(number, 1):
		r.room -= int64(number)
		bytes := make(Buffer, number)
		if _, r.err = io.ReadFull(r.in, bytes); tag == tagString {
			return string(bytes)
		}
		return bytes
	case tag == tagList && r.fits(number, valueSize):
		list := make([]any, number)
		for i := range list {
			list[i] = r.read()
		}
		return list
	case tag == tagRecord:
		return readMap[string](r, number)
	case tag == tagMap:
		return readMap[any](r, number)
	default:
		r.err = errProtocol
	}
	return nil
}

func readMap[K comparable](r *valueReader, count uint64) map[K]any {
	entries := map[K]any{}
	for ; count > 0 && r.err == nil; count-- {
		if key, ok := r.read().(K); ok && reflect.TypeOf(key).Comparable() {
			entries[key] = r.read()
		} else if r.err == nil {
			r.err = errProtocol
		}
	}
	return entries
}
