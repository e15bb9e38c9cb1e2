package text

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// MaxUnpacking limits how many times larger than their file a font's tables are.
const MaxUnpacking = 32

var errTruncated = errors.New("the font is truncated: the file ends within its list of tables")

// checkDirectory refuses a file whose tables are not all there. The font library would allocate
// whatever size they claim, and then go on without them.
func checkDirectory(file []byte, index int) error {
	word := func(at int) int {
		if at > len(file)-4 {
			return 0
		}
		return int(binary.BigEndian.Uint32(file[at:]))
	}
	// Where the count and the records are; and in a record, the table's place and its two sizes.
	count, records, recordSize, place, stored, unpacked := 4, 12, 16, 8, 12, 12
	fonts := 1
	switch string(file[:min(len(file), 4)]) {
	case "\x00\x01\x00\x00", "OTTO", "true":
	case "ttcf":
		fonts = word(8)
		start := word(12 + 4*max(index, 0))
		count, records = count+start, records+start
	case "wOFF":
		count, records, recordSize, place, stored = 12, 44, 20, 4, 8
	case "wOF2":
		return errors.New("WOFF 2 fonts are not read; unpack the file to TTF or OTF")
	default:
		return fmt.Errorf("not the contents of a TrueType or OpenType font: it begins %.24q", file)
	}
	end := records + recordSize*(word(count)>>16)
	if end > len(file) || fonts > len(file)/4 {
		return errTruncated
	}
	if index < 0 || index >= fonts {
		return fmt.Errorf("there is no font number %d: the file has %d", index+1, fonts)
	}
	total := 0
	for at := records; at < end; at += recordSize {
		if last := word(at+place) + word(at+stored); last > len(file) {
			return fmt.Errorf("the font is truncated: its table %q ends at byte %d, but the file has %d", file[at:at+4], last, len(file))
		}
		total += word(at + unpacked)
	}
	if total > MaxUnpacking*len(file) {
		return fmt.Errorf("the font is damaged: its tables claim %d bytes, more than %d times the file", total, MaxUnpacking)
	}
	return nil
}
