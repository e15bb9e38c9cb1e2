//go:build cgo && (linux || freebsd || netbsd || openbsd)

package opengl

/*
#cgo LDFLAGS: -Wl,--as-needed
#cgo pkg-config: egl
#define EGL_NO_X11
#include <stdlib.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>

static int query_devices(EGLDeviceEXT *devices, int room) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLint count = 0;
	return query != NULL && query(room, devices, &count) ? count : 0;
}

static const char *device_extensions(EGLDeviceEXT device) {
	PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	return query != NULL ? query(device, EGL_EXTENSIONS) : NULL;
}

// EGL_DRM_RENDER_NODE_FILE_EXT and EGL_DRM_DEVICE_FILE_EXT; a device in software has neither.
static const char *device_file(EGLDeviceEXT device) {
	PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	const char *file = query != NULL ? query(device, 0x3377) : NULL;
	return file != NULL || query == NULL ? file : query(device, 0x3233);
}

// With no device it opens Mesa's surfaceless platform.
static EGLDisplay open_display(EGLDeviceEXT device) {
	EGLDisplay display = eglGetPlatformDisplay(device ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA, device, NULL);
	return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

// Any configuration will do, since there is no surface. Doing without one takes an extension.
static EGLConfig choose_config(EGLDisplay display) {
	EGLConfig config;
	EGLint attributes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, 0, EGL_NONE}, count = 0;
	return eglChooseConfig(display, attributes, &config, 1, &count) && count == 1 ? config : NULL;
}

static EGLBoolean make_current(EGLDisplay display, EGLContext context) {
	return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/luagfx/luagfx/gfx/internal/dynlib"
)

// eglDevices lists where to ask for a context, best first; nil is Mesa's own choice.
var eglDevices = sync.OnceValue(func() []C.EGLDeviceEXT {
	// Only this list tells what may be called: EGL can give an address for a function that it lacks.
	extensions := strings.Fields(C.GoString(C.eglQueryString(0, C.EGL_EXTENSIONS)))
	devices, count := make([]C.EGLDeviceEXT, 16), C.int(0)
	if slices.Contains(extensions, "EGL_EXT_platform_device") {
		count = C.query_devices(&devices[0], C.int(len(devices)))
	}
	return rankDevices(devices[:count], slices.Contains(extensions, "EGL_MESA_platform_surfaceless"), os.Getenv, func(d C.EGLDeviceEXT) bool {
		return strings.Contains(C.GoString(C.device_extensions(d)), "EGL_MESA_device_software")
	})
})

// rankDevices puts graphics cards before the zero device, which is Mesa's own choice: that knows nothing of
// NVIDIA's driver, and falls back on software. It comes first if the user has told Mesa what to choose.
func rankDevices[D comparable](devices []D, surfaceless bool, getenv func(string) string, isSoftware func(D) bool) []D {
	var cards, software, mesa []D
	for _, device := range devices {
		if isSoftware(device) {
			software = append(software, device)
		} else {
			cards = append(cards, device)
		}
	}
	if surfaceless {
		mesa = make([]D, 1)
	}
	if getenv("LIBGL_ALWAYS_SOFTWARE")+getenv("DRI_PRIME")+getenv("MESA_LOADER_DRIVER_OVERRIDE") != "" {
		return slices.Concat(mesa, cards, software)
	}
	return slices.Concat(cards, mesa, software)
}

// Devices names what [Options.Device] can choose, best first: graphics cards by their files, such as
// "/dev/dri/renderD128", then "mesa" for Mesa's own choice, and "software".
func Devices() (names []string) {
	if dynlib.Load(dynlib.EGL) == nil {
		for i, device := range eglDevices() {
			names = append(names, deviceName(i, device))
		}
	}
	return names
}

func deviceName(place int, device C.EGLDeviceEXT) string {
	switch {
	case device == nil:
		return "mesa"
	case strings.Contains(C.GoString(C.device_extensions(device)), "EGL_MESA_device_software"):
		return "software"
	}
	return cmp.Or(C.GoString(C.device_file(device)), fmt.Sprint("card ", place))
}

// eglContext is current on one thread. Its display is never terminated: EGL has one for the whole
// process, and does not count its users.
type eglContext struct {
	display C.EGLDisplay
	handle  C.EGLContext
}

// openEGL makes a context without a surface current on the calling thread.
func openEGL(options Options) (context, error) {
	if err := dynlib.Load(dynlib.EGL); err != nil {
		return nil, fmt.Errorf("drawing off screen needs EGL: %w", err)
	}
	err := errors.New("EGL has no device for drawing off screen; on Debian, install libegl-mesa0 and libgl1-mesa-dri")
	if options.Device != "" {
		err = fmt.Errorf("EGL has no usable device %q; it lists %q", options.Device, Devices())
	}
	for i, device := range eglDevices() {
		if !strings.Contains(deviceName(i, device), options.Device) {
			continue
		}
		c := &eglContext{display: C.open_display(device)}
		config := C.choose_config(c.display) // none if there is no display
		if config == 0 || C.eglBindAPI(C.EGL_OPENGL_API) == C.EGL_FALSE {
			continue
		}
		if err = c.open(config, options.Debug); err == nil {
			return c, nil
		}
	}
	return nil, err
}

func (c *eglContext) open(config C.EGLConfig, debug bool) error {
	// Robust access keeps a stray index or storage offset from faulting, and only a context that asks is told
	// of a reset. A wish is left out, not set to zero: EGL 1.4 refuses the very names.
	robust := []C.EGLint{C.EGL_CONTEXT_OPENGL_ROBUST_ACCESS, 1}
	notify := []C.EGLint{C.EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, C.EGL_LOSE_CONTEXT_ON_RESET}
	var common []C.EGLint
	if debug {
		common = []C.EGLint{C.EGL_CONTEXT_FLAGS_KHR, C.EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR}
	}
	common = append(common, C.EGL_CONTEXT_OPENGL_PROFILE_MASK, C.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT)
	for _, wish := range [][]C.EGLint{slices.Concat(robust, notify), robust, nil} {
		// Some drivers give exactly the version asked for, so the newest is tried first.
		for _, version := range [][2]C.EGLint{{4, 6}, {4, 5}, {4, 3}, {3, 3}} {
			attributes := slices.Concat(common, wish, []C.EGLint{C.EGL_CONTEXT_MAJOR_VERSION, version[0], C.EGL_CONTEXT_MINOR_VERSION, version[1], C.EGL_NONE})
			if c.handle = C.eglCreateContext(c.display, config, nil, &attributes[0]); c.handle == nil {
				continue
			}
			if C.make_current(c.display, c.handle) == C.EGL_FALSE {
				defer C.eglDestroyContext(c.display, c.handle)
				return fmt.Errorf("the device cannot draw without a window (EGL error %#x)", C.eglGetError())
			}
			return nil
		}
	}
	return errors.New("the device has no OpenGL 3.3 core profile")
}

func (c *eglContext) ProcAddress(name string) unsafe.Pointer {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	return unsafe.Pointer(C.eglGetProcAddress(cName))
}

// DetachCurrent also destroys the context, which nothing else can use.
func (c *eglContext) DetachCurrent() {
	C.make_current(c.display, nil)
	C.eglDestroyContext(c.display, c.handle)
	C.eglReleaseThread()
}
