package mesh

const (
	pageBits = 14
	pageSize = 1 << pageBits
)

// A list grows a page at a time. Growing a slice of unknown final size would
// copy it again and again, and leave several times its size as garbage.
type list[T any] struct {
	full  []*[pageSize]T
	last  []T
	count int
}

func (l *list[T]) add(value T) {
	if len(l.last) == pageSize {
		l.turnPage()
	}
	l.last = append(l.last, value)
	l.count++
}

func (l *list[T]) addAll(values []T) {
	for len(values) > 0 {
		if len(l.last) == pageSize {
			l.turnPage()
		}
		n := min(len(values), pageSize-len(l.last))
		l.last = append(l.last, values[:n]...)
		l.count += n
		values = values[n:]
	}
}

// padTo adds filler until the list has count values.
func (l *list[T]) padTo(count int, filler T) {
	for l.count < count {
		l.add(filler)
	}
}

// turnPage starts a whole page. Only the first grows by itself, so that short
// lists stay small.
func (l *list[T]) turnPage() {
	l.full = append(l.full, (*[pageSize]T)(l.last))
	l.last = make([]T, 0, pageSize)
}

func (l *list[T]) at(i int) *T {
	if page := i >> pageBits; page < len(l.full) {
		return &l.full[page][i&(pageSize-1)]
	}
	return &l.last[i&(pageSize-1)]
}
