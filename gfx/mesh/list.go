package mesh

import "github.com/luagfx/luagfx/internal/large"

const (
	pageBits  = 14
	pageSize  = 1 << pageBits
	slabPages = 32
)

// A list grows a page at a time. Growing a slice of unknown final size would
// copy it again and again, and leave several times its size as garbage.
type list[T any] struct {
	// pages all have pageSize elements, but for an only one. That grows by itself,
	// so that short lists stay small.
	pages [][]T
	// unused is the rest of the last page.
	unused []T
	// spare is pages that were allocated ahead, so that long lists lie in large blocks.
	spare []T
	count int
}

func (l *list[T]) add(value T) {
	if len(l.unused) == 0 {
		l.grow()
	}
	l.unused[0] = value
	l.unused = l.unused[1:]
	l.count++
}

func (l *list[T]) addAll(values []T) {
	for len(values) > 0 {
		if len(l.unused) == 0 {
			l.grow()
		}
		n := copy(l.unused, values)
		l.unused, l.count, values = l.unused[n:], l.count+n, values[n:]
	}
}

// padTo adds filler until the list has count values.
func (l *list[T]) padTo(count int, filler T) {
	for l.count < count {
		l.add(filler)
	}
}

func (l *list[T]) grow() {
	if l.count >= slabPages*pageSize/4 {
		if len(l.spare) == 0 {
			l.spare = large.Make[T](min(2*l.count, slabPages*pageSize))
		}
		l.unused, l.spare = l.spare[:pageSize], l.spare[pageSize:]
		l.pages = append(l.pages, l.unused)
		return
	}
	if l.count == 0 || l.count >= pageSize {
		l.unused = make([]T, min(max(l.count, 4), pageSize))
		l.pages = append(l.pages, l.unused)
		return
	}
	page := make([]T, 4*l.count)
	l.pages[0], l.unused = page, page[copy(page, l.pages[0]):]
}

func (l *list[T]) at(i int) *T { return &l.pages[i>>pageBits][i&(pageSize-1)] }
