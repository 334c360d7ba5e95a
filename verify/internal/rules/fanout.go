package rules

import (
	"regexp"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var (
	gatherers = text.Words(`asyncio.gather asyncio.wait asyncio.as_completed Promise.all Promise.allSettled`)
	spawners  = text.Words(`asyncio.create_task asyncio.ensure_future asyncio.TaskGroup().create_task threading.Thread multiprocessing.Process
		sync.WaitGroup().Go golang.org/x/sync/errgroup.Group().Go golang.org/x/sync/errgroup.WithContext().Go`)
	limiter = regexp.MustCompile(`(?i)semaphore|\bsem\w*\b|limit|throttle|chunk|batch|pool|workers|<-\s*struct\{\}`)
)

var unboundedFanOut = Rule{
	ID: "unbounded-fan-out", Check: task.Lint, Severity: task.SeverityWarning, Confidence: low,
	Message: "a task is started for every item at once, with no limit",
	Fix:     "Bound it with a semaphore, a pool of workers, or batches",
	find: func(s Source) (found []*syntax.Node) {
		check := func(at *syntax.Node, fansOut bool) {
			scope := at.Within(syntax.Function)
			if scope == nil || s.Language == syntax.Python { // its semaphore is taken in the function that is called
				scope = s.Root
			}
			if fansOut && !limiter.MatchString(scope.Text) {
				found = append(found, at)
			}
		}
		for _, call := range s.Calls {
			if gatherers[call.Name] {
				check(call.Node, s.isPerItem(call.Argument(0, "")))
			} else if spawners[call.Name] {
				check(call.Node, len(s.passesAround(call.Node)) > 0)
			}
		}
		for statement := range s.Root.Find("go_statement") {
			check(statement, len(s.passesAround(statement)) > 0)
		}
		return found
	},
}

// isPerItem reports whether a list is made by a pass through a collection, and not of tasks that run already.
func (s Source) isPerItem(list *syntax.Node) (perItem bool) {
	s.origins(list, func(n *syntax.Node, _ bool) bool {
		switch {
		case n.Class() == syntax.Loop:
			perItem = perItem || len(s.passesOf(n)) > 0 && !holdsAny(n.Text, "create_task", "ensure_future")
		case n.Class() != syntax.Invocation:
			return true
		case s.Call(n).Method == "map":
			perItem = perItem || s.collection(s.Call(n).Receiver()) != nil
		default:
			perItem = perItem || len(s.passesAround(n)) > 0 && !spawners[s.Call(n).Name] && !n.Within(syntax.Loop).Holds(list)
		}
		return false
	})
	return perItem
}

// isGathered reports whether a pass only makes the list for a call such as Promise.all.
func (s Source) isGathered(pass *syntax.Node) bool {
	call := pass.Within(syntax.Invocation)
	return call != nil && gatherers[s.Call(call).Name]
}
