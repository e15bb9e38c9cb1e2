package shader

import (
	"math/bits"
	"slices"
)

// maxOutputs is the number of colour attachments, and of clip distances, that every device has.
const maxOutputs = 8

// Output is a colour that a fragment shader writes, or an array of them.
type Output struct {
	// Name is the one in the source. That of gl_FragColor or gl_FragData is empty.
	Name string
	// Location is that of the first element: as stated, or else the next free one in the order of the text.
	Location int
	// Written has a bit for each element that the code mentions.
	Written    uint8
	Components int
	Integer    bool
}

func (c *code) describeOutputs(s *Shader) {
	switch s.Stage {
	case Vertex:
		s.PointSize, s.ClipDistances = has(c.tokens, "gl_PointSize"), c.clipDistances()
	case Fragment:
		s.Outputs = c.declaredOutputs()
		s.fragColor, s.fragData = has(c.tokens, "gl_FragColor"), c.mentioned("gl_FragData")
		if s.broadcasts = s.fragColor && s.fragData == 0 && len(s.Outputs) == 0; s.broadcasts {
			s.Outputs = []Output{{Written: 1<<maxOutputs - 1, Components: 4}}
		} else if written := s.fragData | uint8(truth(s.fragColor)); written != 0 {
			s.Outputs = append(s.Outputs, Output{Written: written, Components: 4})
		}
	}
}

// mentioned returns a bit for each element of an array that the code names, apart from in its
// declaration. A subscript that is not constant, or none, names all.
func (c *code) mentioned(name string) (elements uint8) {
	for i, t := range c.tokens {
		if t.text != name || builtInType.MatchString(word(c.tokens, i-1)) {
			continue
		}
		index, constant := c.subscript(c.tokens[i+1:])
		if !constant {
			return 1<<maxOutputs - 1
		}
		elements |= 1 << index
	}
	return elements
}

func (c *code) clipDistances() uint8 {
	const name = "gl_ClipDistance"
	elements := c.mentioned(name)
	for i, t := range c.tokens {
		if t.text == name && word(c.tokens, i-1) == "float" {
			if length, ok := c.subscript(c.tokens[i+1:]); ok {
				elements &= 1<<length - 1
			}
		}
	}
	return elements
}

func (c *code) declaredOutputs() (outputs []Output) {
	var lengths []int
	var taken uint64
	for _, statement := range c.statementsWith("out") {
		location := c.location(statement)
		for _, v := range c.variables(statement) {
			if len(outputs) == 4*maxOutputs || slices.ContainsFunc(outputs, func(o Output) bool { return o.Name == v.name.text }) {
				continue // more than there are components, which the device refuses; or in two branches
			}
			o := Output{Name: v.name.text, Location: location, Components: 1, Integer: v.typ[0] == 'i' || v.typ[0] == 'u'}
			if last := v.typ[len(v.typ)-1]; last <= '4' {
				o.Components = int(last - '0')
			}
			length := min(v.length, maxOutputs)
			if o.Written = c.mentioned(o.Name); !v.array && o.Written != 0 {
				o.Written = 1 // a subscript picks a component
			}
			o.Written &= 1<<length - 1
			if location >= 0 {
				taken |= (1<<length - 1) << location
			}
			outputs, lengths = append(outputs, o), append(lengths, length)
		}
	}
	next := 0
	for i := range outputs {
		if outputs[i].Location < 0 {
			for bits.TrailingZeros64(taken>>next) < lengths[i] {
				next++
			}
			outputs[i].Location, next = next, next+lengths[i]
		}
	}
	return outputs
}

// location returns the one that a statement's layout qualifier gives, or -1.
func (c *code) location(statement []token) int {
	at := slices.IndexFunc(statement, func(t token) bool { return t.text == "location" })
	if at < 0 || word(statement, at+1) != "=" {
		return -1
	}
	end, depth := at+2, 0
	for ; end < len(statement); end++ {
		if depth += nesting(statement[end].text, "(", ")"); depth < 0 || depth == 0 && statement[end].text == "," {
			break
		}
	}
	location, _ := c.integer(statement[at+2 : end])
	return int(min(max(location, 0), maxOutputs))
}
