package main

import "golang.org/x/sys/windows"

// alert shows a message without OpenGL, whose absence may be what it says.
func alert(title, message string) {
	text, _ := windows.UTF16PtrFromString(message) // nil, which shows nothing, if it has a zero byte
	caption, _ := windows.UTF16PtrFromString(title)
	_, _ = windows.MessageBox(0, text, caption, windows.MB_OK|windows.MB_ICONERROR)
}
