package membuf

import "math/bits"

const (
	// emptyClass holds storage without bytes of its own.
	emptyClass = 0
	// classCount covers sizes up to MaxSize.
	classCount = 105
	// storageOverhead is charged for each retained block on top of its
	// capacity, so that the limit bounds tiny blocks too.
	storageOverhead = 72
	// agingPeriod is the number of frames for which a block may lie unused
	// before it is a candidate for dropping.
	agingPeriod = 256
)

// sizeClass rounds a size up to a capacity: in steps of 16 bytes up to 64, and
// then in four steps for each doubling, which wastes less than a quarter.
func sizeClass(size int) (class, capacity int) {
	if size <= 64 {
		class = (size + 15) / 16
		return class, class * 16
	}
	shift := bits.Len(uint(size-1)) - 3
	steps := (size-1)>>shift + 1 // 5 to 8
	return (shift-4)*4 + steps, int(min(int64(steps)<<shift, MaxSize))
}

// shelves keep freed storage by size class, up to a limit in bytes.
type shelves struct {
	limit, retained int
	frames          int
	classes         [classCount]shelf
}

type shelf struct {
	stack []*storage
	// idle is the lowest height of the stack in this aging period: the blocks
	// below it were not needed.
	idle int
}

func (s *shelves) take(class int) *storage {
	shelf := &s.classes[class]
	top := len(shelf.stack) - 1
	if top < 0 {
		return nil
	}
	block := shelf.stack[top]
	shelf.stack[top] = nil
	shelf.stack = shelf.stack[:top]
	shelf.idle = min(shelf.idle, top)
	s.retained -= cap(block.bytes) + storageOverhead
	return block
}

func (s *shelves) put(block *storage) bool {
	cost := cap(block.bytes) + storageOverhead
	if cost > s.limit-s.retained {
		return false
	}
	class, _ := sizeClass(cap(block.bytes))
	s.classes[class].stack = append(s.classes[class].stack, block)
	s.retained += cost
	return true
}

// age counts a frame. At the end of a period it drops the blocks that were
// not needed, so that sizes no longer in use do not fill the limit, and
// reports true.
func (s *shelves) age() bool {
	if s.frames++; s.frames < agingPeriod {
		return false
	}
	s.frames = 0
	for i := range s.classes {
		shelf := &s.classes[i]
		if shelf.idle > 0 {
			for _, block := range shelf.stack[:shelf.idle] {
				s.retained -= cap(block.bytes) + storageOverhead
				block.bytes = nil
			}
			shelf.stack = append([]*storage(nil), shelf.stack[shelf.idle:]...)
		}
		shelf.idle = len(shelf.stack)
	}
	return true
}
