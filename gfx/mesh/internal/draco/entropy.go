package draco

// An ansState decodes an asymmetric numeral system: a number that sheds a symbol
// at a time, and is topped up with bytes from the end of its block.
type ansState struct {
	value  uint32
	unread []byte
}

// startANS reads a block whose state is kept at floor or above. The top two bits
// of the last byte say how many more bytes the first state has.
func (r *reader) startANS(floor uint32) ansState {
	block := r.block()
	if len(block) == 0 || len(block) <= int(block[len(block)-1]>>6) {
		r.fail("an entropy-coded block is too short")
		return ansState{}
	}
	size := 1 + int(block[len(block)-1]>>6)
	start := len(block) - size
	return ansState{value: floor + uint32(littleEndian(block[start:]))&(1<<(8*size-2)-1), unread: block[:start]}
}

func (s ansState) toppedUp(floor uint32) ansState {
	for s.value < floor && len(s.unread) > 0 {
		last := len(s.unread) - 1
		s.value, s.unread = s.value<<8|uint32(s.unread[last]), s.unread[:last]
	}
	return s
}

// A flagReader decodes booleans that all have one probability.
type flagReader struct {
	state ansState
	// chance is that of true, in 256ths.
	chance uint32
}

const flagFloor = 4096

func (r *reader) flags() flagReader {
	chance := 256 - uint32(r.byte())
	return flagReader{state: r.startANS(flagFloor), chance: chance}
}

func (f *flagReader) next() bool {
	if f.state.value < flagFloor {
		f.state = f.state.toppedUp(flagFloor)
	}
	share, slot := f.state.value>>8*f.chance, f.state.value&255
	if slot < f.chance {
		f.state.value = share + slot
		return true
	}
	f.state.value -= share + f.chance
	return false
}

// symbols reads count unsigned numbers, which come in tuples of a given size. It
// returns nil after an error.
func (d *decoder) symbols(count, tuple int) []int32 {
	const (
		tagged, direct             = 0, 1
		minPrecision, maxPrecision = 12, 20
	)
	if count == 0 {
		return d.ints(0)
	}
	switch scheme := d.byte(); scheme {
	case tagged:
		return d.unpack(d.codedSymbols(count/tuple, minPrecision), tuple)
	case direct:
		return d.codedSymbols(count, min(max(3*uint(d.byte())/2, minPrecision), maxPrecision))
	default:
		d.fail("there is no symbol coding %d", scheme)
		return nil
	}
}

// unpack reads a tuple of plain bit fields for each of the widths.
func (d *decoder) unpack(widths []int32, tuple int) []int32 {
	values := d.ints(len(widths) * tuple)
	if values == nil {
		return nil
	}
	fields := bitReader{data: d.rest} // the specification pads each tuple to a byte
	for i, width := range widths {
		if uint32(width) > 32 {
			d.fail("a number has %d bits", uint32(width))
			return nil
		}
		for k := i * tuple; k < (i+1)*tuple; k++ {
			values[k] = int32(fields.read(int(width)))
		}
	}
	if d.bytes(fields.bytesUsed()); d.err != nil {
		return nil
	}
	return values
}

// A symbolRange is the run of slots that stand for a symbol: the more, the
// likelier it is.
type symbolRange struct {
	symbol       int32
	first, slots uint32
}

// codedSymbols reads the symbols' shares of 2^precision slots, and then count
// symbols.
func (d *decoder) codedSymbols(count int, precision uint) []int32 {
	ranges := d.symbolRanges(1 << precision)
	floor := uint32(4) << precision
	state := d.startANS(floor)
	owners, symbols := d.ints(1<<precision), d.ints(count)
	if d.err != nil {
		return nil
	}
	for i, r := range ranges {
		for slot := range r.slots {
			owners[r.first+slot] = int32(i)
		}
	}
	for start := 0; start < count; start += pollInterval {
		if d.stoppedAt(start) {
			return nil
		}
		state = state.decode(symbols[start:min(start+pollInterval, count)], owners, ranges, precision)
	}
	return symbols
}

func (s ansState) decode(symbols, owners []int32, ranges []symbolRange, precision uint) ansState {
	precision &= 31 // spares the shifts a check
	floor, mask := uint32(4)<<precision, uint32(1)<<precision-1
	for i := range symbols {
		s = s.toppedUp(floor)
		slot := s.value & mask
		r := &ranges[owners[slot]]
		s.value = s.value>>precision*r.slots + slot - r.first
		symbols[i] = r.symbol
	}
	return s
}

// symbolRanges lists only the symbols that occur, so its size is bounded by the
// bytes that it reads.
func (r *reader) symbolRanges(slots uint32) (ranges []symbolRange) {
	const absentRun = 3
	var taken uint32
	for symbol, alphabet := 0, r.count(maxElements, "symbols"); symbol < alphabet && taken <= slots && r.err == nil; symbol++ {
		lead := r.byte()
		if lead&3 == absentRun {
			symbol += int(lead >> 2)
		} else if share := uint32(lead>>2) | uint32(r.littleEndian(int(lead&3)))<<6; share > 0 {
			ranges = append(ranges, symbolRange{symbol: int32(symbol), first: taken, slots: share})
			taken += share
		}
	}
	if taken != slots {
		r.fail("the probabilities of its symbols do not add up to one")
	}
	return ranges
}
