package jpeg

import "errors"

// block has the coefficients of 8x8 samples, row by row.
type block [64]int16

// zigzag gives the place of each coefficient, in the order in which they are coded.
var zigzag = func() (places [64]uint8) {
	k := 0
	for diagonal := range 15 {
		for step := max(diagonal-7, 0); step <= min(diagonal, 7); step, k = step+1, k+1 {
			row := step
			if diagonal%2 == 0 {
				row = diagonal - step
			}
			places[k] = uint8(8*row + diagonal - row)
		}
	}
	return places
}()

// maxPasses is a first scan and a refinement for each further bit. It bounds the time that a file takes.
const maxPasses = 14

// A scan holds coefficients first to last of some components: their bits from shift up, or one more bit.
type scan struct {
	*entropyReader
	parts       []scanPart
	first, last uint
	shift       uint
	refines     bool
	emptyRun    int // blocks that have nothing new
}

type scanPart struct {
	*component
	dc, ac       *huffman
	across, down int // blocks in a unit
	previousDC   int
}

var errScanHeader = errors.New("a scan header is malformed, or names a missing table")

func (p *Picture) readScanHeader() (*scan, error) {
	body, err := p.segment()
	if err != nil {
		return nil, err
	}
	if len(body) < 6 || body[0] == 0 || len(body) < 4+2*int(body[0]) {
		return nil, errScanHeader
	}
	s := &scan{entropyReader: &p.entropy, last: 63}
	if tail := body[1+2*int(body[0]):]; p.progressive {
		s.first, s.last, s.shift, s.refines = uint(tail[0]), uint(tail[1]), uint(tail[2]&15), tail[2] > 15
		if s.first > s.last || s.last > 63 || s.first == 0 && s.last > 0 || s.first > 0 && body[0] > 1 {
			return nil, errScanHeader
		}
	}
	next := 0 // components come in the order of the frame, whose ids some writers repeat
	for i := range int(body[0]) {
		for next < len(p.components) && p.components[next].id != body[1+2*i] {
			next++
		}
		if next == len(p.components) {
			return nil, errScanHeader
		}
		c, tables := &p.components[next], body[2+2*i]
		next++
		if c.quantization == nil {
			c.quantization = p.quantization[c.table]
		}
		part := scanPart{component: c, dc: p.codes[0][tables>>4&3], ac: p.codes[1][tables&3], across: c.Across.Samples, down: c.Down.Samples}
		if c.quantization == nil || part.dc == nil && s.first == 0 && !s.refines || part.ac == nil && s.last > 0 {
			return nil, errScanHeader
		}
		for k := s.first; k <= s.last; k++ {
			if c.passes[k]++; c.passes[k] > maxPasses {
				return nil, errors.New("a coefficient has more scans than bits")
			}
		}
		s.parts = append(s.parts, part)
	}
	return s, nil
}

func (p *Picture) readScan() error {
	s, err := p.readScanHeader()
	if err != nil {
		return err
	}
	columns, rows := p.columns, p.rows
	if only := &s.parts[0]; len(s.parts) == 1 { // whose units are single blocks
		columns, rows, only.across, only.down = (only.Across.Of(p.Width)+7)/8, (only.Down.Of(p.Height)+7)/8, 1, 1
	}
	p.rest = s.load(p.rest)
	untilRestart := p.restartInterval
	for row := range rows {
		for column := range columns {
			if untilRestart == 0 && p.restartInterval > 0 {
				if err := p.restart(s); err != nil {
					return err
				}
				untilRestart = p.restartInterval
			}
			untilRestart--
			for i := range s.parts {
				s.readUnit(&s.parts[i], column, row)
			}
			if err := s.check(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Picture) restart(s *scan) error {
	marker, err := p.nextMarker()
	if err != nil || marker < firstRestart || marker > lastRestart {
		return errCutShort
	}
	p.rest, s.emptyRun = s.load(p.rest), 0
	for i := range s.parts {
		s.parts[i].previousDC = 0
	}
	return nil
}

func (s *scan) readUnit(part *scanPart, column, row int) {
	for y := row * part.down; y < (row+1)*part.down; y++ {
		for x := column * part.across; x < (column+1)*part.across; x++ {
			if part.blocks == nil {
				var b block
				s.readDC(part, &b)
				s.readAC(part.ac, &b, 1)
				part.reconstruct(&b, x, y)
				continue
			}
			switch b := &part.blocks[y*(part.Stride/8)+x]; {
			case s.first == 0 && s.refines:
				b[0] |= int16(s.bits(1)) << s.shift
			case s.first == 0:
				s.readDC(part, b)
			case s.refines:
				s.refineAC(part.ac, b)
			case s.emptyRun > 0:
				s.emptyRun--
			default:
				s.readAC(part.ac, b, s.first)
			}
		}
	}
}

func (s *scan) readDC(part *scanPart, b *block) {
	part.previousDC += s.signed(s.symbol(part.dc) & 15)
	b[0] = int16(part.previousDC << s.shift)
}

// readAC reads symbols that each give a run of zeros and the size of the coefficient after it.
// Most of a file passes through this loop, so it has the work of symbol and signed written out.
func (s *scan) readAC(code *huffman, b *block, k uint) {
	r, last, shift := s.entropyReader, s.last, s.shift&15
	at := r.at
	for ; k <= last; k++ {
		bits := r.peek(at)
		entry := uint(code.quick[bits>>(64-quickBits)])
		symbol, length := entry>>8, entry&0xFF
		if length == 0 {
			symbol, length = code.long(bits)
		}
		zeros, size := symbol>>4, symbol&15
		at, k = at+length+size, k+zeros
		if size != 0 {
			b[zigzag[k&63]&63] = int16(extend(bits<<(length&63), size) << shift)
		} else if zeros < 15 {
			r.at = at
			s.emptyRun = 1<<zeros + r.bits(zeros) - 1
			return
		}
	}
	r.at = at
}

// refineAC adds a bit to each coefficient. Those that are still zero are counted in runs, as at
// first, and the bits of the others follow each symbol.
func (s *scan) refineAC(code *huffman, b *block) {
	k := s.first
	for ; s.emptyRun == 0 && k <= s.last; k++ {
		symbol, fresh := s.symbol(code), int16(0)
		zeros := symbol >> 4
		if symbol&15 != 0 {
			fresh = int16(2*s.bits(1)-1) << s.shift
		} else if zeros < 15 {
			s.emptyRun = 1<<zeros + s.bits(zeros)
			break
		}
		if k = s.refineOver(b, k, zeros); k <= s.last {
			b[zigzag[k]] = fresh
		}
	}
	if s.emptyRun > 0 {
		s.emptyRun--
		s.refineOver(b, k, 64)
	}
}

// refineOver passes a number of zeros from k on, and returns the place of the next.
func (s *scan) refineOver(b *block, k, zeros uint) uint {
	r, last, shift := s.entropyReader, s.last, s.shift&15
	for ; k <= last; k++ {
		if value := &b[zigzag[k&63]&63]; *value != 0 {
			*value += int16(r.peek(r.at)>>63) << shift * (*value>>15 | 1)
			r.at++
		} else if zeros--; int(zeros) < 0 {
			break
		}
	}
	return k
}
