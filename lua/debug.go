package lua

import (
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Frame is a call in progress. It is valid until that call returns.
type Frame struct {
	thread *State
	*frame
}

// Frame returns the call at a level of the thread: 0 is the running function, 1 its caller.
func (L *State) Frame(level int) (Frame, bool) {
	L.enter()
	for f := L.frame; f != nil && level >= 0; f = f.prev {
		if f.isFunction() {
			if level == 0 {
				return Frame{L, f}, true
			}
			level--
		}
	}
	return Frame{}, false
}

// Function returns the function that was called.
func (f Frame) Function() Value {
	if f.closure != nil {
		return f.closure.value()
	}
	return *f.base.plus(-1)
}

// Line returns the line in progress, or -1 if there is none to tell.
func (f Frame) Line() int {
	if f.closure == nil {
		return -1
	}
	return f.closure.proto.line(f.closure.proto.index(f.pc))
}

func (f Frame) where() string {
	if f.closure == nil {
		return ""
	}
	return f.closure.proto.where(f.closure.proto.index(f.pc))
}

func (p *proto) where(pc int) string {
	if line := p.line(pc); line > 0 {
		return bytecode.ChunkID(p.Source) + ":" + strconv.Itoa(line) + ": "
	}
	return ""
}

// IsTailCall reports whether the call replaced its caller's frame.
func (f Frame) IsTailCall() bool { return f.flags&flagTail != 0 }

// Name returns the name under which the function was called, and its kind, such as
// "global" or "method". Both are empty if that cannot be told.
func (f Frame) Name() (name, kind string) {
	if f.IsTailCall() {
		return "", ""
	}
	return f.prev.calleeName()
}

// calleeName names what this frame is calling.
func (f *frame) calleeName() (name, kind string) {
	switch {
	case f.flags&flagHook != 0:
		return "?", "hook"
	case f.flags&flagFinalizer != 0:
		return "__gc", "metamethod"
	case f.closure == nil:
		return "", ""
	}
	var event Value
	switch op := f.op(); op {
	case bytecode.Call, bytecode.TailCall:
		p := f.closure.proto
		kind, name = p.DescribeRegister(p.index(f.pc), int(f.pc.A/slotSize))
		return name, kind
	case bytecode.ForInCall:
		return "for iterator", "for iterator"
	case bytecode.GetUpField, bytecode.GetField, bytecode.GetIndex, bytecode.GetInt, bytecode.Self, bytecode.SelfIndex:
		event = eventIndex
	case bytecode.SetUpField, bytecode.SetField, bytecode.SetIndex, bytecode.SetIndexK, bytecode.SetInt:
		event = eventNewIndex
	case bytecode.Neg:
		event = OpNeg.Event()
	case bytecode.BNot:
		event = OpBNot.Event()
	case bytecode.Len:
		event = eventLen
	case bytecode.Concat:
		event = eventConcat
	case bytecode.Eq:
		event = eventEq
	case bytecode.Lt, bytecode.LtK, bytecode.GtK:
		event = eventLt
	case bytecode.Le, bytecode.LeK, bytecode.GeK:
		event = eventLe
	case bytecode.Close, bytecode.Return:
		event = eventClose
	default:
		if op < bytecode.Add || op > bytecode.ShrK {
			return "", ""
		}
		event = Operator((op - bytecode.Add) % (bytecode.AddK - bytecode.Add)).Event()
	}
	return strings.TrimPrefix(event.text(), "__"), "metamethod"
}

// Local returns the name and value of local variable n, from 1, or of extra argument
// -n. The name is empty if there is no such variable.
func (f Frame) Local(n int) (name string, value Value) {
	name, slot := f.findLocal(n)
	if slot == nil {
		return "", Nil
	}
	return name, *slot
}

// SetLocal sets what [Frame.Local] gets, and returns its name.
func (f Frame) SetLocal(n int, value Value) (name string) {
	name, slot := f.findLocal(n)
	if slot == nil {
		return ""
	}
	for _, up := range f.thread.open {
		if up.value == slot {
			f.thread.g.variableChanged(up)
		}
	}
	*slot = value
	f.thread.g.touch(f.thread)
	return name
}

func (f Frame) findLocal(n int) (name string, slot *Value) {
	L := f.thread
	name = "(C temporary)"
	if f.closure != nil {
		if extra := L.extraArgs(f.frame); n < 0 && n >= -len(extra) {
			return "(vararg)", &extra[-n-1]
		}
		p := f.closure.proto
		if n > 0 && n <= p.FrameSize {
			if name := p.LocalName(max(0, p.index(f.pc)), n-1); name != "" {
				return name, f.base.plus(n - 1)
			}
		}
		name = "(temporary)"
	}
	end := L.top
	if f.frame != L.frame {
		end = L.slotOf(f.next.base) - 1 - int(f.next.shift)
	}
	if n < 1 || n > end-L.slotOf(f.base) {
		return "", nil
	}
	return name, f.base.plus(n - 1)
}
