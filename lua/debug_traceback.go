package lua

import (
	"fmt"
	"strings"
)

// A long traceback shows this many calls from each end.
const (
	tracebackHead = 10
	tracebackTail = 11
)

// Traceback lists the thread's calls from a level outwards, as debug.traceback does.
func (L *State) Traceback(level int) string {
	var calls []Frame
	if start, ok := L.Frame(level); ok {
		for f := start.frame; f != nil; f = f.prev {
			if f.isFunction() {
				calls = append(calls, Frame{L, f})
			}
		}
	}
	var text strings.Builder
	text.WriteString("stack traceback:")
	for i := 0; i < len(calls); i++ {
		if skipped := len(calls) - tracebackHead - tracebackTail; i == tracebackHead && skipped > 1 {
			// C Lua reports one fewer than it skips.
			fmt.Fprintf(&text, "\n\t...\t(skipping %d levels)", skipped-1)
			i += skipped
		}
		f := calls[i]
		where := f.where()
		if where == "" {
			where = DescribeFunction(f.Function()).ShortSource + ": "
		}
		fmt.Fprintf(&text, "\n\t%sin %s", where, f.title())
		if f.IsTailCall() {
			text.WriteString("\n\t(...tail calls...)")
		}
	}
	return text.String() + L.g.remoteTraceback
}

// tracebackWithResumers goes on into the threads that are waiting for this one.
func (L *State) tracebackWithResumers() string {
	text := L.Traceback(0)
	for thread := L.resumer; thread != nil; thread = thread.resumer {
		text += strings.TrimPrefix(thread.Traceback(0), "stack traceback:")
	}
	return text
}

func (f Frame) title() string {
	if name, ok := f.thread.libraryName(f.Function()); ok {
		return "function '" + name + "'"
	}
	if name, kind := f.Name(); kind != "" {
		return kind + " '" + name + "'"
	}
	switch info := DescribeFunction(f.Function()); info.What {
	case "main":
		return "main chunk"
	case "Lua":
		return fmt.Sprintf("function <%s:%d>", info.ShortSource, info.FirstLine)
	}
	return "?"
}

// libraryName finds a function among the loaded modules, as "string.rep" or "print".
func (L *State) libraryName(fn Value) (string, bool) {
	loaded, ok := L.g.registry.GetString(loadedKey).AsTable()
	if !ok {
		return "", false
	}
	for moduleName, module := range loaded.All() {
		if !moduleName.IsString() {
			continue
		}
		if RawEqual(module, fn) {
			return moduleName.text(), true
		}
		if fields, ok := module.AsTable(); ok {
			for name, value := range fields.All() {
				if name.IsString() && RawEqual(value, fn) {
					return strings.TrimPrefix(moduleName.text()+"."+name.text(), "_G."), true
				}
			}
		}
	}
	return "", false
}
