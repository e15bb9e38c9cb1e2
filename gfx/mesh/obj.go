package mesh

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
)

// An objReader joins parsed blocks into parts: one for each object, group,
// material and kind of primitive.
type objReader struct {
	*loader
	size, bytesJoined, linesJoined int

	positions list[vec.V]
	normals   list[mgl32.Vec3]
	uvs       list[mgl32.Vec2]
	colors    list[mgl32.Vec4]
	// paint has four bytes for each position that ZBrush has coloured.
	paint []byte
	// colorScale takes the file's colours to 0…1.
	colorScale float32
	// highest has the highest number used of each attribute. Faces may precede
	// their vertices, so it is checked at the end.
	highest   [3]struct{ number, line int }
	hasStrays bool
	// newest has, for each position, the latest vertex made from it, from 1. All
	// parts share the list, so an entry counts only if the part's vertex agrees.
	newest []uint32

	key       objPartKey
	smoothing smoothingGroup
	groups    map[string]smoothingGroup
	// current caches the part for key, or is nil.
	current   *objPart
	parts     []*objPart
	partByKey map[objPartKey]*objPart
	libraries []string
	// corners is scratch memory for one line.
	corners []uint32
}

type objPartKey struct {
	object, group, materialName string
	primitive                   Primitive
}

type objPart struct {
	objPartKey
	vertices  list[objVertex]
	faces     faceList
	smoothing []smoothingRun
	// mayHaveTwins is false if no two vertices share a position.
	mayHaveTwins bool
	// material is set once the whole file has been read.
	material *mtlMaterial
}

var objStrayFlaws = [...]flaw{objPosition: strayIndex, objUV: strayUV, objNormal: strayNormal}

func (l *loader) readOBJ(input source, head []byte) error {
	var text io.Reader
	switch size := int64(input.size); {
	case isUTF16(head):
		text = utf16WithMark.NewDecoder().Reader(io.NewSectionReader(input, 0, size))
	case bytes.HasPrefix(head, []byte(byteOrderMark)):
		text = io.NewSectionReader(input, int64(len(byteOrderMark)), size)
	default:
		text = io.NewSectionReader(input, 0, size)
	}
	return l.readOBJText(text, input.size, min(objBlockSize, input.size+1))
}

func (l *loader) readOBJText(text io.Reader, size, blockSize int) error {
	r := &objReader{
		loader: l, size: size, colorScale: 1, smoothing: creaseShading,
		groups: map[string]smoothingGroup{}, partByKey: map[objPartKey]*objPart{},
	}
	if err := parseOBJBlocks(text, blockSize, r.workers(), r.join); err != nil {
		return err
	}
	for attribute, count := range r.counts() {
		if highest := r.highest[attribute]; highest.number > count {
			r.flaws.note(atLine(highest.line, fmt.Errorf("%s %d does not exist: the file has %d",
				objAttributeNames[attribute], highest.number, count)))
			r.hasStrays = true
		}
	}
	if len(r.parts) == 0 && r.flaws.counts[fewCorners]+r.flaws.counts[strayIndex] == 0 {
		return r.addPointCloud()
	}
	materials, err := l.readMaterialLibraries(r.libraries, r.parts)
	if err != nil {
		return err
	}
	for _, part := range r.parts {
		part.material = materials.find(part.materialName)
	}
	materials.showInvisible()
	for _, part := range r.parts {
		if err := r.build(part); err != nil {
			return err
		}
	}
	return nil
}

func (r *objReader) counts() [3]int {
	return [3]int{objPosition: r.positions.count, objUV: r.uvs.count, objNormal: r.normals.count}
}

func (r *objReader) join(block *objBlock) error {
	before := r.counts()
	if err := r.addAttributes(block); err != nil {
		return atLine(r.linesJoined+1, err)
	}
	corners, statements := block.corners, block.statements
	for i, run := range block.runs {
		for ; len(statements) > 0 && statements[0].before == i; statements = statements[1:] {
			r.apply(statements[0])
		}
		own, line := corners[:run.count*run.corners], r.linesJoined+int(run.line)
		if corners = corners[len(own):]; run.relative && !r.resolve(own, &before, line) {
			continue
		}
		if err := r.addRun(run.primitive, own, int(run.corners), line); err != nil {
			return atLine(line, err)
		}
	}
	for _, statement := range statements {
		r.apply(statement)
	}
	r.paint = append(r.paint, block.paint...)
	r.flaws.counts[fewCorners] += block.flaws.counts[fewCorners]
	if first := block.flaws.first; first != nil {
		first.Line += r.linesJoined
		r.flaws.note(first)
	}
	if block.err != nil {
		block.err.Line += r.linesJoined
		return block.err
	}
	r.linesJoined += block.lineBreaks
	r.bytesJoined += len(block.text)
	r.parsed(r.bytesJoined, r.size)
	return nil
}

func (r *objReader) addAttributes(block *objBlock) error {
	if len(block.colors) > 0 {
		r.colors.padTo(r.positions.count, uncolored)
		r.colors.addAll(block.colors)
	}
	for _, color := range block.colors {
		// Some programs write bytes. Others overshoot 1 a little by rounding.
		if max(color[0], color[1], color[2]) >= 2 {
			r.colorScale = 1.0 / 255
		}
	}
	r.positions.addAll(block.positions)
	r.uvs.addAll(block.uvs)
	r.normals.addAll(block.normals)
	if max(r.positions.count, r.uvs.count, r.normals.count) > maxElements {
		return overLimit("vertices", maxElements)
	}
	return nil
}

func (r *objReader) apply(statement objStatement) {
	switch statement.keyword {
	case "o":
		r.key.object, r.key.group, r.current = statement.argument, "", nil
	case "g":
		r.key.group, r.current = statement.argument, nil
	case "usemtl":
		r.key.materialName, r.current = statement.argument, nil
	case "mtllib":
		r.libraries = append(r.libraries, statement.argument)
	case "s":
		r.smoothing = r.smoothingGroup(statement.argument)
	default:
		if !objKeywords[statement.keyword] {
			r.skip("%s statements", scan.Quote([]byte(statement.keyword)))
		}
	}
}

func (r *objReader) smoothingGroup(argument string) smoothingGroup {
	name, _, _ := strings.Cut(argument, "#")
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "off" || name == "0" {
		return flatShading
	}
	if r.groups[name] == 0 {
		r.groups[name] = smoothingGroup(len(r.groups) + 1)
	}
	return r.groups[name]
}

func (r *objReader) selectPart(primitive Primitive) error {
	r.key.primitive = primitive
	if r.current = r.partByKey[r.key]; r.current != nil {
		return nil
	}
	if len(r.parts) == MaxParts {
		return overLimit("parts", MaxParts)
	}
	r.current = &objPart{objPartKey: r.key}
	r.partByKey[r.key] = r.current
	r.parts = append(r.parts, r.current)
	return nil
}
