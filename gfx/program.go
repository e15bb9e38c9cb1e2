package gfx

import (
	"crypto/sha256"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/shader"
)

// shaderKey is a digest of a shader's file.
type shaderKey [16]byte

// programKey is that of each shader, the second being zero if there is none.
type programKey [2]shaderKey

type shaderObject struct {
	resource // its parts are its uniforms
	key      shaderKey
	source   *shader.Shader
}

func (s *shaderObject) forget(r *Renderer) {
	delete(r.shaders, s.key)
}

// programBytes is a low estimate of what a device keeps for a linked program.
const programBytes = 32 << 10

type program struct {
	resource // its parts are its shaders
	key      programKey
	compute  bool
	used     bool // by some draw or dispatch
	rank     uint32
	reads    []*variable
}

func (p *program) forget(r *Renderer) {
	delete(r.programs, p.key)
	r.releaseVariables(p.reads)
}

func (r *Renderer) releaseVariables(variables []*variable) {
	for _, v := range variables {
		v.readers--
		r.tidy(v)
	}
}

// CreateShader reads plain GLSL or bgfx's container, copying what it needs, and
// creates the uniforms that the shader declares. Equal bytes give the same
// shader. Mistakes in the GLSL are found by CreateProgram.
func (r *Renderer) CreateShader(file []byte) (Shader, error) {
	const op = "create shader"
	digest := sha256.Sum256(file[:min(len(file), shader.MaxSize+1)])
	key := shaderKey(digest[:])
	if s := r.shaders[key]; s != nil {
		return Shader(r.claim(&s.resource)), nil
	}
	if err := r.admit(op, KindShader, min(len(file), shader.MaxSize)); err != nil {
		return 0, err
	}
	source, err := shader.Parse(file)
	if err != nil {
		return 0, &Error{Op: op, Kind: ErrShader, Detail: err}
	}
	uniforms, err := r.admitDeclared(op, source)
	if err != nil {
		return 0, err
	}
	s := &shaderObject{key: key, source: source}
	r.shaders[key] = s
	r.bytesCreated += int64(len(source.Source))
	h := r.add(s, KindShader, 0)
	r.charge(&s.resource, len(source.Source))
	for _, declared := range uniforms {
		s.attach(&r.declare(declared).resource)
	}
	return Shader(h), nil
}

// admitDeclared returns the uniforms that a shader needs created, each once.
func (r *Renderer) admitDeclared(op string, source *shader.Shader) ([]shader.Uniform, error) {
	var uniforms []shader.Uniform
	types, fresh, bytes := map[string]UniformType{}, 0, len(source.Source)
	for _, declared := range source.Uniforms {
		if typ, seen := types[declared.Name]; seen && typ != declared.Type {
			return nil, fail(op, ErrShader, "the uniform %s is declared as both a %v and a %v", declared.Name, typ, declared.Type)
		} else if seen {
			continue
		}
		if typ, predefined := frame.PredefinedType(declared.Name); predefined && typ != declared.Type {
			return nil, fail(op, ErrShader, "the uniform %s is declared as a %v, but the renderer sets it as a %v", declared.Name, declared.Type, typ)
		} else if predefined {
			continue
		}
		if err := r.admitUniform(op, declared); err != nil {
			return nil, err
		}
		if r.existingUniform(declared) == nil {
			fresh++
		}
		bytes += r.growthOfVariable(declared)
		types[declared.Name] = declared.Type
		uniforms = append(uniforms, declared)
	}
	if limit := r.caps.Limits.Uniforms; r.counts[KindUniform]+fresh > limit {
		return nil, fail(op, ErrLimit, "the shader's %d new uniforms would pass the limit of %d", fresh, limit)
	}
	return uniforms, r.admitBytes(op, bytes)
}

// ShaderUniforms returns the uniforms that a shader declares, in its order and
// without the predefined ones. The handles are borrowed: they need no Destroy, and
// last as long as the shader's.
func (r *Renderer) ShaderUniforms(h Shader) ([]Uniform, error) {
	s, err := lookup[*shaderObject](r, "shader uniforms", Handle(h), KindShader)
	if err != nil {
		return nil, err
	}
	uniforms := make([]Uniform, len(s.parts))
	for i, part := range s.parts {
		uniforms[i] = Uniform(r.borrow(part))
		at[*uniform](r, part.id).variable.known = true
	}
	return uniforms, nil
}

// CreateProgram links a vertex and a fragment shader. With second 0, first is a
// compute shader, or a vertex shader that only writes depth. The same shaders give
// the same program. With handOver they need no Destroy of their own.
//
// It waits for the driver, so that an error can carry the compiler's log.
func (r *Renderer) CreateProgram(first, second Shader, handOver bool) (Program, error) {
	const op = "create program"
	shaders, err := r.programShaders(op, first, second)
	if err != nil {
		return 0, err
	}
	var key programKey
	for i, s := range shaders {
		key[i] = s.key
	}
	var h Handle
	p := r.programs[key]
	if p != nil {
		h = r.claim(&p.resource)
	} else {
		if p, err = r.link(op, shaders); err != nil {
			return 0, err
		}
		p.key, r.programs[key] = key, p
		h = r.add(p, KindProgram, 0)
		r.charge(&p.resource, programBytes)
		for _, s := range shaders {
			p.attach(&s.resource)
		}
	}
	p.rank = r.programOrder.created(key)
	if handOver {
		for _, s := range shaders {
			s.handOver()
		}
	}
	return Program(h), nil
}

// CreateProgramFrom creates a program straight from the files of its shaders;
// second is nil for a compute program. On an error nothing is left behind.
func (r *Renderer) CreateProgramFrom(first, second []byte) (prog Program, err error) {
	var shaders [2]Shader
	defer func() {
		for _, s := range shaders {
			if err != nil && s != 0 {
				_ = r.Destroy(s) // it was created just now, so this cannot fail
			}
		}
	}()
	if shaders[0], err = r.CreateShader(first); err != nil {
		return 0, err
	}
	if second != nil {
		if shaders[1], err = r.CreateShader(second); err != nil {
			return 0, err
		}
	}
	return r.CreateProgram(shaders[0], shaders[1], true)
}

func (r *Renderer) programShaders(op string, first, second Shader) ([]*shaderObject, error) {
	a, err := lookup[*shaderObject](r, op, Handle(first), KindShader)
	if err != nil {
		return nil, err
	}
	if second == 0 {
		switch a.source.Stage {
		case shader.Fragment:
			err = fail(op, ErrArgument, "a program of one shader needs a vertex or compute shader, not a fragment shader")
		case shader.Compute:
			err = r.require(op, driver.FeatureCompute)
		}
		return []*shaderObject{a}, err
	}
	b, err := lookup[*shaderObject](r, op, Handle(second), KindShader)
	if err != nil {
		return nil, err
	}
	if a.source.Stage != shader.Vertex || b.source.Stage != shader.Fragment {
		return nil, fail(op, ErrArgument, "expected a vertex and a fragment shader, got a %v and a %v shader", a.source.Stage, b.source.Stage)
	}
	if err := shader.CheckInterface(a.source, b.source); err != nil {
		return nil, &Error{Op: op, Kind: ErrShader, Detail: err}
	}
	return []*shaderObject{a, b}, nil
}

func (r *Renderer) link(op string, shaders []*shaderObject) (*program, error) {
	if err := r.admit(op, KindProgram, programBytes); err != nil {
		return nil, err
	}
	p := &program{compute: shaders[0].source.Stage == shader.Compute}
	stages := make([]driver.Stage, len(shaders))
	for i, s := range shaders {
		stages[i] = driver.Stage{Shader: s.source, Name: s.name}
	}
	// This runs on the render thread, but while the recording goroutine waits for it.
	resolve := func(name string) driver.Uniform {
		if computed := r.thread.Predefined(name); computed != nil {
			return computed
		}
		v := r.variable(name)
		v.readers++
		p.reads = append(p.reads, v)
		return &v.Variable
	}
	if err := r.thread.Call(func(d driver.Driver) error { return d.CreateProgram(r.nextID(), stages, resolve) }); err != nil {
		r.releaseVariables(p.reads)
		return nil, driverError(op, ErrShader, err)
	}
	return p, nil
}
