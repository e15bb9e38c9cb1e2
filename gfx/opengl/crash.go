//go:build cgo && linux

package opengl

// A fault inside a device's driver cannot be caught, and Go would answer it with a dump of every
// goroutine, or on the driver's own threads with nothing at all. The handler here is C, since those
// threads cannot run Go, and does only what is safe in a signal handler.

/*
#define _GNU_SOURCE
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

char crash_device[256], crash_activity[1024];

static struct sigaction go_actions[NSIG];
static __thread int drives; // this thread is a render thread, or one that the driver started

static void say(const char *text) { (void)!write(2, text, strlen(text)); }

// A thread that has overflowed its stack can run a handler only on another. Go's threads have one. The
// driver's get theirs here: the kernel takes the setting from the context when the handler returns.
static void adopt(ucontext_t *context) {
	enum { size = 64 << 10 };
	if (!(context->uc_stack.ss_flags & SS_DISABLE) && context->uc_stack.ss_size > 0) return;
	void *stack = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (stack != MAP_FAILED) context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
	drives = 1;
}

static void on_signal(int number, siginfo_t *info, void *context) {
	static int dying;
	int own = info->si_code == SI_TKILL && info->si_pid == getpid();
	if (own && number == SIGSEGV) return adopt(context);
	if (!drives || (info->si_code <= 0 && !own)) return go_actions[number].sa_sigaction(number, info, context);
	while (__atomic_exchange_n(&dying, 1, __ATOMIC_SEQ_CST)) pause(); // several threads run one shader
	say("luagfx: the graphics driver (");
	say(crash_device);
	say(number == SIGSEGV || number == SIGBUS ? ") made a bad memory access" : ") gave up");
	say(crash_activity[0] ? ",\nwhile or soon after " : "");
	say(crash_activity);
	say(crash_activity[0] ? ".\nLook there for an index outside an array, or for a very large array or function.\n" : ".\n");
	_exit(1);
}

static void catch_faults(void) {
	int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
	struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaction(numbers[i], &action, &go_actions[numbers[i]]);
}

static void mark_render_thread(void) { drives = 1; }
static void ask_to_adopt(int thread) { syscall(SYS_tgkill, getpid(), thread, SIGSEGV); }
*/
import "C"

import (
	"os"
	"strconv"
	"sync"
	"sync/atomic"
)

var crash struct {
	guarded    atomic.Bool
	install    sync.Once
	sync.Mutex // of the texts
}

// ExitOnCrash makes a fault inside a device's driver end the process with status 1, and with a few lines on
// standard error that name the shader. It takes over the process's fault signals once a driver is opened, so it is for
// main packages. It has an effect on Linux only.
func ExitOnCrash() { crash.guarded.Store(true) }

// guardThreads is called on the render thread, once the device has started its own.
func guardThreads(device string) {
	if !crash.guarded.Load() {
		return
	}
	crash.install.Do(func() { C.catch_faults() })
	C.mark_render_thread()
	setText(C.crash_device[:], device)
	threads, _ := os.ReadDir("/proc/self/task") // without the list, only the render thread is guarded
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			C.ask_to_adopt(C.int(id))
		}
	}
}

// noteActivity records what to blame. It costs no call into C.
func noteActivity(verb, program string) {
	if crash.guarded.Load() {
		setText(C.crash_activity[:], verb, program)
	}
}

func setText(target []C.char, parts ...string) {
	crash.Lock()
	defer crash.Unlock()
	length := 0
	for _, part := range parts {
		for i := 0; i < len(part) && length < len(target)-1; i++ {
			target[length] = C.char(part[i])
			length++
		}
	}
	target[length] = 0
}
