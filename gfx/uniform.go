package gfx

import (
	"regexp"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/shader"
)

// UniformType is the type of a uniform's elements.
type UniformType = shader.UniformType

// The uniform types.
const (
	UniformSampler = shader.Sampler
	UniformVec4    = shader.Vec4
	UniformMat3    = shader.Mat3
	UniformMat4    = shader.Mat4
)

var (
	uniformWords = [...]int{UniformSampler: 1, UniformVec4: 4, UniformMat3: 9, UniformMat4: 16}
	// Members of structs and of their arrays count, since GLSL names them so.
	uniformName = regexp.MustCompile(`^[A-Za-z_]\w*((\[\d+\])?\.[A-Za-z_]\w*)*$`)
)

const maxUniformName = 255

// UniformInfo describes a uniform.
type UniformInfo struct {
	Name  string
	Type  UniformType
	Count int
}

// variable is the one value of a uniform name. Once written it lasts as long as
// the renderer: if it went with its handle, a collector could change a picture.
type variable struct {
	frame.Variable
	uniform *uniform // nil while no handle has this name
	readers int      // programs
	written bool
	known   bool // the caller has had its handle, or a warning that it has not
	charged int  // its share of Renderer.bytesKept
}

func (r *Renderer) variable(name string) *variable {
	v := r.variables[name]
	if v == nil {
		v = &variable{Variable: frame.Variable{Name: strings.Clone(name)}}
		r.variables[v.Name] = v
	}
	return v
}

func (r *Renderer) tidy(v *variable) {
	if v.uniform == nil && v.readers == 0 && !v.written {
		delete(r.variables, v.Name)
		r.bytesKept, v.charged = r.bytesKept-int64(v.charged), 0
	}
}

// growthOfVariable returns how many more bytes the value of a name may take once it is declared so.
func (r *Renderer) growthOfVariable(declared shader.Uniform) int {
	const bookkeeping = 128
	size := bookkeeping + len(declared.Name) + 4*uniformWords[declared.Type]*declared.Count
	if v := r.variables[declared.Name]; v != nil {
		return max(size-v.charged, 0)
	}
	return size
}

type uniform struct {
	resource
	variable *variable
	typ      UniformType
	count    int
}

func (u *uniform) forget(r *Renderer) {
	if u.variable.uniform == u {
		u.variable.uniform = nil
		r.tidy(u.variable)
	}
}

// CreateUniform returns the uniform of a name, which all programs share. If it
// exists its type must agree, and its count becomes the larger one.
func (r *Renderer) CreateUniform(name string, typ UniformType, count int) (Uniform, error) {
	const op = "create uniform"
	_, predefined := frame.PredefinedType(name)
	switch {
	case len(name) > maxUniformName:
		return 0, fail(op, ErrArgument, "the name has %d bytes, at most %d are allowed", len(name), maxUniformName)
	case !uniformName.MatchString(name):
		return 0, fail(op, ErrArgument, "the name %q is not an identifier", name)
	case predefined:
		return 0, fail(op, ErrArgument, "%s is predefined: the renderer sets it", name)
	}
	declared := shader.Uniform{Name: name, Type: typ, Count: count}
	if err := r.admitUniform(op, declared); err != nil {
		return 0, err
	}
	u := r.declare(declared)
	u.variable.known = true
	return Uniform(r.claim(&u.resource)), nil
}

func (r *Renderer) existingUniform(declared shader.Uniform) *uniform {
	v := r.variables[declared.Name]
	if v == nil || v.uniform == nil {
		return nil
	}
	// One that was destroyed only waits for the end of the frame, and binds no later type.
	if u := v.uniform; r.slots[u.id].handle != 0 || u.lenders > 0 || u.holds > 0 && u.typ == declared.Type {
		return u
	}
	return nil
}

func (r *Renderer) admitUniform(op string, declared shader.Uniform) error {
	err := firstError(within(op, "the type", int(declared.Type), 0, len(uniformWords)-1),
		within(op, "the length of "+declared.Name, declared.Count, 1, MaxUniformCount))
	switch u := r.existingUniform(declared); {
	case err != nil:
		return err
	case u == nil:
		return r.admit(op, KindUniform, r.growthOfVariable(declared))
	case u.typ != declared.Type:
		return fail(op, ErrArgument, "the uniform %s exists as a %v, and cannot also be a %v", u.name, u.typ, declared.Type)
	}
	return r.admitBytes(op, r.growthOfVariable(declared))
}

// declare returns an admitted uniform, without claiming it.
func (r *Renderer) declare(declared shader.Uniform) *uniform {
	u := r.existingUniform(declared)
	if u == nil {
		v := r.variable(declared.Name)
		u = &uniform{resource: resource{name: v.Name}, variable: v, typ: declared.Type}
		v.uniform = u
		r.add(u, KindUniform, 0)
		u.claims = 0
	}
	u.count = max(u.count, declared.Count)
	growth := r.growthOfVariable(declared)
	u.variable.charged += growth
	r.bytesKept += int64(growth)
	return u
}

// UniformInfo describes a uniform.
func (r *Renderer) UniformInfo(h Uniform) (UniformInfo, error) {
	u, ok := r.find(Handle(h)).(*uniform)
	if !ok {
		return UniformInfo{}, r.badHandle("uniform info", Handle(h), "uniform")
	}
	return UniformInfo{u.name, u.typ, u.count}, nil
}

// SetUniform writes the first elements of a uniform: 4 floats for each vector, and
// 9 or 16, by column, for each matrix. The write travels with the next draw, touch
// or dispatch, and takes effect when that executes, for all that execute later too.
func (e *Encoder) SetUniform(h Uniform, values []float32) error {
	const op = "set uniform"
	if err := e.admitWrite(op, len(values)); err != nil {
		return err
	}
	u, err := e.r.uniformFor(op, h, len(values))
	if err == nil {
		e.write(u.variable, values)
	}
	return err
}

// uniformFor returns a uniform that takes that many floats.
func (r *Renderer) uniformFor(op string, h Uniform, floats int) (*uniform, error) {
	u, ok := r.find(Handle(h)).(*uniform)
	if !ok {
		return nil, r.badHandle(op, Handle(h), "uniform")
	}
	switch words := uniformWords[u.typ]; {
	case u.typ == UniformSampler:
		return nil, fail(op, ErrArgument, "the %v is a sampler, which is set by binding a texture", &u.resource)
	case floats == words:
	case floats%words != 0:
		return nil, fail(op, ErrArgument, "%d floats are no whole number of the %v elements of the %v", floats, u.typ, &u.resource)
	case floats == 0 || floats > u.count*words:
		return nil, fail(op, ErrRange, "the %v takes 1 to %d elements, not %d", &u.resource, u.count, floats/words)
	}
	return u, nil
}

func (e *Encoder) admitWrite(op string, words int) error {
	if e.frame == nil {
		return e.ended(op)
	}
	if len(e.frame.UniformWords)+words > maxUniformWords {
		return fail(op, ErrLimit, "a frame may write at most %d bytes of uniforms", 4*maxUniformWords)
	}
	if len(e.writes) >= maxListed {
		return fail(op, ErrLimit, "a draw may carry at most %d uniform writes", maxListed)
	}
	if growth := frame.Growth(e.frame.UniformWords, words) + frame.Growth(e.writes, 1); growth > 0 {
		return e.r.admitRecording(op, growth)
	}
	return nil
}

func (e *Encoder) write(v *variable, words []float32) {
	f := e.frame
	write := frame.Write{Variable: &v.Variable, First: uint32(len(f.UniformWords)), Count: uint32(len(words))}
	f.UniformWords = append(f.UniformWords, words...)
	if e.writesCarried {
		// Each draw repeats the writes that it inherits: drop those that this one hides,
		// or a run of draws that keep their state would take quadratic time.
		e.writes = slices.DeleteFunc(e.writes, func(old frame.Write) bool { return old.Variable == write.Variable && old.Count <= write.Count })
	}
	e.writes, e.writesListed = append(e.writes, write), false
	v.written = true
}

func (e *Encoder) listWrites() {
	f := e.frame
	e.item.FirstWrite, e.item.WriteCount = uint32(len(f.Writes)), uint32(len(e.writes))
	f.Writes = append(f.Writes, e.writes...)
	e.writesListed = true
}

func (e *Encoder) dropWrites() {
	e.writes, e.writesListed, e.writesCarried = e.writes[:0], true, false
	e.item.FirstWrite, e.item.WriteCount = 0, 0
}
