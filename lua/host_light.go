package lua

import "sync"

// LightClass makes light userdata: a *T and a number, held in the value itself. It
// costs no allocation, and has no finalizer and no metatable of its own. Two are
// equal if class, pointer and number are, unless [LightClass.Define] says more.
type LightClass[T any] struct{ tag uint64 }

// MaxLightWord is the largest number that a light userdata carries.
const MaxLightWord = 1<<48 - 1

// A light userdata's n holds, from the top: 32 bits of its word, the kind, 12 bits
// of class id, and the word's other 16 bits.
const (
	lightTagMask    = 0xffff << 16
	maxLightClasses = 1 << 12
)

type lightInfo struct {
	name    string
	size    int
	travels bool
	spec    *LightSpec
}

// lightClasses is an array so that an entry can be read while another is added.
var lightClasses struct {
	sync.Mutex
	count int
	info  [maxLightClasses]lightInfo
}

// NewLightClass declares a class; make one in a package-level variable. Error
// messages use its name. Each reachable value counts as size bytes of the script's memory.
func NewLightClass[T any](name string, size int) LightClass[T] {
	lightClasses.Lock()
	defer lightClasses.Unlock()
	lightClasses.count++
	lightClasses.info[lightClasses.count] = lightInfo{name: name, size: size}
	return LightClass[T]{tag: kindLight | uint64(lightClasses.count)<<16}
}

// A LightSpec gives a class's values operators. They cost no call frame, so they must not run
// Lua code or raise an error: one that they return is raised at the script's line. Every field
// is needed. They yield to a metatable that a script gives to all light userdata.
type LightSpec struct {
	// Arith serves an operator if either operand is of the class. A unary one has its operand twice.
	Arith func(L *State, op Operator, a, b Value) (Value, error)
	// Equal compares v with any other userdata, light or not.
	Equal    func(v, other Value) bool
	Index    func(L *State, v, key Value) (Value, error)
	Len      func(v Value) (Value, error)
	ToString func(L *State, v Value) string
}

// Define sets the class's operators, before any state uses it.
func (c LightClass[T]) Define(spec *LightSpec) { Value{n: c.tag}.lightInfo().spec = spec }

// lightSpec returns v's operators, or nil.
func (L *State) lightSpec(v Value) *LightSpec {
	if v.n&kindMask != kindLight || v.IsNumber() || L.g.typeMetas[TypeLightUserdata] != nil {
		return nil
	}
	return v.lightInfo().spec
}

// served returns what an operator of a [LightSpec] gave.
func (L *State) served(result Value, err error) Value {
	if err != nil {
		L.runtimeError("%s", err)
	}
	return result
}

func (L *State) lightArith(op Operator, a, b Value) (Value, bool) {
	spec := L.lightSpec(a)
	if spec == nil {
		// The first operand's own metamethod comes first, as ever. A string's would only convert it.
		if spec = L.lightSpec(b); spec == nil || !a.IsNumber() && !L.metamethod(a, op.Event()).IsNil() && !a.IsString() {
			return Nil, false
		}
	}
	return L.served(spec.Arith(L, op, a, b)), true
}

// lightEqual is a == b where no __eq decides.
func (L *State) lightEqual(a, b Value) bool {
	if RawEqual(a, b) {
		return true
	}
	if L.lightSpec(a) == nil {
		a, b = b, a
	}
	spec := L.lightSpec(a)
	return spec != nil && (b.Type() == TypeLightUserdata || b.is(kindUserdata)) && spec.Equal(a, b)
}

// New returns a light userdata. p must not be nil, nor word above [MaxLightWord].
func (c LightClass[T]) New(p *T, word uint64) Value {
	if p == nil || word > MaxLightWord || c.tag == 0 {
		panic("lua: a light userdata needs a declared class, a pointer and a word of 48 bits")
	}
	return Value{p: erase(p), n: word>>16<<32 | c.tag | word&0xffff}
}

// Get returns what v was made from, if it is of this class.
func (c LightClass[T]) Get(v Value) (p *T, word uint64, ok bool) {
	if v.n&lightTagMask != c.tag || v.IsNumber() {
		return nil, 0, false
	}
	return restore[T](v.p), v.lightWord(), true
}

func (v Value) lightWord() uint64 { return v.n>>32<<16 | v.n&0xffff }

func (v Value) lightInfo() *lightInfo { return &lightClasses.info[v.n>>16%maxLightClasses] }
