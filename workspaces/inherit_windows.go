package workspaces

import (
	"io/fs"
	"os"
)

// inherit has nothing to do where a file gets its rights from its folder.
func inherit(*os.File, fs.FileInfo) {}
