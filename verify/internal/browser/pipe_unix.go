//go:build unix

package browser

import (
	"os"
	"syscall"
)

// makePipe makes a FIFO, and opens both its ends, which never blocks.
func makePipe(path string) (*os.File, error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}
