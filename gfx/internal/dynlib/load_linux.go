package dynlib

/*
#cgo LDFLAGS: -Wl,--as-needed -ldl
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

// A slot is where a stub jumps through. stubs_linux.S has the same fields.
struct slot { void *address; const char *name, *file; };

// Threads that race here store the same address.
__attribute__((visibility("hidden"))) void *luagfx_bind(struct slot *slot) {
	void *library = dlopen(slot->file, RTLD_LAZY), *address = library ? dlsym(library, slot->name) : NULL;
	if (address == NULL) {
		fprintf(stderr, "cannot call %s: %s\n", slot->name, dlerror());
		abort();
	}
	__atomic_store_n(&slot->address, address, __ATOMIC_RELEASE);
	return address;
}

// The reason is copied in the same call, since dlerror belongs to the thread.
static int load(_GoString_ name, char *reason, size_t room) {
	char file[64];
	snprintf(file, sizeof file, "%.*s", (int)_GoStringLen(name), _GoStringPtr(name));
	if (dlopen(file, RTLD_LAZY) != NULL) return 1;
	snprintf(reason, room, "%s", dlerror());
	return 0;
}
*/
import "C"

import "fmt"

// Load loads a library for good: GLFW unloads what it loaded when its last window closes, and the
// addresses of OpenGL's functions must outlast that.
func Load(library Library) error {
	var reason [256]C.char
	if C.load(library.File, &reason[0], C.size_t(len(reason))) == 0 {
		return fmt.Errorf("%s; install %s (Debian, Ubuntu) or %s (Fedora)", C.GoString(&reason[0]), library.Debian, library.Fedora)
	}
	return nil
}
