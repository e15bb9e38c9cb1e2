package mesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

func (r *gltfReader) loadSkin(description *gltfSkin) (skin *Skin, err error) {
	var inverseBinds *accessor
	if description.InverseBindMatrices != nil {
		if inverseBinds, err = r.accessor(*description.InverseBindMatrices, "inverseBindMatrices", 16); err != nil {
			return nil, err
		}
		if inverseBinds.count < len(description.Joints) {
			return nil, fmt.Errorf("%d joints have only %d inverse bind matrices", len(description.Joints), inverseBinds.count)
		}
	}
	if err := r.reserve(len(description.Joints), 17*8); err != nil {
		return nil, err
	}
	skin = &Skin{Name: description.Name}
	for i, node := range description.Joints {
		state, err := element(r.nodes, "nodes", node)
		if err != nil {
			return nil, err
		}
		inverseBind := mgl64.Ident4()
		for k := 0; inverseBinds != nil && k < len(inverseBind); k++ {
			inverseBind[k] = inverseBinds.component(i, k)
		}
		skin.Joints, skin.InverseBinds = append(skin.Joints, state.place), append(skin.InverseBinds, inverseBind)
	}
	return skin, nil
}

var (
	gltfProperties     = map[string]Property{"translation": Translation, "rotation": Rotation, "scale": Scale, "weights": Weights}
	gltfInterpolations = map[string]Interpolation{"": Linear, "LINEAR": Linear, "STEP": Step, "CUBICSPLINE": CubicSpline}
)

// addClips keeps every clip in its place, so that numbers mean what they do in
// the file. A damaged channel costs only itself.
func (r *gltfReader) addClips() error {
	for index := range r.Animations {
		animation := &r.Animations[index]
		clip := Clip{Name: animation.Name, Extras: animation.Extras}
		for i := range animation.Channels {
			r.step(i)
			if err := r.addChannel(&clip, animation, &animation.Channels[i]); errors.Is(err, ErrLimit) {
				return err
			} else if err != nil {
				r.forgive(fmt.Sprintf("a channel of clip %d", index+1), err)
			}
		}
		r.model.Clips = append(r.model.Clips, clip)
	}
	return nil
}

func (r *gltfReader) addChannel(clip *Clip, animation *gltfAnimation, description *gltfChannel) error {
	property, known := gltfProperties[description.Target.Path]
	if !known || description.Target.Node == nil {
		return nil // an extension's, which is reported as such
	}
	state, err := element(r.nodes, "nodes", *description.Target.Node)
	if err != nil {
		return err
	}
	sampler, err := element(animation.Samplers, "samplers", description.Sampler)
	if err != nil {
		return err
	}
	channel := Channel{Node: state.place, Property: property}
	if channel.Interpolation, known = gltfInterpolations[sampler.Interpolation]; !known {
		return fmt.Errorf("interpolation cannot be %q", sampler.Interpolation)
	}
	components := [...]int{Translation: 3, Rotation: 4, Scale: 3, Weights: 1}[property]
	width := components
	if property == Weights {
		if width = len(r.model.Nodes[state.place].Weights); width == 0 {
			return nil
		}
	}
	if channel.Interpolation == CubicSpline {
		width *= 3
	}
	if channel.Times, err = r.keys(sampler.Input, "the times", 1); err != nil {
		return err
	}
	if channel.Values, err = r.keys(sampler.Output, "the values", components); err != nil {
		return err
	}
	if err := r.reserve(len(channel.Times), 1); err != nil { // for the work of checking them
		return err
	}
	if len(channel.Times) == 0 || !slices.IsSorted(channel.Times) {
		return errors.New("the times of its keys do not rise")
	}
	if len(channel.Values) != width*len(channel.Times) {
		return fmt.Errorf("%d keys cannot have %d values", len(channel.Times), len(channel.Values))
	}
	clip.Duration = max(clip.Duration, float64(channel.Times[len(channel.Times)-1]))
	clip.Channels = append(clip.Channels, channel)
	return nil
}

// keys returns all the numbers of an accessor, which are finite.
func (r *gltfReader) keys(index natural, use string, components int) ([]float32, error) {
	a, err := r.accessor(index, use, components)
	if err != nil || a.floats != nil {
		return valueOr(a, accessor{}).floats, err
	}
	if err := r.reserve(a.count, 4*components); err != nil {
		return nil, err
	}
	floats := make([]float32, a.count*components)
	for i := range floats {
		r.step(i)
		if floats[i] = float32(a.component(i/components, i%components)); floats[i] != finiteOrZero(floats[i]) {
			return nil, fmt.Errorf("one of %s is not a finite number", use)
		}
	}
	a.floats = floats
	return floats, nil
}
