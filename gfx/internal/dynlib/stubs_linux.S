//go:build cgo && (amd64 || arm64)

// A stub jumps through its slot, whose address it leaves in a scratch register. At first the slot leads
// to bind, which saves the arguments around luagfx_bind. None of these functions takes a float.
//
// Stubs are hidden, so that a library which calls the same function gets the real one.

.macro stub file, name
	.section .rodata
1:	.asciz "\name"
2:	.asciz "\file"
	.data
	.balign 8
3:	.quad bind, 1b, 2b
	.text
	.balign 4
	.globl \name
	.hidden \name
	.type \name, %function
\name:
#ifdef __x86_64__
	lea 3b(%rip), %r11
	jmp *(%r11)
#else
	adrp x16, 3b
	add x16, x16, :lo12:3b
	ldr x17, [x16]
	br x17
#endif
.endm

.macro stubs file, names:vararg
	.irp name, \names
	stub \file, \name
	.endr
.endm

	.text
	.balign 4
bind:
#ifdef __x86_64__
	// rax counts a variadic call's floats. Seven pushes also align the stack.
	.irp register, rdi, rsi, rdx, rcx, r8, r9, rax
	push %\register
	.endr
	mov %r11, %rdi
	call luagfx_bind
	mov %rax, %r11
	.irp register, rax, r9, r8, rcx, rdx, rsi, rdi
	pop %\register
	.endr
	jmp *%r11
#else
	stp x29, x30, [sp, -80]!
	stp x0, x1, [sp, 16]
	stp x2, x3, [sp, 32]
	stp x4, x5, [sp, 48]
	stp x6, x7, [sp, 64]
	mov x0, x16
	bl luagfx_bind
	mov x17, x0
	ldp x0, x1, [sp, 16]
	ldp x2, x3, [sp, 32]
	ldp x4, x5, [sp, 48]
	ldp x6, x7, [sp, 64]
	ldp x29, x30, [sp], 80
	br x17
#endif

// A function that is missing here brings its library back among the needed ones, which the command's tests notice.
stubs libGL.so.1, glXGetProcAddress
stubs libEGL.so.1, eglBindAPI, eglChooseConfig, eglCreateContext, eglDestroyContext, eglGetError, eglGetPlatformDisplay
stubs libEGL.so.1, eglGetProcAddress, eglInitialize, eglMakeCurrent, eglQueryString, eglReleaseThread
stubs libX11.so.6, XAllocClassHint, XAllocSizeHints, XAllocWMHints, XChangeProperty, XChangeWindowAttributes, XCheckIfEvent
stubs libX11.so.6, XCheckTypedWindowEvent, XCloseDisplay, XCloseIM, XConvertSelection, XCreateColormap, XCreateFontCursor
stubs libX11.so.6, XCreateIC, XCreateWindow, XDefineCursor, XDeleteContext, XDeleteProperty, XDestroyIC, XDestroyWindow
stubs libX11.so.6, XDisplayKeycodes, XEventsQueued, XFilterEvent, XFindContext, XFlush, XFree, XFreeColormap, XFreeCursor
stubs libX11.so.6, XFreeEventData, XGetErrorText, XGetEventData, XGetICValues, XGetIMValues, XGetInputFocus, XGetKeyboardMapping
stubs libX11.so.6, XGetScreenSaver, XGetSelectionOwner, XGetVisualInfo, XGetWMNormalHints, XGetWindowAttributes
stubs libX11.so.6, XGetWindowProperty, XGrabPointer, XIconifyWindow, XInitThreads, XInternAtom, XLookupString, XMapRaised
stubs libX11.so.6, XMapWindow, XMoveResizeWindow, XMoveWindow, XNextEvent, XOpenDisplay, XOpenIM, XPeekEvent, XPending, XQLength
stubs libX11.so.6, XQueryExtension, XQueryPointer, XRaiseWindow, XResizeWindow, XResourceManagerString, XSaveContext
stubs libX11.so.6, XSelectInput, XSendEvent, XSetClassHint, XSetErrorHandler, XSetICFocus, XSetInputFocus, XSetLocaleModifiers
stubs libX11.so.6, XSetScreenSaver, XSetSelectionOwner, XSetWMHints, XSetWMNormalHints, XSetWMProtocols, XSupportsLocale, XSync
stubs libX11.so.6, XTranslateCoordinates, XUndefineCursor, XUngrabPointer, XUnmapWindow, XUnsetICFocus, XVisualIDFromVisual
stubs libX11.so.6, XWarpPointer, XkbFreeKeyboard, XkbFreeNames, XkbGetMap, XkbGetNames, XkbGetState, XkbKeycodeToKeysym
stubs libX11.so.6, XkbQueryExtension, XkbSelectEventDetails, XkbSetDetectableAutoRepeat, XrmDestroyDatabase, XrmGetResource
stubs libX11.so.6, XrmGetStringDatabase, XrmInitialize, XrmUniqueQuark, Xutf8LookupString, Xutf8SetWMProperties

.section .note.GNU-stack, "", %progbits
