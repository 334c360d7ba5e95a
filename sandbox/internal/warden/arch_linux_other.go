//go:build linux && !amd64 && !arm64

package warden

// auditArch is 0 where no filter is written.
const auditArch = 0

var openArguments, modeArguments map[uint32]int
