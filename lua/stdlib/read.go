package stdlib

import (
	"bytes"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// readFormats pushes a value for each format from argument first on, up to the first
// that gives nil, and returns the first value and how many there are. A single one is
// not pushed.
func readFormats(L *lua.State, s *stream, args lua.Args, first int) (value lua.Value, count int, err error) {
	switch formats := len(args.From(first)); formats {
	case 0:
		value, err = readLine(L, s, false)
		return value, 1, err
	case 1:
		value, err = readFormat(L, s, args, first)
		return value, 1, err
	default:
		reserveResults(L, formats, "too many arguments")
	}
	for next := lua.True; first+count <= len(args) && !next.IsNil(); count++ {
		if next, err = readFormat(L, s, args, first+count); err != nil {
			return lua.Nil, 0, err
		}
		if L.Push(next); count == 0 {
			value = next
		}
	}
	return value, count, nil
}

func returnRead(L *lua.State, value lua.Value, count int) lua.Value {
	if count == 1 {
		return value
	}
	return L.ReturnPushed(count)
}

func readFormat(L *lua.State, s *stream, args lua.Args, n int) (lua.Value, error) {
	if args.Get(n).IsNumber() {
		return readCount(L, s, args.Int(n))
	}
	switch byteOrZero(strings.TrimPrefix(args.String(n), "*"), 0) {
	case 'l':
		return readLine(L, s, false)
	case 'L':
		return readLine(L, s, true)
	case 'n':
		return readNumber(L, s)
	case 'a':
		return readAll(L, s)
	}
	return args.Errorf(n, "invalid format"), nil
}

func readLine(L *lua.State, s *stream, keepBreak bool) (lua.Value, error) {
	b := takeBuffer(L)
	defer b.release()
	for {
		if err := s.fill(); err != nil {
			if err = unlessEOF(err); err != nil || len(b.bytes) == 0 {
				return lua.Nil, err
			}
			return b.result(), nil
		}
		piece, end := s.unread, bytes.IndexByte(s.unread, '\n')
		if s.unread = s.unread[end+1:]; end < 0 {
			s.unread = nil
		} else if piece = piece[:end]; keepBreak {
			piece = piece[:end+1]
		}
		if end >= 0 && len(b.bytes) == 0 {
			return copyString(L, piece), nil
		}
		if b.addBytes(piece); end >= 0 {
			return b.result(), nil
		}
	}
}

func readCount(L *lua.State, s *stream, count int64) (lua.Value, error) {
	if count < 0 { // C Lua takes it as a huge size
		L.CheckMemory(math.MaxInt)
	}
	if err := s.fill(); err != nil {
		return lua.Nil, unlessEOF(err)
	}
	if count > int64(len(s.unread)) {
		return readUpTo(L, s, int(min(count, math.MaxInt)))
	}
	piece := s.unread[:count]
	s.unread = s.unread[count:]
	return copyString(L, piece), nil
}

func readAll(L *lua.State, s *stream) (lua.Value, error) { return readUpTo(L, s, math.MaxInt) }

// readUpTo takes memory for what there is to read, not for what was asked.
func readUpTo(L *lua.State, s *stream, limit int) (lua.Value, error) {
	b := takeBuffer(L)
	defer b.release()
	if limit > maxKeptBuffer {
		b.reserve(int(min(int64(limit), s.bytesLeft()+1)))
	}
	b.addBytes(s.unread)
	s.unread = nil
	for len(b.bytes) < limit {
		b.reserve(1)
		n, err := s.readDirectly(b.bytes[len(b.bytes):min(cap(b.bytes), limit)])
		if err != nil {
			return b.result(), unlessEOF(err)
		}
		b.bytes = b.bytes[:len(b.bytes)+n]
		L.CheckInterrupt()
	}
	return b.result(), nil
}

// bytesLeft returns how much of a regular file lies ahead, and otherwise 0.
func (s *stream) bytesLeft() int64 {
	file, ok := s.reader.(interface {
		fs.File
		io.Seeker
	})
	if !ok {
		return 0
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	position, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0
	}
	return max(0, info.Size()-position) + int64(len(s.unread))
}

// maxNumeral is the longest numeral that the format "n" reads.
const maxNumeral = 200

// numeralScanner takes the longest input that starts like a numeral.
type numeralScanner struct {
	*stream
	text    [maxNumeral]byte
	length  int
	tooLong bool
	err     error
}

var (
	signs, zeroDigit, hexMarks, decimalPoint = setOf("+-"), setOf("0"), setOf("xX"), setOf(".")
	decimalExponents, hexExponents           = setOf("eE"), setOf("pP")
)

func (n *numeralScanner) sees(set *byteSet) bool {
	if len(n.unread) == 0 && n.err == nil {
		n.err = n.fill()
	}
	return len(n.unread) > 0 && set.has(n.unread[0])
}

func (n *numeralScanner) accept(set *byteSet) bool {
	if !n.sees(set) {
		return false
	}
	if n.tooLong = n.length == maxNumeral; n.tooLong {
		return false
	}
	n.text[n.length], n.unread = n.unread[0], n.unread[1:]
	n.length++
	return true
}

func (n *numeralScanner) acceptAll(set *byteSet) (some bool) {
	for n.accept(set) {
		some = true
	}
	return some
}

func readNumber(L *lua.State, s *stream) (lua.Value, error) {
	n := numeralScanner{stream: s}
	for n.sees(classes['s']) {
		s.unread = s.unread[1:]
		L.CheckInterrupt()
	}
	n.accept(&signs)
	digits, exponents := classes['d'], &decimalExponents
	hasDigits := n.accept(&zeroDigit)
	if hasDigits && n.accept(&hexMarks) {
		digits, exponents, hasDigits = classes['x'], &hexExponents, false
	}
	hasDigits = n.acceptAll(digits) || hasDigits
	if n.accept(&decimalPoint) {
		hasDigits = n.acceptAll(digits) || hasDigits
	}
	if hasDigits && n.accept(exponents) {
		n.accept(&signs)
		n.acceptAll(classes['d'])
	}
	if n.tooLong {
		return lua.Nil, nil
	}
	value, _ := lua.String(string(n.text[:n.length])).ToNumeric()
	return value, unlessEOF(n.err)
}
