// Package notices holds the licence notices that must travel with the command. Its test gathers
// them from the modules that the command links, and with -update rewrites the file.
package notices

import _ "embed"

// Text is our licence, and those of the code that we link.
//
//go:embed NOTICES.txt
var Text string
