package lua

import (
	"slices"
	"sync/atomic"
)

// Class is a type of userdata whose Go side is a T. It belongs to no state:
// declare it in a package-level variable and [Class.Define] it in init.
//
// A userdata is recognized by its class, not its metatable, so no script can make
// one pass for another.
type Class[T any] struct{ class }

// Spec says how a class behaves. Every field is optional.
type Spec[T any] struct {
	Doc string
	// Methods are reached by obj:name() in one step, and by obj.name. Those named
	// like "__len" are metamethods, with the object first. Every class also has
	// valid(), unless it has its own, and __close does nothing to a destroyed object.
	Methods []Method[T]
	// Operators are metamethods that check their own arguments, as binary ones must.
	Operators []Func
	// Properties are read as obj.name and assigned as obj.name = value; see [FieldsOf] and [BindProperty].
	Properties []Property[T]
	// Fields documents what Index offers.
	Fields []Param

	// Index serves obj[key] for keys that are not methods, and NewIndex obj[key] = value.
	Index    func(L *State, self *T, key Value) Value
	NewIndex func(L *State, self *T, key, value Value)
	// GetInt and SetInt serve integer keys as an array part does: before any
	// metamethod and without a call. They must not panic or use the state; they
	// return false to leave the access, and any error, to Index or NewIndex.
	GetInt func(self *T, i int64) (Value, bool)
	SetInt func(self *T, i int64, value Value) bool
	// View is asked at each access with an integer key until it returns a view, which from
	// then on comes before GetInt and SetInt, and must agree with them. It must not use the state.
	View func(self *T) *View

	// Retain runs when [Class.Wrap] makes a userdata for an object.
	Retain func(L *State, self *T)
	// Finalize runs once for each userdata, obj, when it has become garbage or the
	// state closes, unless it was destroyed. It is the class's __gc, and runs even
	// if the metatable was replaced. A script can still reach the userdata afterwards,
	// through another finalizer, and its use is then an error.
	Finalize func(L *State, self *T, obj Value)
	// Holds returns the bytes that Finalize would give back with [State.Refund]. With it,
	// the memory limit knows whether collecting makes room before it allows an allocation.
	Holds func(self *T) int
	// OutlivesFinalize keeps a userdata from New usable after Finalize, for a class whose
	// methods check that themselves.
	OutlivesFinalize bool
	// Recycles says that the host uses a destroyed object again, as from a pool, so that
	// [Class.Wrap] gives it a new, living userdata.
	Recycles bool
	// Trace calls keep for each Lua value in a T, to keep them alive with it.
	Trace func(self *T, keep func(Value))
	// UserValues is how many user values each userdata has.
	UserValues int
	// Describe names an object for the error about its use after destruction, such
	// as `program "cube"`. The default is the class's name.
	Describe func(self *T) string

	// OpenMetatable keeps the methods in the metatable, which is its own __index,
	// so that scripts can replace them. There is then no __namecall, nor Index.
	OpenMetatable bool
}

// Method is a function of a class. args includes the object, so that the first
// argument after it is number 2.
type Method[T any] struct {
	Name            string
	Fn              func(L *State, self *T, args Args) Value
	Doc             string
	Params, Results []Param
	Overloads       []Signature
}

// ClassDoc is what the annotations and the reference say about a class.
type ClassDoc struct {
	Name, Doc string
	Fields    []Param
	// Methods includes the metamethods.
	Methods []Func
}

// class is the part of a Class that does not depend on T.
type class struct {
	getInt func(data *byte, i int64) (Value, bool)
	setInt func(data *byte, i int64, value Value) bool
	view   func(data *byte) *View
	dispatch

	ClassDoc
	id         int
	size       int
	userValues int
	open       bool
	outlives   bool
	recycles   bool
	sealed     bool // scripts can neither get nor replace the metatable
	index      Function
	entries    []node // of the metatable
	finalize   func(L *State, u *userdata)
	retain     func(L *State, data *byte)
	trace      func(data *byte, keep func(Value))
	holds      func(data *byte) int
	describe   func(data *byte) string
	depart     func(trip *Trip, u *userdata) (Arrive, error)
	// returned is set once a converter may hand a bare pointer to Lua. From then on the
	// userdata from New go into the object cache, which other classes need not pay for.
	returned atomic.Bool

	// A destroyed userdata has a class of its own, so that checking the class checks
	// for that too. There, living is the class it had, and epitaph the error message.
	living  *class
	epitaph string
	// collected is the class of those that a finalizer destroyed.
	collected *class
	// converter gives the Go value that a userdata stands for.
	converter *converter
	// locate, if set, finds a field that is a number or a boolean, and the struct that has it.
	locate func(data *byte, key Value) (_ *recordField, whole *byte)
}

var classCount atomic.Int32

// NewClass declares a class. Scripts see its name in errors and from tostring.
func NewClass[T any](name string) *Class[T] {
	c := &Class[T]{class{ClassDoc: ClassDoc{Name: name}, id: int(classCount.Add(1)), size: userdataSize + sizeOf[T]()}}
	c.Define(Spec[T]{})
	registerClass(c)
	return c
}

// Define sets the class's behaviour, before any state uses it. It is apart from
// NewClass so that methods can refer to their own class.
func (c *Class[T]) Define(spec Spec[T]) *Class[T] {
	c.Doc, c.Fields, c.userValues, c.open = spec.Doc, spec.Fields, spec.UserValues, spec.OpenMetatable
	c.Methods = []Func{{
		Name: "valid", Fn: c.valid, Doc: "Tells whether the object can still be used.", Results: []Param{{Type: "boolean"}},
	}}
	direct := map[string]methodFunction{}
	for _, m := range spec.Methods {
		direct[m.Name] = eraseMethod(m.Fn)
		c.Methods = slices.DeleteFunc(c.Methods, func(earlier Func) bool { return earlier.Name == m.Name })
		c.Methods = append(c.Methods, Func{m.Name, c.bind(m), m.Doc, m.Params, m.Results, m.Overloads})
	}
	c.Methods = append(c.Methods, spec.Operators...)
	c.defineIndexing(&spec)
	c.defineLifetime(&spec)
	c.defineDispatch(direct)
	c.collected = c.tombstone(c.Name + " was collected")
	return c
}

func (c *Class[T]) bind(m Method[T]) Function {
	fn := m.Fn
	if m.Name == "__close" {
		return func(L *State, args Args) Value {
			if self, ok := c.Get(args.Get(1)); ok {
				return fn(L, self, args)
			}
			return c.valid(L, args)
		}
	}
	return func(L *State, args Args) Value { return fn(L, c.Check(args, 1), args) }
}

func (c *Class[T]) defineIndexing(spec *Spec[T]) {
	if index := spec.Index; index != nil {
		c.index = func(L *State, args Args) Value { return index(L, c.Check(args, 1), args.Get(2)) }
	}
	if newIndex := spec.NewIndex; newIndex != nil && len(spec.Properties) == 0 {
		c.Methods = append(c.Methods, Func{Name: "__newindex", Fn: func(L *State, args Args) Value {
			newIndex(L, c.Check(args, 1), args.Get(2), args.Get(3))
			return L.Return()
		}})
	}
	if len(spec.Properties) > 0 {
		c.defineProperties(spec)
	}
	c.getInt, c.setInt = eraseAccessors(spec.GetInt, spec.SetInt)
	if view := spec.View; view != nil {
		c.view = func(data *byte) *View { return view(restore[T](data)) }
	}
}

func (c *Class[T]) defineLifetime(spec *Spec[T]) {
	c.outlives = spec.OutlivesFinalize
	c.recycles = spec.Recycles || sizeOf[T]() == 0 // all of which have one address
	if retain := spec.Retain; retain != nil {
		c.retain = func(L *State, data *byte) { retain(L, restore[T](data)) }
	}
	if trace := spec.Trace; trace != nil {
		c.trace = func(data *byte, keep func(Value)) { trace(restore[T](data), keep) }
	}
	if holds := spec.Holds; holds != nil {
		c.holds = func(data *byte) int { return holds(restore[T](data)) }
	}
	if describe := spec.Describe; describe != nil {
		c.describe = func(data *byte) string { return describe(restore[T](data)) }
	}
	if finalize := spec.Finalize; finalize != nil {
		c.finalize = func(L *State, u *userdata) { finalize(L, restore[T](u.data), u.value()) }
		c.Methods = append(c.Methods, Func{Name: "__gc", Fn: func(L *State, args Args) Value {
			c.checkIdentity(args).finalize(L)
			return L.Return()
		}})
	}
}

// Docs returns the class's documentation, for [Module.Classes].
func (c *Class[T]) Docs() *ClassDoc { return &c.ClassDoc }

// New makes a userdata with a zero T inside it, in one allocation.
func (c *Class[T]) New(L *State) (*T, Value) {
	var u *userdata
	var data *T
	if c.userValues == 1 {
		all := new(struct {
			userdata
			data  T
			value Value
		})
		u, data, all.values = &all.userdata, &all.data, &all.value
	} else {
		all := new(struct {
			userdata
			data T
		})
		u, data = &all.userdata, &all.data
	}
	L.initUserdata(u, &c.class, erase(data))
	if c.returned.Load() {
		L.g.linkObject(u)
	}
	return data, u.value()
}

// Get returns v's T, if v is of this class and not destroyed.
func (c *Class[T]) Get(v Value) (*T, bool) {
	if !v.is(kindUserdata) || v.userdata().class != &c.class {
		return nil, false
	}
	return restore[T](v.userdata().data), true
}

// Is reports whether v is of this class, destroyed or not.
func (c *Class[T]) Is(v Value) bool { return c.owns(v) }

// Check returns argument n's T, or raises an error that says what the argument is instead.
func (c *Class[T]) Check(args Args, n int) *T {
	self, ok := c.Get(args.Get(n))
	if !ok {
		c.reject(args, n)
	}
	return self
}

// Metatable returns the metatable that the class's userdata share in this state.
func (c *Class[T]) Metatable(L *State) *Table {
	L.g.expose(&c.class)
	return c.metatable(L)
}

func (c *class) owns(v Value) bool {
	return v.is(kindUserdata) && (v.userdata().class == c || v.userdata().class.living == c)
}

func (c *class) reject(args Args, n int) {
	if epitaph, destroyed := args.Get(n).Destroyed(); destroyed {
		args.Errorf(n, "%s", epitaph)
	}
	args.TypeError(n, c.Name)
}

// checkIdentity returns the first argument, even if it has been destroyed.
func (c *class) checkIdentity(args Args) *userdata {
	if !c.owns(args.Get(1)) {
		args.TypeError(1, c.Name)
	}
	return args[0].userdata()
}

func (c *class) valid(_ *State, args Args) Value { return Bool(c.checkIdentity(args).class == c) }

func (c *class) tombstone(epitaph string) *class {
	return &class{
		dispatch: dispatch{methods: Table{nodes: &noNodes}, namecall: c.namecall, indexer: c.indexer},
		ClassDoc: ClassDoc{Name: c.Name}, size: c.size, userValues: c.userValues, trace: c.trace, sealed: c.sealed,
		living: c, epitaph: epitaph,
	}
}
