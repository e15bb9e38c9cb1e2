// Package scene poses and draws the models of gfx/mesh, with glTF's materials and
// lights, on the public API of gfx.
//
// [NewModel] prepares a model, and [Model.Instance] gives a pose of its own over the
// shared buffers. Neither needs a renderer. A [Scene] holds instances, a camera and
// light, and a [Painter] draws it into a view. A [Statue] is the short way: a model at
// rest under fixed lights, seen through the view's own matrices.
//
// All positions are in the right-handed axes of mesh files, and in doubles: they
// become floats only once they count from the camera. Colours are linear light.
//
// A model, its instances and the painter that draws them are for one goroutine at a time.
package scene
