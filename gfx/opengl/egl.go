//go:build cgo && (linux || freebsd || netbsd || openbsd)

package opengl

/*
#cgo pkg-config: egl
#define EGL_NO_X11
#include <stdlib.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>

static EGLDisplay initialized(EGLDisplay display) {
	return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

// Mesa has a surfaceless platform; NVIDIA's driver has only devices.
static EGLDisplay open_display(int has_surfaceless, int has_devices) {
	EGLDisplay display = EGL_NO_DISPLAY;
	if (has_surfaceless) display = initialized(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL));
	PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLDeviceEXT devices[8];
	EGLint count = 0;
	if (display == EGL_NO_DISPLAY && has_devices && query_devices != NULL) query_devices(8, devices, &count);
	for (EGLint i = 0; i < count && display == EGL_NO_DISPLAY; i++)
		display = initialized(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL));
	return display;
}

// Any configuration will do, since there is no surface. Doing without one takes an extension.
static EGLConfig choose_config(EGLDisplay display) {
	EGLConfig config;
	EGLint attributes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, 0, EGL_NONE}, count = 0;
	return eglChooseConfig(display, attributes, &config, 1, &count) && count == 1 ? config : NULL;
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, int major, int minor, int robust, int notify, int debug) {
	EGLint attributes[] = {
		EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
		EGL_CONTEXT_OPENGL_ROBUST_ACCESS, robust, EGL_CONTEXT_OPENGL_DEBUG, debug,
		EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, notify ? EGL_LOSE_CONTEXT_ON_RESET : EGL_NO_RESET_NOTIFICATION, EGL_NONE,
	};
	return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

static EGLBoolean make_current(EGLDisplay display, EGLContext context) {
	return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// eglDisplay is never terminated: EGL has one for the whole process, and does not count its users.
var eglDisplay = sync.OnceValue(func() C.EGLDisplay {
	// Only this list tells what may be called: EGL can give an address for a function that it lacks.
	extensions := strings.Fields(C.GoString(C.eglQueryString(0, C.EGL_EXTENSIONS)))
	has := func(name string) C.int { return truth(slices.Contains(extensions, name)) }
	return C.open_display(has("EGL_MESA_platform_surfaceless"), has("EGL_EXT_platform_device"))
})

func truth(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

type eglContext struct{ handle C.EGLContext }

// openOffScreen makes a context without a surface current on the calling thread.
func openOffScreen(debug bool) (context, error) {
	display := eglDisplay()
	config := C.choose_config(display) // none if there is no display
	if config == 0 || C.eglBindAPI(C.EGL_OPENGL_API) == C.EGL_FALSE {
		return nil, errors.New("EGL has no device for drawing off screen; on Debian, install libegl1 and libgl1-mesa-dri")
	}
	// Robust access keeps a stray index or storage offset from faulting, and only a context that
	// asks is told of a reset. Some drivers give exactly the version asked for, so the newest is tried first.
	for _, wish := range []struct{ robust, notify C.int }{{1, 1}, {1, 0}, {0, 0}} {
		for _, version := range [][2]C.int{{4, 6}, {4, 5}, {4, 3}, {3, 3}} {
			handle := C.create_context(display, config, version[0], version[1], wish.robust, wish.notify, truth(debug))
			if handle == nil {
				continue
			}
			if C.make_current(display, handle) == C.EGL_FALSE {
				err := fmt.Errorf("the device cannot draw without a window (EGL error %#x)", C.eglGetError())
				C.eglDestroyContext(display, handle)
				return nil, err
			}
			return &eglContext{handle}, nil
		}
	}
	return nil, errors.New("the device has no OpenGL 3.3 core profile")
}

func (c *eglContext) ProcAddress(name string) unsafe.Pointer {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	return unsafe.Pointer(C.eglGetProcAddress(cName))
}

// DetachCurrent also destroys the context, which nothing else can use.
func (c *eglContext) DetachCurrent() {
	C.make_current(eglDisplay(), nil)
	C.eglDestroyContext(eglDisplay(), c.handle)
	C.eglReleaseThread()
}
