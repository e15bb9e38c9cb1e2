package bgfx

import (
	"errors"
	"fmt"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// handle is the Go side of a resource's userdata.
type handle struct {
	id          gfx.Handle
	uniformType gfx.UniformType
	host        *Host
	links       int // userdata that stand for it
	// name is kept here because the renderer has forgotten it when the epitaph is written.
	name string
	// lent is set for a resource that Go owns, which outlives its userdata.
	lent bool
	// A guest has created the resource claims times, and counts charged bytes for it.
	claims, charged int
}

type handleClass = lua.Class[handle]

var (
	vertexBufferClass   = lua.NewClass[handle]("VertexBuffer")
	indexBufferClass    = lua.NewClass[handle]("IndexBuffer")
	indirectBufferClass = lua.NewClass[handle]("IndirectBuffer")
	textureClass        = lua.NewClass[handle]("Texture")
	frameBufferClass    = lua.NewClass[handle]("FrameBuffer")
	shaderClass         = lua.NewClass[handle]("Shader")
	programClass        = lua.NewClass[handle]("Program")
	uniformClass        = lua.NewClass[handle]("Uniform")
	queryClass          = lua.NewClass[handle]("OcclusionQuery")

	handleClasses = []*handleClass{
		vertexBufferClass, indexBufferClass, indirectBufferClass, textureClass, frameBufferClass,
		shaderClass, programClass, uniformClass, queryClass,
	}
	bufferClasses = handleClasses[:3]

	classOf = [gfx.KindCount]*handleClass{
		gfx.KindVertexBuffer: vertexBufferClass, gfx.KindDynamicVertexBuffer: vertexBufferClass,
		gfx.KindIndexBuffer: indexBufferClass, gfx.KindDynamicIndexBuffer: indexBufferClass,
		gfx.KindIndirectBuffer: indirectBufferClass, gfx.KindTexture: textureClass, gfx.KindFrameBuffer: frameBufferClass,
		gfx.KindShader: shaderClass, gfx.KindProgram: programClass, gfx.KindUniform: uniformClass, gfx.KindOcclusionQuery: queryClass,
	}
)

const (
	anyBuffer = "VertexBuffer|IndexBuffer|IndirectBuffer"
	nameable  = anyBuffer + "|Texture|FrameBuffer|Shader|Program|OcclusionQuery"
)

var handleFuncs = []lua.Func{
	declare.Func("destroy(handle?: "+nameable+"|Uniform)", destroy,
		"Ends a resource, and the handles that were handed over to it or borrowed from it. What this frame has recorded still sees it. "+
			"Equal shaders, programs and uniforms are shared, and last until each creation is undone. Nil does nothing."),
	declare.Func("set_name(handle: "+nameable+", name: string)", setName, "Labels a resource, for error messages and graphics debuggers."),
}

// method makes a method of a function whose first argument is the object.
func method[T any](signature string, fn lua.Function, doc string) lua.Method[T] {
	return declare.Method(signature, func(L *lua.State, _ *T, args lua.Args) lua.Value { return fn(L, args) }, doc)
}

func defineHandle(class *handleClass, doc string, methods ...lua.Method[handle]) {
	if class != uniformClass {
		methods = append(methods, method[handle]("set_name(name: string)", setName, "Is bgfx.set_name."))
	}
	class.Define(lua.Spec[handle]{
		Doc: doc,
		Methods: append(methods,
			method[handle]("destroy()", destroy, "Is bgfx.destroy."),
			method[handle]("__close()", destroy, "Destroys the resource, unless that has happened.")),
		Retain: link, Finalize: unlink, Describe: describe, Recycles: true,
		UserValues: 1, // the owner of a borrowed handle
	})
}

func init() {
	count := method[handle]("count() -> integer", bufferCount, "Returns the number of vertices, indices or commands; bytes if it is typeless.")
	defineHandle(vertexBufferClass, "Vertices on the device.", count,
		method[handle]("update(start: integer, data: data)", update, "Is bgfx.update."))
	defineHandle(indexBufferClass, "Indices on the device.", count,
		method[handle]("update(start: integer, data: MemoryBuffer|string|integer[])", update, "Is bgfx.update."))
	defineHandle(indirectBufferClass, "Draw or dispatch commands, which a compute shader writes.", count)
	defineHandle(textureClass, "Pixels on the device.",
		method[handle]("info() -> "+textureInfoType, textureInfo, "Describes the texture as it is now."),
		method[handle]("read(target: MemoryBuffer, mip?: integer) -> frame: integer", readTexture, "Is bgfx.read_texture."))
	defineHandle(frameBufferClass, "Textures to draw into, or a further window.",
		method[handle]("texture(attachment?: integer) -> Texture", getTexture, "Is bgfx.get_texture."),
		method[handle]("size() -> width: integer, height: integer", frameBufferSize, "Returns the size in pixels."))
	defineHandle(shaderClass, "The source of one stage of a program.",
		method[handle]("uniforms() -> Uniform[]?", getShaderUniforms, "Is bgfx.get_shader_uniforms."))
	defineHandle(programClass, "Linked shaders.")
	defineHandle(uniformClass, "A value that all programs share by its name.",
		method[handle]("set(...: lanes)", setUniform(anyUniform), "Is bgfx.set_uniform."),
		method[handle]("info() -> name: string, type: string, count: integer", getUniformInfo, "Is bgfx.get_uniform_info."))
	defineHandle(queryClass, "A counter of the samples that a draw shows.",
		method[handle]("result() -> visible?: boolean, samples: integer", getResult, "Is bgfx.get_result."))
}

func describe(h *handle) string {
	if h.name == "" {
		return h.id.Kind().String()
	}
	return fmt.Sprintf("%v %.80q", h.id.Kind(), h.name)
}

// rejectArg raises the error for an argument that is of none of the types expected.
func rejectArg(args lua.Args, n int, expected string) {
	if epitaph, destroyed := args.Get(n).Destroyed(); destroyed {
		args.Errorf(n, "%s", epitaph)
	}
	args.TypeError(n, expected)
}

// handleArg returns a handle of any of the classes.
func handleArg(args lua.Args, n int, classes []*handleClass, expected string) *handle {
	for _, class := range classes {
		if h, ok := class.Get(args.Get(n)); ok {
			return h
		}
	}
	rejectArg(args, n, expected)
	return nil
}

func storageArg(args lua.Args, n int) gfx.Handle {
	return handleArg(args, n, bufferClasses, "VertexBuffer, IndexBuffer or IndirectBuffer").id
}

func textureArg(args lua.Args, n int) gfx.Texture { return gfx.Texture(textureClass.Check(args, n).id) }

// TextureArg returns argument n, which must be a texture.
func TextureArg(args lua.Args, n int) gfx.Texture { return textureArg(args, n) }

func shaderArg(args lua.Args, n int) gfx.Shader   { return gfx.Shader(shaderClass.Check(args, n).id) }
func programArg(args lua.Args, n int) gfx.Program { return gfx.Program(programClass.Check(args, n).id) }
func uniformArg(args lua.Args, n int) gfx.Uniform { return gfx.Uniform(uniformClass.Check(args, n).id) }

func indexBufferArg(args lua.Args, n int) gfx.IndexBuffer {
	return gfx.IndexBuffer(indexBufferClass.Check(args, n).id)
}

func indirectArg(args lua.Args, n int) gfx.IndirectBuffer {
	return gfx.IndirectBuffer(indirectBufferClass.Check(args, n).id)
}

func queryArg(args lua.Args, n int) gfx.OcclusionQuery {
	return gfx.OcclusionQuery(queryClass.Check(args, n).id)
}

func frameBufferArg(args lua.Args, n int) gfx.FrameBuffer {
	return gfx.FrameBuffer(frameBufferClass.Check(args, n).id)
}

// targetArg returns a frame buffer, or for nil the back buffer.
func targetArg(args lua.Args, n int) gfx.FrameBuffer {
	if args.Get(n).IsNil() {
		return 0
	}
	return frameBufferArg(args, n)
}

// creation is a binding that makes a resource.
type creation func(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error)

// creates returns the function that runs a creation and gives its resource a userdata.
func creates(create creation) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		var resource gfx.Resource
		var bytes int64
		L.Check(WithRoom(L, func(r *gfx.Renderer) (err error) {
			before := r.BytesCreated()
			resource, err = create(L, r, args)
			bytes = r.BytesCreated() - before
			return err
		}))
		return hostKey.Get(L).handles.adopt(L, resource.Handle(), bytes)
	}
}

// WithRoom calls try with the running renderer. If that is refused for a limit, it collects the handles that the
// script has dropped and calls it once more. Finalizers run in between, so try must read its arguments itself.
func WithRoom(L *lua.State, try func(*gfx.Renderer) error) error {
	err := try(rendererOf(L))
	if err != nil && errors.Is(err, gfx.ErrLimit) {
		L.Collect()
		err = try(rendererOf(L))
	}
	return err
}

// borrowed returns the userdata of a part of owner, which then keeps owner from being collected.
func borrowed(L *lua.State, part gfx.Handle, owner lua.Value) lua.Value {
	value := hostKey.Get(L).handles.wrap(L, part)
	L.SetUserValue(value, 1, owner)
	return value
}

func destroy(L *lua.State, args lua.Args) lua.Value {
	v := args.Get(1)
	// A script's finalizer cannot know whether the handle's own, or a shutdown, came first.
	if _, destroyed := v.Destroyed(); destroyed && L.InFinalizer() &&
		slices.ContainsFunc(handleClasses, func(class *handleClass) bool { return class.Is(v) }) {
		return L.Return()
	}
	host := running(L)
	if v.IsNil() {
		return L.Return()
	}
	h := handleArg(args, 1, handleClasses, "handle")
	if host.isGuest() {
		if h.claims == 0 {
			args.Errorf(1, "a mod can destroy only what it has created, and %s is the host's or another mod's", describe(h))
		}
		h.claims--
	}
	host.destroyer = L
	defer func() { host.destroyer = nil }()
	return done(L, host.renderer.Destroy(h.id))
}

func setName(L *lua.State, args lua.Args) lua.Value {
	r, h, name := rendererOf(L), handleArg(args, 1, handleClasses, "handle"), args.String(2)
	blame(args, 1, r.SetName(h.id, name))
	h.name = name
	return L.Return()
}
