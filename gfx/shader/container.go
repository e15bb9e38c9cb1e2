package shader

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const newestContainer = 11

func containerStage(data []byte) Stage {
	if len(data) < 4 || data[3] >= ' ' { // text that happens to start with the same letters
		return 0
	}
	return map[string]Stage{"VSH": Vertex, "FSH": Fragment, "CSH": Compute}[string(data[:3])]
}

// fields reads a container from the front. After the first short read it yields only zeros.
type fields struct {
	data   []byte
	offset int
	err    error
}

func (f *fields) take(size int64, what string) []byte {
	if remain := len(f.data) - f.offset; f.err == nil && size > int64(remain) {
		f.err = fmt.Errorf("the container is cut short: %s at byte %d needs %d bytes, and %d remain", what, f.offset, size, remain)
	}
	if f.err != nil {
		return nil
	}
	f.offset += int(size)
	return f.data[f.offset-int(size) : f.offset]
}

func (f *fields) number(size int64, what string) uint32 {
	var word [4]byte
	copy(word[:], f.take(size, what))
	return binary.LittleEndian.Uint32(word[:])
}

func parseContainer(data []byte) (*Shader, error) {
	s := &Shader{Stage: containerStage(data), Container: int(data[3])}
	oldest := 5
	if s.Stage == Compute {
		oldest = 3
	}
	if s.Container < oldest || s.Container > newestContainer {
		return nil, fmt.Errorf("container version %d is not supported (expected %d to %d)", s.Container, oldest, newestContainer)
	}

	in := &fields{data: data, offset: 4}
	s.InputHash = in.number(4, "the input hash")
	s.OutputHash = s.InputHash
	if s.Container >= 6 {
		s.OutputHash = in.number(4, "the output hash")
	}
	for range in.number(2, "the uniform count") {
		if err := s.readUniform(in); err != nil {
			return nil, err
		}
	}
	code := in.take(int64(in.number(4, "the code size")), "the code")
	if in.err != nil {
		return nil, in.err
	}
	code = bytes.TrimRight(code, "\x00")
	if bytes.IndexByte(code, 0) >= 0 || bytes.Contains(code, []byte("<metal_stdlib>")) {
		return nil, errors.New("the container holds code for another back end, not GLSL (use the files in shaders/glsl)")
	}
	s.Source = lineFeeds.Replace(string(code))
	c, err := readCode(s.Source, scan(s.Source))
	if err != nil {
		return nil, err
	}
	_, s.Preset = c.uniforms()
	c.describeOutputs(s)
	return s, nil
}

func (s *Shader) readUniform(in *fields) error {
	name := string(in.take(int64(in.number(1, "a uniform's name length")), "a uniform's name"))
	code := in.number(1, "a uniform's type") & 0xF // the high bits are flags for other back ends
	count := in.number(1, "a uniform's count")
	unused := int64(4)
	if s.Container >= 8 {
		unused += 2
	}
	if s.Container >= 10 {
		unused += 2
	}
	in.take(unused, "a uniform's registers")

	const notAUniform = 1
	uniformType, ok := map[uint32]UniformType{0: Sampler, 2: Vec4, 3: Mat3, 4: Mat4}[code]
	switch {
	case in.err != nil:
		return in.err
	case code == notAUniform:
		return nil
	case !ok:
		return fmt.Errorf("uniform %q has the unknown type %d", name, code)
	}
	s.Uniforms = append(s.Uniforms, Uniform{Name: name, Type: uniformType, Count: max(int(count), 1)})
	return nil
}
