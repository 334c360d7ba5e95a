// Package rules finds faults in source by its structure. A rule is written once, for all languages.
package rules

import (
	"cmp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
)

// All is every rule. Adding one is one file, one line here, and its cases in testdata.
var All = []Rule{
	placeholder,
	ioInLoop, searchInLoop, nestedLoops, unboundedFanOut, selectStar, swallowedError, highComplexity, DuplicateBlock, testWithoutAssertion,
	sqlFromStrings, shellFromStrings, dynamicCode, unsafeDeserialisation, tlsUnchecked, weakPasswordHash, pathFromRequest, htmlFromRequest,
}

// How sure a rule is that what it finds is a fault.
const (
	high   = "high"
	medium = "medium"
	low    = "low"
)

// Rule is one kind of fault.
type Rule struct {
	ID         string
	Check      task.CheckName
	Severity   task.Severity
	Confidence string
	Message    string
	Fix        string
	// inTests says that the rule is for tests. The others are for the rest.
	inTests bool
	// needs are lists of texts, separated by "|". A file with the fault holds one of each list, in any case, so no other
	// has to be parsed.
	needs []string
	find  func(Source) []*syntax.Node
}

// Source is a file under the rules.
type Source struct {
	*syntax.File
	IsTest bool
	// IsNew says that Forge has just written the file, so that an empty function is no deliberate one.
	IsNew         bool
	MaxComplexity int
}

// MayFire reports whether any of the rules could find something in a file.
func MayFire(rules []Rule, source []byte, isTest bool) bool {
	lower := strings.ToLower(string(source))
	return slices.ContainsFunc(rules, func(rule Rule) bool {
		return rule.inTests == isTest && !slices.ContainsFunc(rule.needs, func(list string) bool { return !holdsAny(lower, strings.Split(list, "|")...) })
	})
}

// Find returns what the rule finds in a file, one finding to a line.
func (r Rule) Find(source Source) []task.Finding {
	if r.inTests != source.IsTest || r.find == nil {
		return nil
	}
	var findings []task.Finding
	for _, node := range r.find(source) {
		finding := r.findingAt(source.Path, node.Line)
		if node.Class() != syntax.Function && node.Class() != syntax.Loop { // those stay the same finding while their bodies change
			finding.Subject = strings.Clone(node.Text)
		}
		findings = append(findings, finding)
	}
	slices.SortStableFunc(findings, func(a, b task.Finding) int { return cmp.Compare(a.Line, b.Line) })
	return slices.CompactFunc(findings, func(a, b task.Finding) bool { return a.Line == b.Line })
}

// findingAt returns the rule's finding at a place.
func (r Rule) findingAt(file string, line int) task.Finding {
	return task.Finding{Rule: r.ID, Severity: r.Severity, File: file, Line: line, Message: r.Message, Confidence: r.Confidence, Fix: r.Fix}
}

// calls makes a rule's find function from a test of one call.
func calls(isFaulty func(Source, syntax.Call) bool) func(Source) []*syntax.Node {
	return func(s Source) (found []*syntax.Node) {
		for _, call := range s.Calls {
			if isFaulty(s, call) {
				found = append(found, call.Node)
			}
		}
		return found
	}
}

// nodes makes a rule's find function from a test of each node of a class.
func nodes(class syntax.Class, isFaulty func(Source, *syntax.Node) bool) func(Source) []*syntax.Node {
	return func(s Source) (found []*syntax.Node) {
		for _, node := range s.All(class) {
			if isFaulty(s, node) {
				found = append(found, node)
			}
		}
		return found
	}
}

// either joins find functions.
func either(finds ...func(Source) []*syntax.Node) func(Source) []*syntax.Node {
	return func(s Source) (found []*syntax.Node) {
		for _, find := range finds {
			found = append(found, find(s)...)
		}
		return found
	}
}

func holdsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
