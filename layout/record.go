package layout

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxRecordSize is the size of the largest record, in bytes.
const MaxRecordSize = 1 << 16

const (
	paddingCode = "x"
	blanks      = " \t\r\n"
	digits      = "0123456789"
)

// A Field is the place of one value in a record.
type Field struct {
	Offset uint16
	Kind   Kind
}

// A Record is a compiled layout string: the encoding of a fixed number of
// values in a fixed number of bytes, with no alignment.
type Record struct {
	text    string
	fields  []Field
	size    int
	hasGaps bool
}

// Parse compiles a layout string, such as "fffd" or "3f 4nb". It is a row of
// codes, each with an optional repeat count before it. Blanks between them mean
// nothing.
//
//	f h F    float of 32, 16, 64 bits
//	d w b    integer of 32, 16, 8 bits, given signed or unsigned, read unsigned
//	D W B    signed integer of 32, 16, 8 bits
//	nw nb    0…1 in 16, 8 bits
//	nW nB    −1…1 in 16, 8 bits
//	x        one byte of padding, which takes no value
func Parse(text string) (*Record, error) { return parse(text, kinds[:Ignored]) }

// ParseTransient is [Parse] for the formats of transient buffers, which also
// have "s": it takes a value and skips four bytes.
func ParseTransient(text string) (*Record, error) { return parse(text, kinds[:]) }

// MustParse is [Parse] for strings fixed in a program's source: it panics on a mistake.
func MustParse(text string) *Record {
	record, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return record
}

func parse(text string, allowed []kindInfo) (*Record, error) {
	record := &Record{text: text}
	rest := strings.TrimLeft(text, blanks)
	if rest == "" {
		return nil, errors.New("layout string is empty")
	}
	for rest != "" {
		after, err := record.parseItem(rest, allowed)
		if err != nil {
			return nil, fmt.Errorf("layout %s, position %d: %w", quote(text), len(text)-len(after)+1, err)
		}
		rest = strings.TrimLeft(after, blanks)
	}
	if len(record.fields) == 0 {
		return nil, fmt.Errorf("layout %s has only padding", quote(text))
	}
	return record, nil
}

// parseItem adds one counted code. It returns the text after it, or on an
// error the text from the mistake on.
func (r *Record) parseItem(item string, allowed []kindInfo) (string, error) {
	code := strings.TrimLeft(item, digits)
	count := 1
	if len(code) < len(item) {
		count = 0
		for _, digit := range item[:len(item)-len(code)] {
			count = min(count*10+int(digit-'0'), MaxRecordSize+1)
		}
		if count == 0 {
			return item, errors.New("a repeat count must be at least 1")
		}
		if code == "" || strings.IndexByte(blanks, code[0]) >= 0 {
			return item, errors.New("a repeat count goes right before its code, as in \"3f\"")
		}
	}
	if after, found := strings.CutPrefix(code, paddingCode); found {
		r.hasGaps = true
		if err := r.grow(count); err != nil {
			return item, err
		}
		return after, nil
	}
	for kind, info := range allowed {
		after, found := strings.CutPrefix(code, info.code)
		if !found {
			continue
		}
		start := r.size
		if err := r.grow(count * info.size); err != nil {
			return item, err
		}
		for offset := start; offset < r.size; offset += info.size {
			r.fields = append(r.fields, Field{Offset: uint16(offset), Kind: Kind(kind)})
		}
		r.hasGaps = r.hasGaps || Kind(kind) == Ignored
		return after, nil
	}
	return code, unknownCode(code, allowed)
}

func (r *Record) grow(bytes int) error {
	if r.size += bytes; r.size > MaxRecordSize {
		return fmt.Errorf("a record may have at most %d bytes", MaxRecordSize)
	}
	return nil
}

func unknownCode(rest string, allowed []kindInfo) error {
	var codes []string
	for _, info := range allowed {
		codes = append(codes, info.code)
	}
	_, width := utf8.DecodeRuneInString(rest)
	return fmt.Errorf("unknown code %+q (expected one of %s %s)", rest[:width], strings.Join(codes, " "), paddingCode)
}

// quote keeps a message short when a file's contents were passed as a layout.
func quote(text string) string {
	const longest = 40
	if len(text) > longest {
		return fmt.Sprintf("%q...", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

// String returns the layout string.
func (r *Record) String() string { return r.text }

// Size returns the bytes in a record, at least 1.
func (r *Record) Size() int { return r.size }

// Fields returns a field for each value of a record, at least one, in order.
// The caller must not change them.
func (r *Record) Fields() []Field { return r.fields }

// HasGaps reports whether packing leaves some of a record's bytes as they were.
func (r *Record) HasGaps() bool { return r.hasGaps }

// Pack stores whole records of values at the start of target, and leaves their
// padding as it is. After a value that does not fit, target is partly written.
func (r *Record) Pack(target []byte, values ...float64) error {
	width := len(r.fields)
	if len(values)%width != 0 {
		return fmt.Errorf("%d values are not whole records of %s, which takes %d", len(values), quote(r.text), width)
	}
	if records := len(values) / width; records > len(target)/r.size {
		return fmt.Errorf("%d records of %d bytes overrun %d bytes", records, r.size, len(target))
	}
	for first := 0; first < len(values); first, target = first+width, target[r.size:] {
		for i, field := range r.fields {
			if err := field.Kind.Put(target[field.Offset:], values[first+i]); err != nil {
				return fmt.Errorf("value %d: %w", first+i+1, err)
			}
		}
	}
	return nil
}

// Unpack appends the values of all whole records in source.
func (r *Record) Unpack(values []float64, source []byte) []float64 {
	for ; len(source) >= r.size; source = source[r.size:] {
		for _, field := range r.fields {
			values = append(values, field.Kind.Get(source[field.Offset:]))
		}
	}
	return values
}
