package queries

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/sweep"
)

// This file finds SQL that is built from values but is not seen to be run, such as what a function returns.

var (
	// strayStart is stricter than statementStart, since prose is all around.
	strayStart = regexp.MustCompile(`(?s)^[\s(]*(SELECT\s.*\bFROM\s|(?i:select\s+(distinct\s+)?[\w.*()\x00]+(\s*,\s*[\w.*()\x00]+)*\s+from\s+\S+\s*($|where|join|order|limit|group))|` +
		`(?i:(insert|replace)\s+(or\s+\w+\s+)?into\s+\S+\s*(\(|values|select)|update\s+\S+\s+set\s+\S+\s*=|delete\s+from\s+\S+\s+where\s)|DELETE\s+FROM\s|` +
		`(WHERE|AND|OR|HAVING|SET)\s+\(?[\w.\x00]+\s*(!?[=<>]|I?LIKE\b|IN\b)|[\w.\x00]+\s+I?LIKE\s+')`)
	condition = regexp.MustCompile(`^[\w.\x00]+\s*!?[=<>]+\s*'\x00'$`)
	hasSQL    = regexp.MustCompile(`\b(SELECT|UPDATE|DELETE|WHERE)\s`)
	plainName = regexp.MustCompile(`(?i)\b(from|into|update|join|by)\s+(\S+\s+)?$`)
	reporter  = regexp.MustCompile(`(?i)^(print\w*|debug|info|warn(ing)?|error|errorf|exception|log|logf|trace|fatal\w*|\w+(Error|Exception))$`)
)

var signs = []string{"select", "insert ", "update ", "delete ", "replace ", "SELECT", "INSERT", "UPDATE", "DELETE", "REPLACE", "WHERE", "AND ", "OR ", "HAVING", "SET ", "LIKE", "='", "= '", `= \'`}

func mayBeSQL(code string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(code, sign) })
}

// isReported reports whether an expression goes only into a log or an error.
func isReported(file *syntax.File, n *syntax.Node) bool {
	call := n.Within(syntax.Invocation)
	return call != nil && origins.Statement(n).Holds(call) && reporter.MatchString(file.Call(call).Method)
}

// strays returns a finding for each such expression that is not among those read already.
func (s *survey) strays(file *syntax.File, read map[*syntax.Node]bool) (found []*sweep.Finding) {
	for _, literal := range file.All(syntax.String) {
		if !mayBeSQL(literal.Text) || literal.Role == "arguments" { // that is a tagged template
			continue
		}
		for _, n := range compositionsOf(file, literal) {
			if read[n] || isReported(file, n) {
				continue
			}
			read[n] = true
			if slot := s.openSlot(file, pieces.Read(file, n)); slot != nil {
				found = append(found, sweep.Leave(n, "%s goes into SQL that is not run here; hand it on as a value beside the text, or take it from a fixed list if it is a name", shown(slot.Code)))
			}
		}
	}
	return found
}

// compositionsOf returns the whole expression of which a literal is a part or, for a template in a variable, those that fill it.
func compositionsOf(file *syntax.File, n *syntax.Node) (all []*syntax.Node) {
	for {
		parent := n.Parent
		switch operator := parent.Child("operator").Source(); {
		case parent.Is("concatenated_string", "parenthesized_expression"), parent.Class() == syntax.Binary && (operator == "+" || operator == "%"):
			n = parent
		case parent.Is("attribute") && parent.At(-1).Text == "format", parent.Is("argument_list") && formatter.MatchString(parent.Parent.At(0).Text):
			n = parent.Parent
		default:
			if site := n.Within(syntax.Assignment); n.Class() != syntax.Name && site != nil && site.At(-1).Bare() == n.Bare() && len(pieces.Slots(pieces.Read(file, n).Pieces)) == 0 {
				for _, use := range origins.Uses(file, site.At(0).Source(), site) {
					all = append(all, compositionsOf(file, use)...)
				}
			}
			return append(all, pieces.Unbracketed(n))
		}
	}
}

var formatter = regexp.MustCompile(`^fmt\.[SF]printf$`)

// openSlot returns the first slot by which a value, or a name straight from a caller, goes into SQL, or nil.
func (s *survey) openSlot(file *syntax.File, read *pieces.String) *pieces.Slot {
	text := pieces.Text(read.Pieces)
	if !strayStart.MatchString(text) && (!condition.MatchString(text) || !hasSQL.MatchString(file.Source)) {
		return nil
	}
	q := &query{file: file, survey: s, sink: &sink{sql: read.Node}}
	q.scan(&fragment{String: read, place: place{statement: origins.Statement(read.Node)}})
	for _, v := range q.values {
		if i := slices.IndexFunc(v.slots(), func(slot *pieces.Slot) bool { return slot.Format != "%d" && !isTame(file, slot.Value) }); i >= 0 {
			return v.slots()[i]
		}
	}
	for i, piece := range read.Pieces {
		if piece.Slot == nil || isTame(file, piece.Slot.Value) {
			continue
		}
		before := pieces.Text(read.Pieces[:i])
		function, _ := parameterOf(file, origins.Value(file, piece.Slot.Value))
		isFromCaller := function != nil || fromRequest.MatchString(origins.Value(file, piece.Slot.Value).Source())
		if isFromCaller && plainName.MatchString(before) && !endsClause.MatchString(before) || slices.Contains(q.unpassed, piece.Slot) {
			return piece.Slot
		}
	}
	return nil
}

var (
	fromRequest = regexp.MustCompile(`^(req|request|r|c|ctx)\.`)
	endsClause  = regexp.MustCompile(`(?i)\b(where|set)\s+$`)
)
