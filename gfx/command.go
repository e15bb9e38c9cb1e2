package gfx

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/luagfx/luagfx/gfx/pipeline"
)

// Commands are setters kept as bytes, to be run in any later frame. Two lists of
// them joined are a list. They keep no resource alive, and since the bytes may
// come from anywhere, Execute trusts nothing in them.
//
// Each is an opcode and little-endian fields:
//
//	U  uniform:8 floats:4 float:4…
//	T  stage:1 uniform:8 texture:8 sampler:9
//	B  stage:1 buffer:8 access:1
const (
	uniformCommand = 'U'
	textureCommand = 'T'
	bufferCommand  = 'B'

	uniformCommandSize = 13
	textureCommandSize = 27
	bufferCommandSize  = 11
)

var little = binary.LittleEndian

// AppendSetUniform checks a SetUniform and appends it to a list of commands.
func (r *Renderer) AppendSetUniform(commands []byte, h Uniform, values []float32) ([]byte, error) {
	if _, err := r.uniformFor("set uniform", h, len(values)); err != nil {
		return commands, err
	}
	commands = little.AppendUint64(append(commands, uniformCommand), uint64(h))
	commands = little.AppendUint32(commands, uint32(len(values)))
	for _, value := range values {
		commands = little.AppendUint32(commands, math.Float32bits(value))
	}
	return commands, nil
}

// AppendSetTexture checks a SetTexture and appends it to a list of commands.
func (r *Renderer) AppendSetTexture(commands []byte, stage int, uniform Uniform, tex Texture, sampler *pipeline.Sampler) ([]byte, error) {
	binding, _, err := r.textureBinding("set texture", stage, uniform, tex, sampler)
	if err != nil {
		return commands, err
	}
	commands = little.AppendUint64(append(commands, textureCommand, uint8(stage)), uint64(uniform))
	commands = little.AppendUint64(commands, uint64(tex))
	s, stencil := binding.Sampler, uint8(0)
	if s.Stencil {
		stencil = 1
	}
	return append(commands, uint8(s.U), uint8(s.V), uint8(s.W), uint8(s.Min), uint8(s.Mag), uint8(s.Mip),
		s.BorderColor, uint8(s.Compare), stencil), nil
}

// AppendSetBuffer checks a SetBuffer and appends it to a list of commands.
func (r *Renderer) AppendSetBuffer(commands []byte, stage int, storage Handle, access Access) ([]byte, error) {
	if _, err := r.bufferBinding("set buffer", stage, storage, access); err != nil {
		return commands, err
	}
	commands = little.AppendUint64(append(commands, bufferCommand, uint8(stage)), uint64(storage))
	return append(commands, uint8(access)), nil
}

// Execute runs a list of commands: all of them, or on an error none.
func (e *Encoder) Execute(commands []byte) error {
	const op = "execute commands"
	if err := e.admitWrite(op, len(commands)/4); err != nil {
		return err
	}
	for _, apply := range [...]bool{false, true} {
		for rest := commands; len(rest) > 0; {
			size, err := e.command(op, rest, apply)
			if err != nil {
				return err
			}
			if size == 0 {
				return fail(op, ErrArgument, "byte %d does not begin a whole command", len(commands)-len(rest))
			}
			rest = rest[size:]
		}
	}
	return nil
}

// command checks the first command, applies it if asked, and returns its size: 0 if it is malformed.
func (e *Encoder) command(op string, c []byte, apply bool) (int, error) {
	switch {
	case c[0] == uniformCommand && len(c) >= uniformCommandSize:
		floats, values := int64(little.Uint32(c[9:])), c[uniformCommandSize:]
		if floats > int64(len(values)/4) {
			return 0, nil
		}
		u, err := e.r.uniformFor(op, Uniform(little.Uint64(c[1:])), int(floats))
		if err == nil && apply {
			e.floats = slices.Grow(e.floats[:0], int(floats))[:floats]
			for i := range e.floats {
				e.floats[i] = math.Float32frombits(little.Uint32(values[4*i:]))
			}
			e.write(u.variable, e.floats)
		}
		return uniformCommandSize + 4*int(floats), err
	case c[0] == textureCommand && len(c) >= textureCommandSize:
		s := c[18:]
		sampler := pipeline.Sampler{
			U: pipeline.Wrap(s[0]), V: pipeline.Wrap(s[1]), W: pipeline.Wrap(s[2]), Min: pipeline.Filter(s[3]), Mag: pipeline.Filter(s[4]), Mip: pipeline.Filter(s[5]),
			BorderColor: s[6], Compare: pipeline.Compare(s[7]), Stencil: s[8] != 0,
		}
		binding, v, err := e.r.textureBinding(op, int(c[1]), Uniform(little.Uint64(c[2:])), Texture(little.Uint64(c[10:])), &sampler)
		if err == nil && apply {
			e.bindTexture(binding, v)
		}
		return textureCommandSize, err
	case c[0] == bufferCommand && len(c) >= bufferCommandSize:
		binding, err := e.r.bufferBinding(op, int(c[1]), Handle(little.Uint64(c[2:])), Access(c[10]))
		if err == nil && apply {
			e.bindBuffer(binding)
		}
		return bufferCommandSize, err
	}
	return 0, nil
}
