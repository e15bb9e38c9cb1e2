//go:build cgo

package opengl

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/shader"
)

// resolve makes what was drawn into fb readable. It leaves other frame buffers bound.
func (d *backend) resolve(fb *frameBuffer) {
	for i := range fb.colors {
		a := &fb.colors[i]
		if a.resolved != 0 && a.texture.averaged {
			d.average(fb, a)
		} else if a.resolved != 0 {
			d.setScissor(driver.Rect{})
			gl.BindFramebuffer(gl.READ_FRAMEBUFFER, fb.name)
			gl.ReadBuffer(colorPoints[i])
			gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, a.resolved)
			gl.BlitFramebuffer(0, 0, fb.width, fb.height, 0, 0, fb.width, fb.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
		}
		if t := a.texture; a.GenerateMips && t.Mips > 1 && t.name != 0 {
			d.edit(t)
			gl.GenerateMipmap(t.target)
		}
	}
}

// Before OpenGL 4.4 a blit may average sRGB samples as they are stored, which darkens edges. This averages their light.
const averagingShader = `#version 330 core
uniform sampler2DMS samples;
uniform int count;
out vec4 color;
void main() {
	color = vec4(0);
	for (int i = 0; i < count; i++) color += texelFetch(samples, ivec2(gl_FragCoord.xy), i) / float(count);
}`

// average draws the samples of an attachment into its texture.
func (d *backend) average(fb *frameBuffer, a *attachment) {
	if d.averager == 0 {
		if d.averager = d.screenProgram("resolve", averagingShader); d.averager == 0 {
			return
		}
	}
	d.beginScreenDraw(d.averager, a.resolved, fb)
	gl.ActiveTexture(gl.TEXTURE0)
	gl.BindTexture(gl.TEXTURE_2D_MULTISAMPLE, a.texture.multisampled[[2]int{a.Mip, a.Layer}])
	gl.GetTexLevelParameteriv(gl.TEXTURE_2D_MULTISAMPLE, 0, gl.TEXTURE_SAMPLES, &d.integers[0]) // which may be more than was asked for
	gl.Uniform1i(gl.GetUniformLocation(d.averager, gl.Str("count\x00")), d.integers[0])
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	setWireframe(d.settings.Wireframe)
}

// screenProgram returns a program whose one triangle covers the target, or 0 after a failure.
func (d *backend) screenProgram(name, fragment string) uint32 {
	const vertex = `#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`
	program, err := d.link([]driver.Stage{
		{Shader: &shader.Shader{Stage: shader.Vertex, Source: vertex}, Name: name},
		{Shader: &shader.Shader{Stage: shader.Fragment, Source: fragment}, Name: name},
	})
	d.fail(err)
	return program
}

// beginScreenDraw sets up a draw of the driver's own, into a frame buffer of fb's size. It may use unit 0.
func (d *backend) beginScreenDraw(program, target uint32, fb *frameBuffer) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, target)
	gl.Viewport(0, 0, fb.width, fb.height)
	d.resetFixedState()
	setWireframe(false)
	d.setWriteMask(allChannels, false)
	d.resetVertices()
	gl.UseProgram(program)
	d.program, d.stages.units[0] = nil, unit{}
}

func setWireframe(on bool) {
	if on {
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
	} else {
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	}
}
