package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// This file says what every command may read. It is a list, because a machine keeps secrets all over /etc, /opt and
// /usr/src, and a command of root's could read them all.

const (
	systemPatterns = `/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include
		/usr/share /nix/store /sys/devices/system/cpu /var/cache/fontconfig
		/etc/alternatives /etc/ld.so.* /etc/passwd /etc/group /etc/nsswitch.conf /etc/hosts /etc/host.conf /etc/services
		/etc/protocols /etc/localtime /etc/timezone /etc/os-release /etc/debian_version /etc/mime.types /etc/locale.alias
		/etc/terminfo /etc/fonts /etc/gitconfig /etc/python3* /etc/perl /etc/java-* /etc/chromium /etc/chromium.d
		/etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/tls/certs /etc/pki/tls/openssl.cnf /etc/pki/ca-trust
		/etc/ca-certificates /etc/crypto-policies`

	// networkPaths are for commands with network only. A registry's address may hold a password.
	networkPaths = `/etc/resolv.conf /etc/gai.conf /etc/pip.conf /etc/xdg/pip/pip.conf /etc/npmrc`

	// followedTools are often links from a folder on PATH into an installation elsewhere.
	followedTools = `python3 python node npm go git chromium chromium-browser google-chrome`
)

// systemPaths returns the system's programs, libraries and settings, and the toolchains on Forge's PATH and PYTHONPATH.
func systemPaths(home string) []string {
	var paths []string
	for pattern := range strings.FieldsSeq(systemPatterns) {
		matches, _ := filepath.Glob(pattern) // the patterns are well-formed
		paths = append(paths, matches...)
	}
	folders := filepath.SplitList(os.Getenv("PATH"))
	for name := range strings.FieldsSeq(followedTools) {
		if program, err := exec.LookPath(name); err == nil {
			if resolved, err := filepath.EvalSymlinks(program); err == nil {
				folders = append(folders, filepath.Dir(resolved))
			}
		}
	}
	for _, folder := range folders {
		if filepath.IsAbs(folder) {
			paths = append(paths, toolchainPaths(filepath.Clean(folder), home)...)
		}
	}
	return append(paths, absolutePaths(os.Getenv("PYTHONPATH"))...)
}

// toolchainPaths returns a folder of programs, with what those programs need beside it.
func toolchainPaths(programs, home string) []string {
	prefix := filepath.Dir(programs)
	_, err := os.Stat(filepath.Join(prefix, "pkg", "tool"))
	switch isGo := err == nil; {
	case prefix == home || prefix == "/":
		return []string{programs}
	case filepath.Base(programs) == "shims" || isGo: // pyenv and its kin keep every version beside their shims
		return []string{prefix}
	case filepath.Base(programs) != "bin":
		return []string{programs}
	}
	parts := []string{"bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "share"}
	if prefix == filepath.Join(home, ".local") { // its share holds the user's own data
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "share" })
	}
	for i, part := range parts {
		parts[i] = filepath.Join(prefix, part)
	}
	return parts
}
