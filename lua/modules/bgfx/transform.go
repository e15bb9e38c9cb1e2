package bgfx

import (
	"math"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

var transformFuncs = []lua.Func{
	declare.Func("set_transform(model: mat) -> slot: integer", setTransform,
		"Sets the model matrix of the next draw, and returns its slot in this frame's cache."),
	declare.Func("set_transform_cached(slot: integer, count?: integer)", setTransformCached,
		"Uses consecutive slots of this frame's cache as the array u_model."),
	declare.Func("alloc_transform_bulk(count: integer) -> slot: integer, matrices: Pointer", allocTransformBulk,
		"Reserves consecutive slots, all zero, and returns the first with a pointer that lasts until the next frame()."),
	declare.Func("set_transform_bulk(target: Pointer, source: lightuserdata|MemoryBuffer|MathValue|MathRef|table|string, count: integer, offset?: integer)",
		setTransformBulk, "Copies matrices into reserved slots, starting offset slots after the pointer."),
}

func setTransform(L *lua.State, args lua.Args) lua.Value {
	e := encoderOf(L)
	if len(args) > 1 {
		args.Errorf(2, "expected one matrix; for several use bgfx.alloc_transform_bulk")
	}
	var scratch [matrixFloats]float32
	slot, err := e.SetTransform((*gfx.Matrix)(math3d.MatrixArg(args, 1, &scratch)))
	L.Check(err)
	return integer(slot)
}

func setTransformCached(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetTransformCached(sizeArg(args, 1), optionalSizeArg(args, 2, 1)))
}

func allocTransformBulk(L *lua.State, args lua.Args) lua.Value {
	slot, matrices, err := encoderOf(L).AllocTransforms(extentArg(args, 1))
	L.Check(err)
	return L.Return(integer(slot), buffer.FramePointer(L, asBytes(matrices)))
}

func setTransformBulk(L *lua.State, args lua.Args) lua.Value {
	const most = math.MaxInt32 / matrixBytes
	running(L)
	size, offset := args.IntIn(3, 0, most)*matrixBytes, args.OptIntIn(4, 0, most, 0)*matrixBytes
	var source []byte
	switch v := args.Get(2); {
	case buffer.IsPointer(v):
		source = buffer.PointerBytes(args, 2, size)
	case buffer.Is(v):
		source = buffer.Bytes(args, 2)
	default:
		source = math3d.MatrixBytes(L, args, 2)
	}
	if len(source) < size {
		args.Errorf(2, "the source has %d of the %d matrices", len(source)/matrixBytes, size/matrixBytes)
	}
	copy(buffer.PointerWritable(args, 1, offset, size), source)
	return L.Return()
}
