//go:build cgo

package opengl

import (
	"math/bits"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
)

// fixedState is what OpenGL's fixed-function state is now, so that a draw sets only what differs.
type fixedState struct {
	state pipeline.State
	// Clears change these two, but not state.
	colorMask     channels
	depthMask     bool
	pointSize     bool // comes from the program
	clipDistances uint8
	factor        uint32
	front, back   pipeline.Stencil
	scissor       driver.Rect // from the bottom; empty when off
}

// channels has four bits for each colour attachment: red, green, blue and alpha.
type channels uint32

const (
	everyRed    channels = 0x11111111
	allChannels          = 0xf * everyRed
)

var (
	comparisons = [...]uint32{gl.ALWAYS, gl.LESS, gl.LEQUAL, gl.EQUAL, gl.GEQUAL, gl.GREATER, gl.NOTEQUAL, gl.NEVER, gl.ALWAYS}
	stencilOps  = [...]uint32{gl.ZERO, gl.KEEP, gl.REPLACE, gl.INCR_WRAP, gl.INCR, gl.DECR_WRAP, gl.DECR, gl.INVERT}
	equations   = [...]uint32{gl.FUNC_ADD, gl.FUNC_SUBTRACT, gl.FUNC_REVERSE_SUBTRACT, gl.MIN, gl.MAX}
	factors     = [...]uint32{
		gl.ZERO, gl.ZERO, gl.ONE, gl.SRC_COLOR, gl.ONE_MINUS_SRC_COLOR, gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA,
		gl.DST_ALPHA, gl.ONE_MINUS_DST_ALPHA, gl.DST_COLOR, gl.ONE_MINUS_DST_COLOR,
		gl.SRC_ALPHA_SATURATE, gl.CONSTANT_COLOR, gl.ONE_MINUS_CONSTANT_COLOR,
	}
)

// resetFixedState puts OpenGL into the state that the zero fixedState describes.
func (d *backend) resetFixedState() {
	d.setVertexOutputs(false, 0)
	d.state = fixedState{}
	gl.ColorMask(false, false, false, false)
	gl.DepthMask(false)
	gl.StencilMask(0xff)
	gl.Disable(gl.SCISSOR_TEST)
	gl.Disable(gl.STENCIL_TEST)
	setDepthTest(0)
	setRasterization(0)
	setBlending(0, 0)
}

func (d *backend) setFixedState(draw *driver.Draw, p *program) {
	now, state := &d.state, draw.State
	d.setWriteMask(d.writable(p, state), state&pipeline.WriteDepth != 0)
	d.setVertexOutputs(p.pointSize, p.clipDistances)
	if t := d.target.depth.texture; t != nil && !t.written {
		d.checkNewDepth(t, state)
	}
	if state != now.state || draw.Factor != now.factor {
		const rasterBits = pipeline.CullCW | pipeline.CullCCW | pipeline.FrontCCW | pipeline.MSAA | pipeline.LineAA | pipeline.AlphaToCoverage
		changed := state ^ now.state
		if state.DepthTest() != now.state.DepthTest() || changed&pipeline.WriteDepth != 0 {
			setDepthTest(state)
		}
		if changed&rasterBits != 0 || state.PointSize() != now.state.PointSize() {
			setRasterization(state)
		}
		if changed&pipeline.Overlay != 0 && d.settings.Wireframe {
			setWireframe(state&pipeline.Overlay == 0)
		}
		if state.Blend() != now.state.Blend() || changed&pipeline.BlendIndependent != 0 || draw.Factor != now.factor {
			setBlending(state, draw.Factor)
		}
		now.state, now.factor = state, draw.Factor
	}
	if draw.Front != now.front || draw.Back != now.back {
		now.front, now.back = draw.Front, draw.Back
		enable(gl.STENCIL_TEST, draw.Front|draw.Back != 0)
		setStencil(gl.FRONT, draw.Front.Face())
		setStencil(gl.BACK, draw.Back.Face())
	}
	if draw.Scissor.Empty() {
		d.setScissor(driver.Rect{})
	} else {
		d.setScissor(d.flipped(draw.Scissor))
	}
}

// checkNewDepth is for a draw into a depth buffer that is still all zero.
func (d *backend) checkNewDepth(t *textureObject, state pipeline.State) {
	switch test := state.DepthTest(); {
	case !t.Format.HasDepth():
	case test == pipeline.Less || test == pipeline.LessEqual:
		d.warn("the depth test", "passes nothing, since no view has cleared the target's depth")
	case state&pipeline.WriteDepth != 0:
		t.written = true
	}
}

// writable leaves out the channels for which the program has no value, which OpenGL would fill with anything.
func (d *backend) writable(p *program, state pipeline.State) channels {
	fb := d.target
	mask := channels(state&pipeline.WriteRGBA) * everyRed & p.outputs & (1<<(4*len(fb.colors)) - 1)
	if wrong := mask & (p.integerOutputs ^ fb.integers); wrong != 0 {
		d.warn("an output", "and its attachment differ in being of integers, so it is not written")
		mask &^= wrong
	}
	if len(fb.colors) == 1 {
		mask *= everyRed // which one call sets
	}
	return mask
}

func (d *backend) setWriteMask(colors channels, depth bool) {
	if depth != d.state.depthMask {
		d.state.depthMask = depth
		gl.DepthMask(depth)
	}
	if colors == d.state.colorMask {
		return
	}
	if d.state.colorMask = colors; colors == colors&0xf*everyRed {
		gl.ColorMask(colors&1 != 0, colors&2 != 0, colors&4 != 0, colors&8 != 0)
		return
	}
	for i := range uint32(driver.MaxAttachments) {
		mask := colors >> (4 * i)
		gl.ColorMaski(i, mask&1 != 0, mask&2 != 0, mask&4 != 0, mask&8 != 0)
	}
}

// setVertexOutputs switches on those that OpenGL ignores by default.
func (d *backend) setVertexOutputs(pointSize bool, clipDistances uint8) {
	if pointSize != d.state.pointSize {
		enable(gl.PROGRAM_POINT_SIZE, pointSize)
	}
	for changed := clipDistances ^ d.state.clipDistances; changed != 0; changed &= changed - 1 {
		i := bits.TrailingZeros8(changed)
		enable(gl.CLIP_DISTANCE0+uint32(i), clipDistances>>i&1 != 0)
	}
	d.state.pointSize, d.state.clipDistances = pointSize, clipDistances
}

func (d *backend) setScissor(r driver.Rect) {
	if r != d.state.scissor {
		d.state.scissor = r
		enable(gl.SCISSOR_TEST, !r.Empty())
		gl.Scissor(r.X, r.Y, r.Width, r.Height)
	}
}

// setDepthTest keeps the test on for a draw that writes depth, since OpenGL otherwise writes none.
func setDepthTest(state pipeline.State) {
	enable(gl.DEPTH_TEST, state.DepthTest() != pipeline.NoCompare || state&pipeline.WriteDepth != 0)
	gl.DepthFunc(comparisons[state.DepthTest()])
}

func setRasterization(state pipeline.State) {
	front, culled := uint32(gl.CW), uint32(gl.BACK)
	if state&pipeline.FrontCCW != 0 {
		front = gl.CCW
	}
	if state&pipeline.CullCW != 0 {
		culled = gl.FRONT
	}
	gl.FrontFace(front)
	gl.CullFace(culled)
	enable(gl.CULL_FACE, state&(pipeline.CullCW|pipeline.CullCCW) != 0)
	enable(gl.MULTISAMPLE, state&pipeline.MSAA != 0)
	enable(gl.LINE_SMOOTH, state&pipeline.LineAA != 0)
	enable(gl.SAMPLE_ALPHA_TO_COVERAGE, state&pipeline.AlphaToCoverage != 0)
	gl.PointSize(float32(max(state.PointSize(), 1)))
}

func setBlending(state pipeline.State, factor uint32) {
	b, color := state.Blend(), pipeline.RGBA(factor)
	enable(gl.BLEND, b.Enabled())
	gl.BlendColor(color[0], color[1], color[2], color[3])
	gl.BlendFuncSeparate(factors[b.Source], destination(b.Destination), factors[b.SourceAlpha], destination(b.DestinationAlpha))
	gl.BlendEquationSeparate(equations[b.Equation], equations[b.AlphaEquation])
	for i := uint32(1); i < driver.MaxAttachments && state&pipeline.BlendIndependent != 0; i++ {
		if b = state.BlendFor(int(i), factor); !b.Enabled() {
			gl.Disablei(gl.BLEND, i)
			continue
		}
		gl.Enablei(gl.BLEND, i)
		gl.BlendFuncSeparateiARB(i, factors[b.Source], destination(b.Destination), factors[b.SourceAlpha], destination(b.DestinationAlpha))
		gl.BlendEquationSeparateiARB(i, equations[b.Equation], equations[b.AlphaEquation])
	}
}

func destination(factor pipeline.Factor) uint32 {
	if factor == pipeline.SourceAlphaSaturate {
		return gl.ONE
	}
	return factors[factor]
}

func setStencil(face uint32, s pipeline.StencilFace) {
	gl.StencilFuncSeparate(face, comparisons[s.Test], int32(s.Reference), uint32(s.ReadMask))
	gl.StencilOpSeparate(face, stencilOps[s.Fail], stencilOps[s.DepthFail], stencilOps[s.Pass])
}
