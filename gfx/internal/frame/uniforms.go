package frame

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/shader"
)

// MaxUniformCount is the length of the longest uniform array.
const MaxUniformCount = 4096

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
	// From here on they change with each item, not with each view.
	uModel
	uModelView
	uInvModelView
	uModelViewProj
	uAlphaRef
	predefinedCount
)

var predefinedNames = []string{
	"", "u_viewRect", "u_viewTexel", "u_view", "u_invView", "u_proj", "u_invProj", "u_viewProj", "u_invViewProj",
	"bgfx_ndc", "bgfx_indirectArgBase", "u_model", "u_modelView", "u_invModelView", "u_modelViewProj", "u_alphaRef4",
}

func predefinedByName(name string) predefined {
	return predefined(max(slices.Index(predefinedNames, name), 0))
}

// PredefinedType returns the type of a uniform that the renderer computes, and false for other names.
func PredefinedType(name string) (shader.UniformType, bool) {
	which := predefinedByName(name)
	if which.isVector() {
		return shader.Vec4, true
	}
	return shader.Mat4, which != notPredefined
}

func (p predefined) isVector() bool {
	return p == uViewRect || p == uViewTexel || p == uNDC || p == uIndirectArgBase || p == uAlphaRef
}

// Variable is the one value of a uniform name. All but the name belongs to the render thread.
type Variable struct {
	Name    string
	words   []float32
	version uint64
}

// Version implements driver.Uniform.
func (v *Variable) Version() uint64 { return v.version }

// Value implements driver.Uniform.
func (v *Variable) Value() []float32 { return v.words }

// Write gives a variable its first Count words, from Frame.UniformWords.
type Write struct {
	Variable     *Variable
	First, Count uint32
}

// uniforms holds the values that the current draw sees.
type uniforms struct {
	view     *View
	model    []mgl32.Mat4
	alphaRef uint8

	// A version is a reading of clock, taken when the value changed.
	clock        uint64
	viewVersion  uint64
	modelVersion uint64
	computed     [predefinedCount]computed
	models       []float32
	written      []*Variable
}

// computed is a predefined uniform. Its value is worked out only when asked for.
type computed struct {
	owner   *uniforms
	which   predefined
	value   mgl32.Mat4 // a vector is in the first column
	version uint64     // of value
}

func (u *uniforms) init() {
	for which := range predefinedCount {
		u.computed[which] = computed{owner: u, which: which}
	}
}

func (c *computed) Version() uint64 {
	if c.which >= uModel {
		return c.owner.modelVersion
	}
	return c.owner.viewVersion
}

func (c *computed) Value() []float32 {
	switch u := c.owner; {
	case c.which.isVector():
		return u.matrix(c.which)[:4]
	case c.which == uModel:
		u.models = u.models[:0]
		for i := range min(len(u.model), MaxUniformCount) {
			u.models = append(u.models, u.model[i][:]...)
		}
		return u.models
	default:
		return u.matrix(c.which)[:]
	}
}

func (u *uniforms) beginView(v *View) {
	u.clock++
	u.view, u.viewVersion, u.model = v, u.clock, nil
}

func (u *uniforms) beginItem(model []mgl32.Mat4, state pipeline.State) {
	if len(model) != len(u.model) || &model[0] != &u.model[0] || state.AlphaRef() != u.alphaRef {
		u.clock++
		u.model, u.alphaRef, u.modelVersion = model, state.AlphaRef(), u.clock
	}
}

func (u *uniforms) write(v *Variable, words []float32) {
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

func (u *uniforms) all(yield func(string, []float32) bool) {
	for which := notPredefined + 1; which < predefinedCount; which++ {
		if !yield(predefinedNames[which], u.computed[which].Value()) {
			return
		}
	}
	for _, v := range u.written {
		if !yield(v.Name, v.words) {
			return
		}
	}
}

func (u *uniforms) matrix(which predefined) *mgl32.Mat4 {
	c := &u.computed[which]
	if version := c.Version(); c.version != version {
		c.value, c.version = u.compute(which), version
	}
	return &c.value
}

func (u *uniforms) compute(which predefined) mgl32.Mat4 {
	p := u.view
	switch which {
	case uViewRect:
		return mgl32.Mat4{float32(p.Rect.X), float32(p.Rect.Y), float32(p.Rect.Width), float32(p.Rect.Height)}
	case uViewTexel:
		return mgl32.Mat4{1 / float32(p.Rect.Width), 1 / float32(p.Rect.Height)}
	case uView:
		return p.Camera
	case uInvView:
		return inverse(&p.Camera)
	case uProj:
		return p.Projection
	case uInvProj:
		return inverse(&p.Projection)
	case uViewProj:
		return p.Projection.Mul4(p.Camera)
	case uInvViewProj:
		return inverse(u.matrix(uViewProj))
	case uNDC:
		return mgl32.Mat4{2, 1, 1, 0.5}
	case uModelView:
		return p.Camera.Mul4(u.model[0])
	case uInvModelView:
		return inverse(u.matrix(uModelView))
	case uModelViewProj:
		return u.matrix(uViewProj).Mul4(u.model[0])
	case uAlphaRef:
		return mgl32.Mat4{float32(u.alphaRef) / 255}
	}
	return mgl32.Mat4{}
}

// inverse works in double precision: a projection's far plane cancels most of a float's digits.
func inverse(m *mgl32.Mat4) (result mgl32.Mat4) {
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
