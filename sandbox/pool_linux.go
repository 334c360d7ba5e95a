package sandbox

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"forge/sandbox/internal/warden"
)

// idleTime is how long a warden beyond the first waits for another command.
const idleTime = 10 * time.Second

// pool starts commands through wardens, which it keeps between commands.
type pool struct {
	setup  warden.Setup
	viewer viewer

	mu     sync.Mutex
	idle   []*warden.Warden // the last was used last
	trim   *time.Timer
	closed bool
}

func newPool(config Config, tier Tier) (backend, int, error) {
	abi := warden.KernelABI()
	abi = min(abi, cmp.Or(config.maxABI, abi))
	if tier == Landlock && abi == 0 {
		return nil, 0, errors.New("the kernel has no Landlock, or it is turned off")
	}
	p := &pool{viewer: newViewer(config)}
	p.setup = warden.Setup{Namespaces: tier == Namespaces, ABI: abi, System: p.viewer.system, Limits: warden.Limits{
		Memory: config.Limits.Memory, FileSize: config.Limits.FileSize, Workspace: config.Limits.Workspace, Processes: config.Limits.Processes,
	}}
	p.trim = time.AfterFunc(idleTime, func() { p.dismiss(1) })
	return p, abi, nil
}

func (p *pool) start(spec launch) (child, error) {
	order := warden.Launch{
		Program: spec.program, Args: spec.Args, Env: spec.env, Dir: spec.Dir, Temp: spec.temp,
		View: p.viewer.view(spec), Network: spec.Network, ClosedPorts: spec.closedPorts,
	}
	for {
		w, wasIdle, err := p.take()
		if err != nil {
			return nil, cannotConfine(err.Error())
		}
		started, err := launchIn(p, w, order, spec.stdio)
		if !errors.Is(err, errWardenGone) || !wasIdle { // one that died while it was idle has started nothing
			return started, err
		}
	}
}

func (p *pool) take() (w *warden.Warden, wasIdle bool, err error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		w, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()
	if w != nil {
		return w, true, nil
	}
	w, err = warden.Start(p.setup)
	return w, false, err
}

func (p *pool) giveBack(w *warden.Warden) {
	p.mu.Lock()
	p.idle = append(p.idle, w)
	closed := p.closed
	if !closed && len(p.idle) > 1 {
		p.trim.Reset(idleTime)
	}
	p.mu.Unlock()
	if closed {
		p.dismiss(0)
	}
}

// dismiss ends all but the given number of idle wardens.
func (p *pool) dismiss(keep int) {
	p.mu.Lock()
	count := max(0, len(p.idle)-keep)
	leaving := slices.Clone(p.idle[:count])
	p.idle = slices.Delete(p.idle, 0, count)
	p.mu.Unlock()
	var gone sync.WaitGroup
	for _, w := range leaving {
		gone.Go(w.Dismiss)
	}
	gone.Wait()
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	p.trim.Stop()
	p.mu.Unlock()
	p.dismiss(0)
}
