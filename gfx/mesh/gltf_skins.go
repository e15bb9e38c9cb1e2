package mesh

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// A jointMatrix takes a skinned vertex to where its joint rests.
type jointMatrix = mgl64.Mat4

// A restingSkin places vertices in world space, by its joints and then its transform.
type restingSkin struct {
	joints []jointMatrix
	// transform is the identity, or the mirror that was taken out of the joints.
	// Posing with it would turn the faces inside out, and no part would show it.
	transform mgl64.Mat4
}

func (r *gltfReader) skin(index natural) (*restingSkin, error) {
	return loadOnce(r, r.skins, r.Skins, "skins", index, func(description *gltfSkin) (*restingSkin, error) {
		joints, err := r.loadJoints(description)
		skin := &restingSkin{joints: joints, transform: mgl64.Ident4()}
		if len(joints) > 0 && joints[0].Mat3().Det() < 0 {
			skin.transform = mgl64.Scale3D(-1, 1, 1)
			for i := range joints {
				joints[i] = skin.transform.Mul4(joints[i])
			}
		}
		return skin, err
	})
}

func (r *gltfReader) loadJoints(skin *gltfSkin) (joints []jointMatrix, err error) {
	var inverseBinds *accessor
	if skin.InverseBindMatrices != nil {
		if inverseBinds, err = r.accessor(*skin.InverseBindMatrices, "inverseBindMatrices", 16); err != nil {
			return nil, err
		}
		if inverseBinds.count < len(skin.Joints) {
			return nil, fmt.Errorf("%d joints have only %d inverse bind matrices", len(skin.Joints), inverseBinds.count)
		}
	}
	joints = make([]jointMatrix, len(skin.Joints))
	for i, node := range skin.Joints {
		state, err := element(r.nodes, "nodes", node)
		if err != nil {
			return nil, err
		}
		inverseBind := mgl64.Ident4()
		for k := 0; inverseBinds != nil && k < len(inverseBind); k++ {
			inverseBind[k] = inverseBinds.component(i, k)
		}
		joints[i] = state.world.Mul4(inverseBind)
	}
	return joints, nil
}

// pose moves skinned vertices to where their joints rest. The stored positions
// alone will not do: exporters keep the scale and the up axis in the joints.
func (r *gltfReader) pose(table *vertexTable, source *gltfVertexSource) error {
	skin, err := r.skin(source.skin)
	if err != nil {
		return err
	}
	positions, normals := table.positions(), table.normals()
	for i := range table.count() {
		blend, err := source.blendJoints(i, skin.joints)
		if err != nil {
			return err
		}
		positions.set(i, narrowVector(blend.Mul4x1(widenVector(positions.at(i)).Vec4(1)).Vec3()))
		if source.normal != nil {
			// The cofactors turn normals as the inverse transpose does, and exist
			// for any matrix.
			x, y, z := blend.Col(0).Vec3(), blend.Col(1).Vec3(), blend.Col(2).Vec3()
			cofactors := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
			normals.set(i, unitNormal(cofactors.Mul3x1(widenVector(normals.at(i)))))
		}
	}
	return nil
}

func (s *gltfVertexSource) blendJoints(vertex int, joints []jointMatrix) (blend mgl64.Mat4, err error) {
	total := 0.0
	for set := 0; set < maxInfluenceSets && s.joints[set] != nil; set++ {
		for k := range 4 {
			joint, weight := s.joints[set].component(vertex, k), s.weights[set].component(vertex, k)
			if weight == 0 {
				continue
			}
			if joint < 0 || joint >= float64(len(joints)) || math.IsNaN(joint) {
				return blend, fmt.Errorf("joint %v is outside the skin's %d", joint, len(joints))
			}
			blend, total = blend.Add(joints[int(joint)].Mul(weight)), total+weight
		}
	}
	switch {
	case total != 0:
		return blend.Mul(1 / total), nil
	case len(joints) > 0:
		return joints[0], nil
	}
	return mgl64.Ident4(), nil
}
