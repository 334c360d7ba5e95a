// Package rules finds faults in source by its structure.
package rules

import (
	"cmp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
)

// Rule is one kind of fault.
type Rule struct {
	ID string
	// Message says what is wrong and how to fix it.
	Message string
	find    func(*syntax.Python) []*syntax.Node
}

// Vulnerabilities are the dangerous code patterns.
var Vulnerabilities = []Rule{sqlFromStrings, shellFromStrings, dynamicCode, unsafeDeserialisation, tlsUnchecked, weakPasswordHash}

// Placeholders are what stands in for code that was never written.
var Placeholders = []Rule{emptyFunction, placeholderComment}

// Apply returns what the rules find in one file, in line order.
func Apply(rules []Rule, path string, file *syntax.Python) []task.Finding {
	var findings []task.Finding
	for _, rule := range rules {
		for _, node := range rule.find(file) {
			findings = append(findings, task.Finding{
				Rule: rule.ID, Severity: task.SeverityError, File: path, Line: node.Line, Message: rule.Message,
			})
		}
	}
	slices.SortStableFunc(findings, func(a, b task.Finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings
}

// calls makes a rule's find function from a test of one call.
func calls(isFaulty func(syntax.Call) bool) func(*syntax.Python) []*syntax.Node {
	return func(file *syntax.Python) (found []*syntax.Node) {
		for _, call := range file.Calls {
			if isFaulty(call) {
				found = append(found, call.Node)
			}
		}
		return found
	}
}

func oneOf(name string, names ...string) bool { return slices.Contains(names, name) }
