package scene

import (
	"cmp"
	"math"
	"slices"
	"unique"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// A gatherer poses a scene's instances, leaves out what cannot be seen, writes the
// rest to a sheet, and sorts it into batches. Its space is centred on the eye. All
// its memory is used again by the next draw.
type gatherer struct {
	sheet   *sheet
	eye     mgl64.Vec3
	frustum frustum
	shadow  shadowFit

	batches []batch
	numbers map[batchKey]int32
	items   []item
	blended []item
	runs    []run
	lights  texels

	pose, spare pose
	palettes    []palette
}

type batchKey struct {
	surface                  *surface
	look                     *look
	shader                   unique.Handle[string]
	store                    *store
	skinned, mirrored, faded bool
}

// A batch is the instances of one surface that one draw call can show.
type batch struct {
	batchKey
	opaque, blended           pass
	needsOpaque, needsBlended bool
	// The lists are those for the opaque pass and for the shadow.
	seen, casting list
}

// A list has the first texel of each of count records, four to a texel of the sheet.
type list struct{ first, count, filled int }

// An item is one record in the sheet.
type item struct {
	batch, record int32
	distance      float32
	seen, casts   bool
}

// A palette is a posed skin in the sheet, from texel first, or not yet if that is -1.
type palette struct {
	first    int
	box      box
	mirrored bool
}

// A frustum has planes whose positive sides hold all that is in view.
type frustum [6]mgl64.Vec4

func frustumOf(toClip *mgl64.Mat4) (f frustum) {
	for i := range f {
		f[i] = toClip.Row(3).Add(toClip.Row(i / 2).Mul(float64(1 - i%2*2)))
	}
	return f
}

func (f *frustum) sees(b *box) bool {
	for i := range f {
		plane := &f[i]
		// It is written so that a NaN is out of view.
		if !(plane[0]*b.center[0]+plane[1]*b.center[1]+plane[2]*b.center[2]+plane[3]+b.reach(plane[0], plane[1], plane[2]) >= 0) {
			return false
		}
	}
	return true
}

func (g *gatherer) collect(s *Scene) error {
	if g.numbers == nil {
		g.numbers = map[batchKey]int32{}
	}
	g.items, g.blended, g.lights = g.items[:0], g.blended[:0], g.lights[:0]
	for i := range s.Lights {
		light := &s.Lights[i]
		g.addLight(&light.Light, light.Position.Sub(g.eye), light.Direction)
	}
	for _, in := range s.Instances {
		if g.addInstance(in, s.ModelLights); g.sheet.count()+g.lights.count() > maxTexels {
			return errTooMuch
		}
	}
	g.writeLists()
	// Equal distances keep their order, or such surfaces would flicker.
	slices.SortFunc(g.blended, func(a, b item) int {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.record, b.record))
	})
	return nil
}

// forget lets go of the models that were drawn.
func (g *gatherer) forget() {
	clear(g.numbers)
	clear(g.batches)
	g.batches = g.batches[:0]
}

func (g *gatherer) addInstance(in *Instance, withLights bool) {
	m, p := in.model, &g.pose
	if in.asked != nil || in.isAtRest() {
		p = in.posed()
	} else {
		in.evaluate(p, &g.spare)
	}
	placement := in.placement()
	placement.countFrom(&g.eye)
	var world affine
	for _, node := range m.lights {
		if withLights && !in.hidden.inherited[node] {
			world.mul(&placement, &p.worlds[node])
			g.addLight(m.source.Nodes[node].Light, world.origin(), world.vector(mgl64.Vec3{0, 0, -1}))
		}
	}
	g.palettes = g.palettes[:0]
	for range m.skins {
		g.palettes = append(g.palettes, palette{first: -1})
	}
	start, items := len(g.sheet.texels), len(g.items)
	for i := range m.drawables {
		if d := &m.drawables[i]; !in.hidden.inherited[d.node] {
			d.world(&world, p, &placement)
			g.addDrawable(in, d, p, &world)
		}
	}
	if len(g.items) == items {
		g.sheet.texels = g.sheet.texels[:start] // its joints serve nothing
	}
}

func (g *gatherer) addDrawable(in *Instance, d *drawable, p *pose, world *affine) {
	joints := &palette{box: d.box}
	if d.skin != nil {
		if joints = &g.palettes[d.skin.number]; joints.first < 0 {
			g.addPalette(joints, in.model, d.skin, p)
		}
	} else if d.Targets != nil {
		joints.box.grow(d.morphed(in.model, p))
	}
	var around box
	around.transform(world, &joints.box)
	added := item{seen: g.frustum.sees(&around)}
	added.casts = g.shadow.add(&around, added.seen, !in.NoShadow && d.Primitive == mesh.Triangles)
	if !added.seen && !added.casts {
		return
	}

	firstWeight := g.sheet.count()
	for target, weight := range p.weightsOf(&in.model.nodes[d.node])[:len(d.Targets)] {
		if weight != 0 {
			g.sheet.add(float32(target), weight, 0, 0)
		}
	}
	added.record = int32(g.sheet.count())
	record := (*[5 * texelBytes]byte)(g.sheet.extend(5))
	putAffine((*[3 * texelBytes]byte)(record[:]), world)
	putTexel((*[texelBytes]byte)(record[3*texelBytes:]), in.Tint[0], in.Tint[1], in.Tint[2], in.Tint[3])
	putTexel((*[texelBytes]byte)(record[4*texelBytes:]), float32(joints.first), float32(firstWeight), float32(int(added.record)-firstWeight), 0)

	added.batch = g.batchFor(batchKey{
		surface: d.surface, look: in.lookFor(d.look), shader: in.shader, store: &in.model.store,
		skinned: d.skin != nil, mirrored: world.mirrors() != joints.mirrored, faded: in.Tint[3] < solid,
	})
	b := &g.batches[added.batch]
	if added.seen && b.needsBlended {
		added.distance = float32(around.center.Len())
		g.blended = append(g.blended, added)
	}
	if added.seen = added.seen && b.needsOpaque; added.seen {
		b.seen.count++
	}
	// A shadow cannot fade, so it goes with the greater part of the instance.
	if added.casts = added.casts && in.Tint[3] >= 0.5; added.casts {
		b.casting.count++
	}
	g.items = append(g.items, added)
}

func (b *box) grow(by float64) { b.half = b.half.Add(mgl64.Vec3{by, by, by}) }

func (g *gatherer) addPalette(to *palette, m *Model, s *skin, p *pose) {
	morphed := 0.0
	for i := range s.morphs {
		morphed = max(morphed, s.morphs[i].morphed(m, p))
	}
	to.first = g.sheet.count()
	written, anchor, all := g.sheet.extend(3*len(s.joints)), s.anchor(p), emptySpan
	var matrix affine
	var pulled box
	for i := range s.joints {
		j := &s.joints[i]
		j.matrix(&matrix, p, &anchor)
		putAffine((*[3 * texelBytes]byte)(written[i*3*texelBytes:]), &matrix)
		if i == 0 {
			to.mirrored = matrix.mirrors()
		}
		if !j.pulls {
			continue
		}
		if from := &j.box; morphed == 0 {
			pulled.transform(&matrix, from)
		} else {
			grown := *from
			grown.grow(morphed)
			pulled.transform(&matrix, &grown)
		}
		all.add(&pulled)
	}
	to.box = boxOf(mesh.Bounds(all))
}

func (g *gatherer) batchFor(key batchKey) int32 {
	if last := len(g.items) - 1; last >= 0 && g.batches[g.items[last].batch].batchKey == key {
		return g.items[last].batch
	}
	number, known := g.numbers[key]
	if !known {
		number = int32(len(g.batches))
		b := batch{batchKey: key}
		b.opaque, b.blended, b.needsOpaque, b.needsBlended = key.look.passes(key.faded)
		g.numbers[key], g.batches = number, append(g.batches, b)
	}
	return number
}

// newList makes room in the sheet for the count of a list.
func (g *gatherer) newList(l *list) {
	l.first = g.sheet.count()
	clear(g.sheet.extend((l.count + 3) / 4))
}

func (g *gatherer) addTo(l *list, record int32) {
	putFloat(g.sheet.texels[l.first*texelBytes+4*l.filled:], float32(record))
	l.filled++
}

func (g *gatherer) writeLists() {
	for i := range g.batches {
		g.newList(&g.batches[i].seen)
		g.newList(&g.batches[i].casting)
	}
	for _, each := range g.items {
		if each.seen {
			g.addTo(&g.batches[each.batch].seen, each.record)
		}
		if each.casts {
			g.addTo(&g.batches[each.batch].casting, each.record)
		}
	}
}

// addLight writes the three texels that from_light reads, in shaders/model_light.glsl.
func (g *gatherer) addLight(light *mesh.Light, position, direction mgl64.Vec3) {
	reach := float64(light.Range)
	if light.Kind != mesh.Sun && reach > 0 && !g.frustum.sees(&box{position, mgl64.Vec3{reach, reach, reach}}) {
		return
	}
	axis, offset := mgl64.Vec3{}, 1.0
	if light.Kind != mesh.Point {
		if !(direction.LenSqr() > 0) {
			return
		}
		axis = direction.Normalize()
	}
	if light.Kind == mesh.Spot {
		outer := math.Cos(float64(light.OuterAngle))
		scale := 1 / max(0.001, math.Cos(float64(light.InnerAngle))-outer)
		axis, offset = axis.Mul(scale), -outer*scale
	}
	color, falloff := light.Color.Mul(light.Intensity), float32(0)
	if reach > 0 {
		falloff = 1 / light.Range
	}
	g.lights.add(float32(position[0]), float32(position[1]), float32(position[2]), falloff)
	g.lights.add(color[0], color[1], color[2], float32(offset))
	g.lights.add(float32(axis[0]), float32(axis[1]), float32(axis[2]), flag(light.Kind == mesh.Sun))
}
