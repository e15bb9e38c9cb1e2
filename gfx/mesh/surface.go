package mesh

import (
	"bytes"
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/layout"
)

// A Mesh is what a node shows. Nodes may share one.
type Mesh struct {
	Name     string
	Extras   json.RawMessage
	Surfaces []Surface
	// TargetNames names the morph targets, if the file does.
	TargetNames []string
}

// A Surface is a geometry with its material, before any morph or skin.
type Surface struct {
	*Geometry
	// Material is never nil.
	Material *Material
	// Origin is what the positions count from. It is zero unless they lie so far
	// out that floats would lose their detail, and always if there are influences.
	Origin mgl64.Vec3
	// Flat says that the normals are those of the triangles, in any pose.
	Flat bool
	// Influences has the same number for each vertex, whose weights sum to 1. It
	// is nil for a surface that no skin can move.
	Influences []Influence
	// Targets has at most as many as a node that shows the surface has weights.
	Targets []MorphTarget
}

// An Influence is the pull of one of a skin's joints on a vertex.
type Influence struct {
	Joint  uint32
	Weight float32
}

// A MorphTarget has what a weight of 1 adds to each vertex. Either list may be nil.
type MorphTarget struct{ Positions, Normals []mgl32.Vec3 }

// InfluencesOf returns the influences on a vertex.
func (s *Surface) InfluencesOf(vertex int) []Influence {
	count := len(s.Influences) / s.VertexCount()
	return s.Influences[vertex*count:][:count]
}

// PosedPosition returns a vertex's position, origin included, after the morph
// weights and then the joints. Each joint's matrix includes its inverse bind
// matrix. Without joints, or without influences, no skin applies.
func (s *Surface) PosedPosition(vertex int, weights []float32, joints []mgl64.Mat4) mgl64.Vec3 {
	position := widenVector(s.Position(vertex)).Add(s.Origin)
	for i, target := range s.Targets {
		if target.Positions != nil && weights[i] != 0 {
			position = position.Add(widenVector(target.Positions[vertex]).Mul(float64(weights[i])))
		}
	}
	if joints == nil || s.Influences == nil {
		return position
	}
	var sum mgl64.Vec3
	// Weights that sum to 1 only as floats would shift a model that lies far out.
	total := 0.0
	for _, influence := range s.InfluencesOf(vertex) {
		sum = sum.Add(transformPoint(&joints[influence.Joint], position).Mul(float64(influence.Weight)))
		total += float64(influence.Weight)
	}
	return sum.Mul(1 / total)
}

// pose returns a still copy of a surface, which has a table's layout, and what
// its positions count from.
func (l *loader) pose(s *Surface, weights []float32, joints []mgl64.Mat4) (*Geometry, mgl64.Vec3, error) {
	if err := l.reserve(s.VertexCount(), s.Layout.Stride()+len(s.Targets)+len(s.InfluencesOf(0))); err != nil {
		return nil, mgl64.Vec3{}, err
	}
	table := &vertexTable{layout: s.Layout, stride: s.Layout.Stride(), bytes: bytes.Clone(s.Vertices)}
	l.setPositions(table, func(i int) mgl64.Vec3 { return s.PosedPosition(i, weights, joints) })
	if s.Flat {
		l.setFlatNormals(table)
	} else if s.Layout.Has(layout.Normal) {
		l.poseDirections(table, s, weights, joints)
	}
	posed := *s.Geometry
	posed.Vertices = table.bytes
	return &posed, table.origin, l.validate(&posed)
}

func (l *loader) poseDirections(table *vertexTable, s *Surface, weights []float32, joints []mgl64.Mat4) {
	normals := table.normals()
	tangent, hasTangents := s.Layout.Element(layout.Tangent)
	tangents := vectorColumn{table.bytes, tangent.Offset, table.stride}
	for i := range table.count() {
		l.step(i)
		normal := normals.at(i)
		for k, target := range s.Targets {
			if target.Normals != nil {
				normal = normal.Add(target.Normals[i].Mul(weights[k]))
			}
		}
		turn := mgl64.Ident3()
		if joints != nil {
			turn = mgl64.Mat3{}
			for _, influence := range s.InfluencesOf(i) {
				turn = turn.Add(joints[influence.Joint].Mat3().Mul(float64(influence.Weight)))
			}
		}
		// The cofactors turn normals as the inverse transpose does, and exist for any matrix.
		x, y, z := turn.Cols()
		normals.set(i, unitNormal(mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul3x1(widenVector(normal))))
		if hasTangents {
			tangents.set(i, unitNormal(turn.Mul3x1(widenVector(tangents.at(i)))))
		}
	}
}

// rearrange gives a surface the vertices of a table, each of which was made from
// the surface's vertex source(i).
func (l *loader) rearrange(s *Surface, table *vertexTable, indices indexList, source func(i int) int) error {
	count, influences := table.count(), len(s.InfluencesOf(0))
	if err := l.reserve(count, 8*influences+24*len(s.Targets)); err != nil {
		return err
	}
	targets := make([]MorphTarget, 0, len(s.Targets))
	for _, target := range s.Targets {
		l.poll()
		targets = append(targets, MorphTarget{gather(target.Positions, 1, count, source), gather(target.Normals, 1, count, source)})
	}
	if s.Targets != nil {
		s.Targets = targets
	}
	s.Influences = gather(s.Influences, influences, count, source)
	s.Layout, s.Vertices = table.layout, table.bytes
	s.setIndices(indices)
	return nil
}

// gather returns count runs of size values, the i-th of which is run source(i).
func gather[T any](values []T, size, count int, source func(i int) int) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, 0, size*count)
	for i := range count {
		gathered = append(gathered, values[size*source(i):][:size]...)
	}
	return gathered
}
