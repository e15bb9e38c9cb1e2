// Package tests checks the engine as scripts see it.
//
// Each file lua/**/*_test.lua is a subtest, run on a fresh state once for each renderer, with the
// global RENDERER set to "NOOP" or "OPENGL" and CORPUS to the LUAGFX_CORPUS folder, if any. It
// must end with `return "ok"`. A first line "-- renderer: noop" or "-- renderer: gl" limits it to one.
//
// Each sample is compared with its picture in golden/. "go test ./tests -update" rewrites those
// that no longer match; look at them before committing.
package tests
