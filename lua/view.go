package lua

// A view's metatable is sealed: no script can get or replace it, even through the debug
// library, so an access gives the same result whether the view is open or shut.

import "fmt"

// View is a typed, strided window on bytes that its host can take away. Scripts index it
// from 1; a read outside it gives nil, and a write outside it is an error.
//
// An open view is read and written without asking the host. The host calls [View.Shut]
// before the bytes move, end or become read-only, and the next access asks it again.
type View struct {
	// Machine code reads these six. Only first, readable and writable ever change.
	first *byte // element 1, or nil while shut
	// readable and writable are count, or 0 while such an access must ask the host.
	readable, writable uint64
	count              uint64
	stride             uint64
	element            Element

	host ViewHost
}

// ViewHost owns the bytes of one [View]. Elements count from 0.
type ViewHost interface {
	// Open calls [View.Open], or returns why the bytes are gone. It must not use the state.
	Open(view *View) error
	// Load converts element i of an open view of [Other]. It must not use the state.
	Load(i int) Value
	// Store does, or refuses, a write that the view cannot do by itself. It may raise an
	// error instead of returning it, unless the view is open for writing.
	Store(i int, value Value) error
}

// ViewShape says how a view's elements lie: Count of them, each Stride bytes after the one before.
type ViewShape struct {
	Element       Element
	Count, Stride int
}

// viewHostSize is about what a host keeps for a view, which counts as the script's memory.
const viewHostSize = 64

var viewClass = NewClass[View]("View")

func init() {
	viewClass.sealed = true
	viewClass.size += viewHostSize
	viewClass.Define(Spec[View]{
		Doc:        "Numbers of one type, in memory that the host owns. #view is how many.",
		Fields:     []Param{{Name: "[integer]", Type: "number", Doc: "an element, from 1; nil outside the view"}},
		UserValues: 1,
		Index:      indexView,
		NewIndex:   assignView,
		Methods: []Method[View]{
			{Name: "valid", Doc: "Tells whether the view can still be used.", Results: []Param{{Type: "boolean"}},
				Fn: func(_ *State, v *View, _ Args) Value { return Bool(v.ready() == nil) }},
			{Name: "__pairs", Fn: func(L *State, _ *View, args Args) Value { return L.Return(NextIndex, args[0], Int(0)) }},
			{Name: "__len", Results: []Param{{Type: "integer"}}, Fn: func(L *State, v *View, _ Args) Value {
				L.Check(v.ready())
				return Int(int64(v.count))
			}},
		},
	})
}

// ViewDocs returns the documentation of views, for [Module.Classes].
func ViewDocs() *ClassDoc { return viewClass.Docs() }

// NewView returns a view, at first shut, that keeps owner alive.
func (L *State) NewView(host ViewHost, shape ViewShape, owner Value) Value {
	v, obj := viewClass.New(L)
	v.Init(host, shape)
	obj.userdata().view = v
	L.SetUserValue(obj, 1, owner)
	return obj
}

// Init makes v a shut view, for [Spec.View]. Call it once, on a zero View.
func (v *View) Init(host ViewHost, shape ViewShape) {
	if v.host != nil || shape.Count < 0 || shape.Stride < 1 || shape.Element > Other {
		panic(fmt.Sprintf("lua: a view is initialized twice, or has the impossible shape %+v", shape))
	}
	*v = View{count: uint64(shape.Count), stride: uint64(shape.Stride), element: shape.Element, host: host}
}

// Open lets scripts at bytes, which start with the first element, until [View.Shut].
// It panics if they are too few.
func (v *View) Open(bytes []byte, writable bool) {
	if v.count == 0 {
		return
	}
	if room := len(bytes) - v.element.size(); room < 0 || uint64(room)/v.stride < v.count-1 {
		panic(fmt.Sprintf("lua: %d bytes are too few for a view of %d elements, %d bytes apart", len(bytes), v.count, v.stride))
	}
	v.first, v.readable, v.writable = &bytes[0], v.count, 0
	if writable {
		v.writable = v.count
	}
}

// Shut makes the next access ask the host.
func (v *View) Shut() { v.first, v.readable, v.writable = nil, 0, 0 }

// ready opens the view for reading, if it is shut.
func (v *View) ready() error {
	if v.readable != 0 {
		return nil
	}
	return v.host.Open(v)
}

// getElement serves u[i] where that needs no metamethod.
func (u *userdata) getElement(i int64) (Value, bool) {
	if v := u.view; v != nil {
		if index := uint64(i - 1); index < v.readable || index < v.count && v.host.Open(v) == nil && index < v.readable {
			return v.load(index), true
		}
	} else if u.class.view != nil {
		u.view = u.class.view(u.data)
	}
	if u.class.getInt == nil {
		return Nil, false
	}
	return u.class.getInt(u.data, i)
}

// setElement serves u[i] = value where that needs no metamethod.
func (u *userdata) setElement(i int64, value Value) bool {
	if v := u.view; v != nil {
		if index := uint64(i - 1); index < v.writable || index < v.count && v.host.Open(v) == nil && index < v.writable {
			if v.store(index, value) || v.element == Other && v.host.Store(int(index), value) == nil {
				return true
			}
		}
	} else if u.class.view != nil {
		u.view = u.class.view(u.data)
	}
	return u.class.setInt != nil && u.class.setInt(u.data, i, value)
}

func indexView(L *State, v *View, key Value) Value {
	L.Check(v.ready())
	if i, ok := key.AsExactInt(); ok && uint64(i-1) < v.readable {
		return v.load(uint64(i - 1))
	}
	return Nil
}

func assignView(L *State, v *View, key, value Value) {
	L.Check(v.host.Open(v))
	i, ok := key.AsExactInt()
	switch index := uint64(i - 1); {
	case !ok && key.IsNumber():
		L.Errorf("cannot index a view with %s: number has no integer representation", key)
	case !ok:
		L.Errorf("cannot index a view with a %s: its keys are integers", key.TypeName())
	case index >= v.count:
		L.Errorf("index %d is outside a view of %d elements", i, v.count)
	case index >= v.writable || !v.store(index, value):
		if err := v.host.Store(int(index), value); err != nil {
			L.Errorf("cannot set element %d of a view: %w", i, err)
		}
	}
}
