package mesh

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/lua"
)

var (
	settingsDoc = &lua.ClassDoc{
		Name: "MeshSceneSettings", Doc: "A scene's camera and light.",
		Fields: []lua.Param{
			{Name: "camera", Type: "MeshCameraSettings?"},
			{Name: "sun", Type: "(MeshSunSettings|false)?", Doc: "false puts it out"},
			{Name: "lights", Type: "MeshLightSettings[]?", Doc: "replaces the list of further lights, which cast no shadows"},
			{Name: "model_lights", Type: "boolean?", Doc: "the lights in the instances' files shine; true at first"},
			{Name: "environment", Type: "(MeshEnvironment|false)?", Doc: "the light from all sides; false is the built-in soft sky"},
			{Name: "ambient", Type: "number?", Doc: "multiplies the environment; 1 at first"},
			{Name: "sky", Type: "boolean?", Doc: "shows the environment behind everything"},
			{Name: "fog", Type: "({ color?: integer|table, density?: number }|false)?", Doc: "exp(−density × distance) of each thing is left"},
			{Name: "exposure", Type: "number?", Doc: "multiplies all light; 1 at first"},
			{Name: "tone_mapping", Type: `("neutral"|"filmic"|"none")?`, Doc: "neutral at first, which changes only highlights"},
		},
	}
	cameraSettingsDoc = &lua.ClassDoc{
		Name: "MeshCameraSettings", Doc: "A scene's camera.",
		Fields: []lua.Param{
			{Name: "eye", Type: vectorType, Doc: "0, 1, 5 at first"},
			{Name: "target", Type: vectorType, Doc: "the origin at first"},
			{Name: "up", Type: vectorType},
			{Name: "fov", Type: "number?", Doc: "vertical, in degrees; 40 at first"},
			{Name: "height", Type: "number?", Doc: "above 0, the camera is orthographic and sees that many units"},
			{Name: "near", Type: "number?", Doc: "0 is a hundredth of the distance to the target"},
			{Name: "far", Type: "number?", Doc: "0 is no end, or for an orthographic camera 100 times that distance"},
		},
	}
	sunSettingsDoc = &lua.ClassDoc{
		Name: "MeshSunSettings", Doc: "The one light that casts shadows.",
		Fields: []lua.Param{
			{Name: "direction", Type: vectorType, Doc: "the way that its light travels"},
			{Name: "color", Type: "(integer|table)?"},
			{Name: "intensity", Type: "number?", Doc: "π makes a white surface that faces it white; 2.5 at first"},
			{Name: "shadows", Type: "boolean?", Doc: "true at first"},
			{Name: "shadow_distance", Type: "number?", Doc: "how far from the eye shadows reach; 0 is 4 times the distance to the target, and at least 30"},
		},
	}
	lightSettingsDoc = &lua.ClassDoc{
		Name: "MeshLightSettings", Doc: "A light, in glTF's units.",
		Fields: []lua.Param{
			{Name: "kind", Type: `("point"|"spot"|"sun")?`, Doc: "by default a point, or with a direction a spot"},
			{Name: "position", Type: vectorType},
			{Name: "direction", Type: vectorType, Doc: "down by default"},
			{Name: "color", Type: "(integer|table)?"},
			{Name: "intensity", Type: "number?", Doc: "as a sun's, at a distance of 1; 10 by default"},
			{Name: "range", Type: "number?", Doc: "the distance at which it ends; by default it never does"},
			{Name: "inner", Type: "number?", Doc: "the angle from a spot's axis at which it starts to fade, in degrees; 0 by default"},
			{Name: "outer", Type: "number?", Doc: "the angle at which it ends; 45 by default"},
		},
	}

	settingsFields, cameraFields = fieldNames(settingsDoc), fieldNames(cameraSettingsDoc)
	sunFields, lightFields       = fieldNames(sunSettingsDoc), fieldNames(lightSettingsDoc)
	fogFields                    = []string{"color", "density"}

	toneMappingNames = []string{scene.Neutral: "neutral", scene.Filmic: "filmic", scene.Untouched: "none"}
	lightKindNames   = []string{mesh.Sun: "sun", mesh.Point: "point", mesh.Spot: "spot"}
)

const vectorType = "(MathValue|MathRef|table)?"

func isFalse(v lua.Value) bool { return !v.IsNil() && !v.Truthy() }

// set changes nothing unless all the settings are sound.
func (w *world) set(f *fields, self lua.Value) {
	f.only(settingsFields)
	s := w.Scene
	if camera, ok := f.nested("camera"); ok {
		readCamera(&camera, &s.Camera)
	}
	if isFalse(f.get("sun")) {
		s.Sun.Intensity = 0
	} else if sun, ok := f.nested("sun"); ok {
		readSun(&sun, &s.Sun)
	}
	if isFalse(f.get("fog")) {
		s.Fog.Density = 0
	} else if fog, ok := f.nested("fog"); ok {
		fog.only(fogFields)
		read(&fog, "color", &s.Fog.Color, toLight)
		read(&fog, "density", &s.Fog.Density, toAmount[float32])
	}
	lights, hasLights := f.nested("lights")
	if hasLights {
		s.Lights = readLights(&lights, w.spareLights[:0])
	}
	read(f, "model_lights", &s.ModelLights, toBool)
	read(f, "ambient", &s.Ambient, toAmount[float32])
	read(f, "sky", &s.Sky, toBool)
	read(f, "exposure", &s.Exposure, toAmount[float32])
	readChoice(f, "tone_mapping", &s.ToneMapping, toneMappingNames)
	if read(f, "environment", &s.Environment, toEnvironment) {
		f.L.SetUserValue(self, environmentSlot, f.get("environment"))
	}
	if hasLights {
		w.spareLights = w.Lights
	}
	w.Scene = s
}

func toEnvironment(v lua.Value) (*scene.Environment, error) {
	if made, ok := environmentClass.Get(v); ok {
		return made.value, nil
	} else if v.Truthy() {
		return nil, expected("what mesh.environment returns", v)
	}
	return nil, nil
}

func readCamera(f *fields, c *scene.Camera) {
	f.only(cameraFields)
	read(f, "eye", &c.Eye, toPoint)
	read(f, "target", &c.Target, toPoint)
	read(f, "up", &c.Up, toDirection)
	if read(f, "fov", &c.FieldOfView, toDegrees[float64]) {
		c.Height = 0
	}
	read(f, "height", &c.Height, toAmount[float64])
	read(f, "near", &c.Near, toAmount[float64])
	read(f, "far", &c.Far, toAmount[float64])
	if err := c.Validate(); err != nil {
		f.fail(err)
	}
}

var daylight = scene.New().Sun

func readSun(f *fields, sun *scene.Sun) {
	f.only(sunFields)
	read(f, "direction", &sun.Direction, toDirection)
	read(f, "color", &sun.Color, toLight)
	if !read(f, "intensity", &sun.Intensity, toAmount[float32]) && sun.Intensity == 0 {
		sun.Intensity = daylight.Intensity
	}
	read(f, "shadows", &sun.Shadows, toBool)
	read(f, "shadow_distance", &sun.ShadowDistance, toAmount[float64])
}

func readLights(list *fields, lights []scene.Light) []scene.Light {
	for key := range list.table.All() {
		if !key.IsInt() {
			list.fail(errors.New("a list of lights expected, got a table with named fields"))
		}
	}
	for number := 1; !list.table.GetInt(int64(number)).IsNil(); number++ {
		f := list.element(number)
		f.only(lightFields)
		light := scene.Light{
			Light:     mesh.Light{Kind: mesh.Point, Color: mgl32.Vec3{1, 1, 1}, Intensity: 10, OuterAngle: math.Pi / 4},
			Direction: mgl64.Vec3{0, -1, 0},
		}
		if read(&f, "direction", &light.Direction, toDirection) {
			light.Kind = mesh.Spot
		}
		readChoice(&f, "kind", &light.Kind, lightKindNames)
		read(&f, "position", &light.Position, toPoint)
		read(&f, "color", &light.Color, toLight)
		read(&f, "intensity", &light.Intensity, toAmount[float32])
		read(&f, "range", &light.Range, toAmount[float32])
		read(&f, "inner", &light.InnerAngle, toDegrees[float32])
		read(&f, "outer", &light.OuterAngle, toDegrees[float32])
		lights = append(lights, light)
	}
	return lights
}
