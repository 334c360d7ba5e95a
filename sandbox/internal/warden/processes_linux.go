package warden

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// process is what /proc/PID/stat says of one. prometheus/procfs reads the same, but a warden that imported it would
// start only after the net package, in twice the time.
type process struct {
	pid, parent, group, threads int
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func readProcess(pid int) (process, bool) {
	stat, _ := os.ReadFile(procPath(pid, "stat")) // it is empty if the process is gone
	// The second field is the program's name, which may hold anything. proc_pid_stat(5) numbers the fields from 1.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 24 {
		return process{}, false
	}
	field := func(number int) int {
		value, _ := strconv.Atoi(fields[number-3])
		return value
	}
	return process{pid: pid, parent: field(4), group: field(5), threads: field(20)}, true
}

// listNumbers returns the numbered entries of a folder in /proc.
func listNumbers(path string) []int {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // a process that ends meanwhile leaves a shorter list
	var numbers []int
	for _, name := range names {
		if number, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// descendants returns the processes of the present command, with those that wait to be reaped.
func descendants() []process {
	children := map[int][]process{}
	for _, pid := range listNumbers("/proc") {
		if p, found := readProcess(pid); found {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
		delete(children, found[i].pid)
	}
	return found
}

// isDescendant reports whether a process or a thread belongs to the present command.
func isDescendant(pid int) bool {
	for p, found := readProcess(pid); found; p, found = readProcess(p.parent) {
		if p.parent == os.Getpid() {
			return true
		}
	}
	return false
}

// sumKilobytes adds up the named lines of a file such as /proc/PID/status, and gives bytes.
func sumKilobytes(path string, names ...string) (total int64, found bool) {
	text, _ := os.ReadFile(path) // it is empty if the process is gone, or may not be looked at
	for _, name := range names {
		if _, rest, has := strings.Cut(string(text), "\n"+name+":"); has {
			digits, _, _ := strings.Cut(rest, " kB")
			kilobytes, _ := strconv.ParseInt(strings.TrimSpace(digits), 10, 64)
			total, found = total+kilobytes<<10, true
		}
	}
	return total, found
}
