//go:build !unix

package browser

import (
	"os"

	"forge/internal/task"
)

func makePipe(string) (*os.File, error) {
	return nil, task.Errorf(task.ToolMissing, "the browser check needs Linux or macOS")
}
