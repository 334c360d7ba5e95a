package sandbox

import (
	"context"
	"fmt"
	"strings"

	"forge/internal/task"
	"forge/sandbox/internal/warden"
)

// Tier is a way of confining commands.
type Tier string

// The tiers, from the strongest.
const (
	Namespaces Tier = "namespaces"
	Landlock   Tier = "landlock"
	// ProcessGroup confines nothing but the environment and the time.
	ProcessGroup Tier = "process"
)

// Status says how commands are confined, and how they are not.
type Status struct {
	Tier Tier `json:"tier"`
	// LandlockABI is the version of Landlock in use, or 0.
	LandlockABI int `json:"landlock_abi"`
	// Gaps are what a command can still do, of all that docs/sandbox.md promises to stop.
	Gaps []string `json:"gaps"`
	// Unavailable says why each stronger tier that was tried is not in force.
	Unavailable map[Tier]string `json:"unavailable"`
	Limits      Limits          `json:"limits"`
	MaxCommands int             `json:"max_commands"`
}

// backend starts commands in one tier.
type backend interface {
	start(launch) (child, error)
	close()
}

// chooseTier takes the first tier in which a command really runs.
func (s *Sandbox) chooseTier() error {
	tiers := []Tier{Namespaces, Landlock, ProcessGroup}
	switch s.config.Tier {
	case "":
	case Namespaces, Landlock, ProcessGroup:
		tiers = []Tier{s.config.Tier}
	default:
		return task.Errorf(task.InvalidRequest, "%q is not a tier of the sandbox: namespaces, landlock or process", s.config.Tier)
	}
	var reasons []string
	for _, tier := range tiers {
		err := s.try(tier)
		if err == nil {
			s.status.Tier, s.status.Gaps = tier, gaps(tier, s.status.LandlockABI)
			return nil
		}
		s.status.Unavailable[tier] = err.Error()
		reasons = append(reasons, fmt.Sprintf("the %s tier does not work here (%v)", tier, err))
	}
	return task.Errorf(task.Unavailable, "%s", strings.Join(reasons, "; "))
}

func (s *Sandbox) try(tier Tier) (err error) {
	if tier == ProcessGroup {
		s.backend, s.status.LandlockABI = groups{}, 0
		return nil
	}
	if s.backend, s.status.LandlockABI, err = newPool(s.config, tier); err != nil {
		return err
	}
	result, err := s.Run(context.Background(), Command{Args: []string{"/bin/sh", "-c", `echo >"$TMPDIR/probe" && echo >/dev/null`}})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("a trial command ended with %d: %s", result.ExitCode, strings.TrimSpace(result.Stderr))
	}
	if err != nil {
		s.backend.close()
	}
	return err
}

func gaps(tier Tier, abi int) []string {
	if tier == ProcessGroup {
		return []string{
			"files: a command can read and write whatever Forge's user can, Forge's database and environment included",
			"processes: a command can signal and trace Forge and other tasks",
			"leftovers: a process that leaves its group outlives the command, and on Unix all do if Forge is killed",
			"network: a command can reach any address, whether or not it asked for network",
			"limits: memory, processes and files are not limited",
		}
	}
	found := []string{}
	add := func(holds bool, gap string) {
		if holds {
			found = append(found, gap)
		}
	}
	if tier == Namespaces {
		add(abi < warden.ABIPorts, "network: a command that asked for network can call a Forge that has no API key")
		add(abi < warden.ABIScopes, "sockets: a command that asked for network can connect to the host's abstract Unix sockets")
		return found
	}
	add(abi < warden.ABIPorts, "network: without network, a command can still connect by TCP to any address and port, "+
		"and so call a Forge that has no API key")
	add(abi >= warden.ABIPorts, "network: without network, a command can still connect by TCP to ports from 1024 up, "+
		"at any address, other tasks' servers included")
	add(true, "listening: a command's servers listen on the host's own addresses")
	add(abi < warden.ABIUnixSockets, "sockets: a command can connect to any Unix socket file that Forge's user can, such as Docker's")
	add(abi < warden.ABIScopes, "sockets: a command can connect to the host's abstract Unix sockets")
	add(true, "metadata: outside its folders, a command can see whether a path exists, watch names change, "+
		"and change the mode, times and attributes of files that Forge's user owns")
	add(true, "processes: a command can list other processes, with their command lines")
	add(true, "helper: if a sandbox-warden process is killed too, some of its command's processes can go on")
	add(true, "unavailable: /tmp, /dev/shm and terminals, and with them the locks and pools of Python's multiprocessing")
	add(true, "folders: if the working folder holds Forge's data folder, the command gets that too")
	add(true, "limits: files in a folder that a command makes unreadable do not count towards the workspace's size")
	add(abi < warden.ABIScopes, "signals: each waits for Forge's leave, and fails with EINTR if the sender gets a signal meanwhile")
	add(abi < warden.ABIRename, "renaming: this kernel refuses to move or link a file into another folder, which some tools need")
	return found
}
