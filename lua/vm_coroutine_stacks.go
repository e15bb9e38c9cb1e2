package lua

// A coroutine that has returned gives its stack and frames to the next one that is made,
// since they are most of its memory, and keeps a stack with no room that all such share.

type spareStacks struct {
	list  []spareStack
	empty [1 + stackSlack]Value
}

type spareStack struct {
	stack  []Value
	frames *frame
}

const (
	maxSpareStacks = 256
	maxSpareSlots  = 4 * initialStack
	maxSpareFrames = 8
	// firstStack is enough for a coroutine that calls little.
	firstStack = 16 - stackSlack
)

func (g *global) newThread() *State {
	var parts spareStack
	if last := len(g.spare.list) - 1; last >= 0 {
		parts = g.spare.list[last]
		g.charge(threadSize)
		g.spare.list[last], g.spare.list = spareStack{}, g.spare.list[:last]
	} else {
		g.charge(threadSize + firstStack*slotSize + 2*frameSize)
		frames := new([2]frame)
		frames[0].next, frames[1].prev = &frames[1], &frames[0]
		parts = spareStack{make([]Value, firstStack+stackSlack), &frames[0]}
	}
	L := new(State)
	L.g, L.top, L.frame = g, 1, &L.root
	L.useStack(parts.stack)
	L.root.base, L.root.role, L.root.next = &L.stack[1], roleRoot, parts.frames
	parts.frames.prev = &L.root
	return L
}

// retire takes the stack from a coroutine that has returned.
func (L *State) retire() {
	spare, frames := &L.g.spare, L.root.next
	// Only crafted bytecode leaves variables open.
	if len(L.open)+len(L.toClose) > 0 {
		return
	}
	if len(L.stack) <= maxSpareSlots && len(spare.list) < maxSpareStacks {
		clear(L.stack)
		frames.prev = nil
		for f, kept := frames, 1; f != nil; f, kept = f.next, kept+1 {
			if f.base, f.pc, f.closure = nil, nil, nil; kept == maxSpareFrames {
				f.next = nil
			}
		}
		spare.list = append(spare.list, spareStack{L.stack, frames})
	}
	L.useStack(spare.empty[:])
	L.root.base, L.root.next, L.top = &L.stack[1], nil, 1
}
