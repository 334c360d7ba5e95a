package warden

import (
	"errors"
	"math"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// rule gives a system call an outcome, if all its tests hold.
type rule struct {
	outcome, call uint32
	tests         []test
}

// test holds if an argument's masked value equals another, or if it does not. It reads the low 32 bits, as the kernel
// does for each argument tested here: a filter that compared all 64 could be passed by setting the rest.
type test struct {
	argument    int
	mask, value uint32
	equal       bool
}

func is(argument int, value uint32) test    { return test{argument, math.MaxUint32, value, true} }
func isNot(argument int, value uint32) test { return test{argument, math.MaxUint32, value, false} }
func hasAny(argument int, bits uint32) test { return test{argument, bits, 0, false} }

func when(outcome, call uint32, tests ...test) rule { return rule{outcome, call, tests} }

func each(outcome uint32, calls ...uint32) []rule {
	rules := make([]rule, len(calls))
	for i, call := range calls {
		rules[i] = when(outcome, call)
	}
	return rules
}

// Offsets in struct seccomp_data.
const callOffset, archOffset, argumentsOffset = 0, 4, 16

// x32Calls is where x86-64's second table of system calls begins.
const x32Calls = 0x40000000

func assemble(rules []rule) ([]unix.SockFilter, error) {
	if auditArch == 0 {
		return nil, errors.New("the seccomp filter is written for x86-64 and ARM64 only")
	}
	loadCall := bpf.LoadAbsolute{Off: callOffset, Size: 4}
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: auditArch, SkipTrue: 2},
		loadCall,
		bpf.JumpIf{Cond: bpf.JumpLessThan, Val: x32Calls, SkipTrue: 1},
		bpf.RetConstant{Val: missing},
	}
	for _, r := range rules {
		const perTest = 3
		rest := uint8(perTest * len(r.tests))
		// Every jump of a rule lands just past its return.
		program = append(program, bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: r.call, SkipTrue: rest + 1})
		for _, t := range r.tests {
			rest -= perTest
			fails := map[bool]bpf.JumpTest{true: bpf.JumpNotEqual, false: bpf.JumpEqual}[t.equal]
			program = append(program,
				bpf.LoadAbsolute{Off: uint32(argumentsOffset + 8*t.argument), Size: 4},
				bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: t.mask},
				bpf.JumpIf{Cond: fails, Val: t.value, SkipTrue: rest + 1},
			)
		}
		if program = append(program, bpf.RetConstant{Val: r.outcome}); len(r.tests) > 0 {
			program = append(program, loadCall)
		}
	}
	raw, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	filter := make([]unix.SockFilter, len(raw))
	for i, instruction := range raw {
		filter[i] = unix.SockFilter{Code: instruction.Op, Jt: instruction.Jt, Jf: instruction.Jf, K: instruction.K}
	}
	return filter, err
}

// installFilter applies the rules to the calling thread. If it is mediated, it returns the file on which it asks.
func installFilter(rules []rule, mediated bool) (int, error) {
	filter, err := assemble(rules)
	if err != nil {
		return -1, err
	}
	var flags uintptr
	if mediated {
		flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	return int(listener), asError(errno)
}
