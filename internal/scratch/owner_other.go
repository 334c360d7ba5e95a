//go:build !unix

package scratch

import "io/fs"

// isOwn is never true where the owner cannot be told.
func isOwn(fs.FileInfo) bool { return false }
