package gfx

import (
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// predefined is a uniform that the renderer computes.
type predefined uint8

const (
	notPredefined predefined = iota
	uViewRect
	uViewTexel
	uView
	uInvView
	uProj
	uInvProj
	uViewProj
	uInvViewProj
	uNDC
	uIndirectArgBase
	// From here on they change with each item, not with each pass.
	uModel
	uModelView
	uInvModelView
	uModelViewProj
	uAlphaRef
	predefinedCount
)

var predefinedNames = names{
	"", "u_viewRect", "u_viewTexel", "u_view", "u_invView", "u_proj", "u_invProj", "u_viewProj", "u_invViewProj",
	"bgfx_ndc", "bgfx_indirectArgBase", "u_model", "u_modelView", "u_invModelView", "u_modelViewProj", "u_alphaRef4",
}

func predefinedByName(name string) predefined {
	return predefined(max(slices.Index(predefinedNames, name), 0))
}

// UniformRef is how a driver asks for the value of a name.
type UniformRef struct {
	predefined predefined
	variable   *variable
}

// Uniforms holds the values that the current draw sees. It is for drivers, on
// the render thread. Predefined values are computed only when asked for.
type Uniforms struct {
	pass     *pass
	model    []Matrix
	alphaRef uint8

	// A version is a reading of clock, taken when the value changed.
	clock        uint64
	passVersion  uint64
	modelVersion uint64
	computed     [predefinedCount]struct {
		value   Matrix
		version uint64
	}
	models  []float32
	written []*variable
}

func (u *Uniforms) beginPass(p *pass) {
	u.clock++
	u.pass, u.passVersion, u.model = p, u.clock, nil
}

func (u *Uniforms) beginItem(model []Matrix, state State) {
	if len(model) != len(u.model) || &model[0] != &u.model[0] || state.AlphaRef() != u.alphaRef {
		u.clock++
		u.model, u.alphaRef, u.modelVersion = model, state.AlphaRef(), u.clock
	}
}

func (u *Uniforms) write(v *variable, words []float32) {
	if v.words == nil {
		u.written = append(u.written, v)
	}
	if len(words) > len(v.words) {
		v.words = append(v.words[:0], words...)
	} else if sameBits(v.words[:len(words)], words) {
		return
	}
	copy(v.words, words)
	u.clock++
	v.version = u.clock
}

func sameBits(a, b []float32) bool {
	for i := range a {
		if math.Float32bits(a[i]) != math.Float32bits(b[i]) {
			return false
		}
	}
	return true
}

// Version returns a number that changes whenever the value does. It is 0 for a
// name that was never written.
func (u *Uniforms) Version(ref UniformRef) uint64 {
	switch {
	case ref.variable != nil:
		return ref.variable.version
	case ref.predefined >= uModel:
		return u.modelVersion
	}
	return u.passVersion
}

// Value returns the words that were ever written to a name, valid until the next
// call. Those of a sampler are the bits of its stage.
func (u *Uniforms) Value(ref UniformRef) []float32 {
	switch which := ref.predefined; which {
	case notPredefined:
		return ref.variable.words
	case uViewRect, uViewTexel, uNDC, uIndirectArgBase, uAlphaRef:
		return u.matrix(which)[:4]
	case uModel:
		u.models = u.models[:0]
		for i := range min(len(u.model), MaxUniformCount) {
			u.models = append(u.models, u.model[i][:]...)
		}
		return u.models
	default:
		return u.matrix(which)[:]
	}
}

// All yields the predefined uniforms and every name that was written.
func (u *Uniforms) All() iter.Seq2[string, []float32] {
	return func(yield func(string, []float32) bool) {
		for which := notPredefined + 1; which < predefinedCount; which++ {
			if !yield(predefinedNames[which], u.Value(UniformRef{predefined: which})) {
				return
			}
		}
		for _, v := range u.written {
			if !yield(v.name, v.words) {
				return
			}
		}
	}
}

// matrix returns a predefined value; a vector is in the first column.
func (u *Uniforms) matrix(which predefined) *Matrix {
	cached := &u.computed[which]
	if version := u.Version(UniformRef{predefined: which}); cached.version != version {
		cached.value, cached.version = u.compute(which), version
	}
	return &cached.value
}

func (u *Uniforms) compute(which predefined) Matrix {
	p := u.pass
	switch which {
	case uViewRect:
		return Matrix{float32(p.Rect.X), float32(p.Rect.Y), float32(p.Rect.Width), float32(p.Rect.Height)}
	case uViewTexel:
		return Matrix{1 / float32(p.Rect.Width), 1 / float32(p.Rect.Height)}
	case uView:
		return p.view
	case uInvView:
		return inverse(&p.view)
	case uProj:
		return p.projection
	case uInvProj:
		return inverse(&p.projection)
	case uViewProj:
		return p.projection.Mul4(p.view)
	case uInvViewProj:
		return inverse(u.matrix(uViewProj))
	case uNDC:
		return Matrix{2, 1, 1, 0.5}
	case uModelView:
		return p.view.Mul4(u.model[0])
	case uInvModelView:
		return inverse(u.matrix(uModelView))
	case uModelViewProj:
		return u.matrix(uViewProj).Mul4(u.model[0])
	case uAlphaRef:
		return Matrix{float32(u.alphaRef) / 255}
	}
	return Matrix{}
}

// inverse works in double precision: a projection's far plane cancels most of a float's digits.
func inverse(m *Matrix) (result Matrix) {
	var wide mgl64.Mat4
	for i, value := range m {
		wide[i] = float64(value)
	}
	// Inv takes a determinant below 1e-20 for 0, which a vast scene's projection can have.
	scale := 1.0
	if determinant := math.Abs(wide.Det()); determinant > 0 && determinant < 1e-10 {
		scale = math.Pow(determinant, -0.25)
	}
	for i, value := range wide.Mul(scale).Inv() {
		result[i] = float32(value * scale)
	}
	return result
}
