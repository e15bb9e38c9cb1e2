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
	handle   Shader // the latest, which may have been destroyed
}

func (s *shaderObject) forget(r *Renderer) {
	if r.shaders[s.key] == s { // a replaced one may equal another
		delete(r.shaders, s.key)
	}
}

// shaderPair is the shaders of a program, the second being nil if there is none.
type shaderPair [2]*shaderObject

func (pair shaderPair) all() []*shaderObject {
	if pair[1] == nil {
		return pair[:1]
	}
	return pair[:]
}

// programBytes is a low estimate of what a device keeps for a linked program.
const programBytes = 32 << 10

type program struct {
	resource // its parts are its shaders
	shaders  shaderPair
	key      programKey // as it was created
	compute  bool
	used     bool // by some draw or dispatch
	rank     uint32
	reads    []*variable
}

func (p *program) forget(r *Renderer) {
	delete(r.programs, p.shaders)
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
	return r.LoadShader(shader.File{Data: file})
}

// LoadShader is CreateShader for a file that may include others.
func (r *Renderer) LoadShader(file shader.File) (Shader, error) {
	const op = "create shader"
	text, err := file.Expand()
	if err != nil {
		return 0, ofKind(op, ErrShader, err)
	}
	key := keyOf(text)
	if s := r.shaders[key]; s != nil {
		s.handle = Shader(r.claim(&s.resource))
		return s.handle, nil
	}
	source, uniforms, err := r.admitShader(op, text)
	if err != nil {
		return 0, err
	}
	s := &shaderObject{key: key, source: source}
	r.shaders[key] = s
	r.bytesCreated += int64(len(source.Source))
	s.handle = Shader(r.add(s, KindShader, 0))
	r.charge(&s.resource, len(source.Source))
	for _, declared := range uniforms {
		s.attach(&r.declare(declared).resource)
	}
	return s.handle, nil
}

func keyOf(text shader.Text) shaderKey {
	digest := sha256.Sum256(text.Bytes[:min(len(text.Bytes), shader.MaxSize+1)])
	return shaderKey(digest[:])
}

func (r *Renderer) admitShader(op string, text shader.Text) (*shader.Shader, []shader.Uniform, error) {
	if err := r.admit(op, KindShader, min(len(text.Bytes), shader.MaxSize)); err != nil {
		return nil, nil, err
	}
	source, err := text.Parse()
	if err != nil {
		return nil, nil, ofKind(op, ErrShader, err)
	}
	uniforms, err := r.admitDeclared(op, source)
	return source, uniforms, err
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
	var h Handle
	p := r.programs[shaders]
	if p != nil {
		h = r.claim(&p.resource)
	} else {
		p = &program{shaders: shaders, compute: shaders[0].source.Stage == shader.Compute}
		if err := r.admit(op, KindProgram, programBytes); err != nil {
			return 0, err
		}
		if err := r.link(op, p, r.nextID()); err != nil {
			return 0, err
		}
		r.programs[shaders], h = p, r.add(p, KindProgram, 0)
		r.charge(&p.resource, programBytes)
		for i, s := range shaders.all() {
			p.key[i] = s.key
			p.attach(&s.resource)
		}
	}
	p.rank = r.programOrder.created(p.key)
	if handOver {
		for _, s := range shaders.all() {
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

func (r *Renderer) programShaders(op string, first, second Shader) (shaders shaderPair, err error) {
	if shaders[0], err = lookup[*shaderObject](r, op, Handle(first), KindShader); err != nil {
		return shaders, err
	}
	stage := shaders[0].source.Stage
	if second == 0 {
		switch stage {
		case shader.Fragment:
			err = fail(op, ErrArgument, "a program of one shader needs a vertex or compute shader, not a fragment shader")
		case shader.Compute:
			err = r.require(op, driver.FeatureCompute)
		}
		return shaders, err
	}
	if shaders[1], err = lookup[*shaderObject](r, op, Handle(second), KindShader); err != nil {
		return shaders, err
	}
	if other := shaders[1].source.Stage; stage != shader.Vertex || other != shader.Fragment {
		err = fail(op, ErrArgument, "expected a vertex and a fragment shader, got a %v and a %v shader", stage, other)
	}
	return shaders, err
}

// link has the driver make a program of its shaders as they are now. After an error nothing has changed.
func (r *Renderer) link(op string, p *program, id driver.ID) error {
	var stages []driver.Stage
	for _, s := range p.shaders.all() {
		stages = append(stages, driver.Stage{Shader: s.source, Name: s.name})
	}
	if len(stages) == 2 {
		if err := shader.CheckInterface(stages[0].Shader, stages[1].Shader); err != nil {
			return ofKind(op, ErrShader, err)
		}
	}
	var reads []*variable
	// This runs on the render thread, but while the recording goroutine waits for it.
	resolve := func(name string) driver.Uniform {
		if computed := r.thread.Predefined(name); computed != nil {
			return computed
		}
		v := r.variable(name)
		v.readers++
		reads = append(reads, v)
		return &v.Variable
	}
	err := r.thread.Call(func(d driver.Driver) error { return d.CreateProgram(id, stages, resolve) })
	if err == nil {
		p.reads, p.used, reads = reads, false, p.reads
	}
	r.releaseVariables(reads)
	return driverError(op, ErrShader, err)
}
