//go:build cgo

package opengl

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/font"
)

// Each pixel looks up its cell and its bit of the glyph.
const textShader = `#version 330 core
uniform usampler2D cells, glyphs;
uniform ivec3 shape; // target height, scale, cell height
uniform uint colors[16];
out vec4 color;
void main() {
	ivec2 at = ivec2(gl_FragCoord.x, float(shape.x) - gl_FragCoord.y) / shape.y;
	uvec2 cell = texelFetch(cells, at / ivec2(8, shape.z), 0).xy;
	uint row = texelFetch(glyphs, ivec2(at.y % shape.z, cell.x), 0).x;
	uint index = (row << (at.x % 8) & 128u) != 0u ? cell.y & 15u : cell.y >> 4;
	if (index == 0u) discard;
	color = vec4(vec3(uvec3(colors[index]) >> uvec3(16, 8, 0) & 255u) / 255.0, 1.0);
}`

// textPainter draws debug text. It is set up when first needed.
type textPainter struct {
	program    uint32
	shape      int32
	textures   [2]uint32 // the cells, the glyphs
	cellHeight int       // of the glyphs that are loaded
}

func (d *backend) openText() {
	t := &d.text
	name := d.screenProgram("debug text", textShader)
	if name == 0 {
		return
	}
	locate := func(uniform string) int32 { return gl.GetUniformLocation(name, gl.Str(uniform+"\x00")) }
	t.program, t.shape = name, locate("shape")
	colors := driver.TextColors
	gl.UseProgram(name)
	gl.Uniform1i(locate("glyphs"), 1)
	gl.Uniform1uiv(locate("colors"), int32(len(colors)), &colors[0])
	gl.GenTextures(int32(len(t.textures)), &t.textures[0])
	for _, texture := range t.textures {
		gl.BindTexture(gl.TEXTURE_2D, texture)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	}
}

func (d *backend) paintText(grid *driver.TextGrid) {
	t, back := &d.text, d.objects[driver.BackBufferID].frameBuffer
	first, last := visibleRows(grid)
	if first > last {
		return
	}
	if t.program == 0 {
		if d.openText(); t.program == 0 {
			return
		}
	}
	t.bind(0)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RG8UI, int32(grid.Columns), int32(grid.Rows), 0, gl.RG_INTEGER, gl.UNSIGNED_BYTE, address(grid.Cells))
	if t.bind(1); t.cellHeight != grid.CellHeight {
		t.cellHeight = grid.CellHeight
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8UI, int32(t.cellHeight), font.Glyphs, 0, gl.RED_INTEGER, gl.UNSIGNED_BYTE, address(font.Bitmaps(t.cellHeight)))
	}
	d.beginScreenDraw(t.program, back.readable(), back)
	rowHeight := int32(grid.CellHeight * grid.Scale)
	d.setScissor(driver.Rect{
		Y: back.height - int32(last+1)*rowHeight, Width: int32(grid.Columns * driver.CellWidth * grid.Scale), Height: int32(last+1-first) * rowHeight,
	})
	gl.Uniform3i(t.shape, back.height, int32(grid.Scale), int32(grid.CellHeight))
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	d.setScissor(driver.Rect{})
}

func (t *textPainter) bind(unit uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_2D, t.textures[unit])
	gl.BindSampler(unit, 0)
}

// visibleRows returns the first and last row with a colour in it. A software device pays for every pixel.
func visibleRows(grid *driver.TextGrid) (first, last int) {
	first, last = grid.Rows, -1
	for i := 1; i < len(grid.Cells); i += 2 {
		if grid.Cells[i] != 0 {
			row := i / 2 / grid.Columns
			first, last = min(first, row), row
		}
	}
	return first, last
}

func (t *textPainter) destroy() {
	gl.DeleteProgram(t.program)
	gl.DeleteTextures(int32(len(t.textures)), &t.textures[0])
}
