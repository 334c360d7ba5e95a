package queries

import (
	"regexp"
	"strings"
)

// This file has the little SQL grammar that tells a value's place from a name's.

var (
	statementStart = regexp.MustCompile(`(?is)^[\s(]*(select\s|with\s.*\bselect\b|(insert|replace)\s.*\binto\b|update\s.*\bset\b|delete\s+from\b|call\s+\S+\(|` +
		`(create|drop|alter|truncate)\s+(\w+\s+){0,3}(table|index|view|database|user|schema|trigger)\b|pragma\s|set\s+\w+|attach\s|explain\s|grant\s|copy\s)`)
	// takesValues matches the statements that every database lets have parameters.
	takesValues = regexp.MustCompile(`(?i)^[\s(]*(select|with|insert|replace|update|delete|call|explain)\b`)
	secondStart = regexp.MustCompile(`;\s*\S`)

	valuePlace  = regexp.MustCompile(`(?is)([=<>+/%|-]|[\w)?]\s*\*|\b(like|ilike|glob|regexp|match|limit|offset|between)\s|\blimit\s+\S+\s*,|\bbetween\s+\S+\s+and\s)\s*$`)
	starPlace   = regexp.MustCompile(`(?i)\b(select|distinct|returning)\s*\*\s*$`)
	namePlace   = regexp.MustCompile(`(?i)(\b(from|into|update|join|table|exists|by|as|collate)\s+|\.)$`)
	typedString = regexp.MustCompile(`(?i)(\b(interval|date|time|timestamp)\s*|\b[enxb])$`)
	countPlace  = regexp.MustCompile(`(?i)(\b(limit|offset)|\blimit\s+\S+\s*,)\s*$`)
	// columnPlace matches a comparison with, or an assignment to, a plain column.
	columnPlace = regexp.MustCompile(`(?i)(^|,|\(|\b(where|and|or|on|set|not|when))\s*[\w.\x00']+\s*(!?[=<>]+|(not\s+)?between(\s+\S+\s+and)?)\s*$`)
	comparison  = regexp.MustCompile(`(?i)([=<>]|\bbetween(\s+\S+\s+and)?)\s*$`)
	having      = regexp.MustCompile(`(?i)\bhaving\b`)
	// joinsOn matches what makes the slot before it a part of a name.
	joinsOn = regexp.MustCompile(`^[\w.(\x00]`)

	listOpener = regexp.MustCompile(`(?is)(\bin|\bvalues|\bvalues\s*\(.*\)\s*,|\bcall\s+\S+)\s*$`)
	inOpener   = regexp.MustCompile(`(?i)(\bnot\s+)?\bin\s*\(\s*$`)
	bareIn     = regexp.MustCompile(`(?i)\bin\s+$`)
	oneColumn  = regexp.MustCompile(`(?i)\(\s*\w+\s*\)\s*values\s*\(\s*$`)
	subquery   = regexp.MustCompile(`(?i)^\s*select\b`)
	listEnd    = regexp.MustCompile(`^\s*(\)|$)`)
)

// tail returns as much of the text so far as decides what comes next.
func (q *query) tail() string { return q.seen[max(0, len(q.seen)-120):] }

// wantsValue reports whether the text so far must go on with a value.
func (q *query) wantsValue() bool {
	return valuePlace.MatchString(q.tail()) && !starPlace.MatchString(q.tail()) || q.startsItem()
}

// startsItem reports whether the text so far must go on with an item of a list of values.
func (q *query) startsItem() bool {
	text := strings.TrimSpace(q.seen)
	if !strings.HasSuffix(text, "(") && !strings.HasSuffix(text, ",") {
		return false
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		if depth += map[byte]int{')': 1, '(': -1}[text[i]]; depth < 0 {
			return listOpener.MatchString(text[:i]) && !subquery.MatchString(text[i+1:])
		}
	}
	return false
}

// isWholeList reports whether a slot, with some text after it, is all that is between the brackets of a list.
func (q *query) isWholeList(next string) bool {
	return q.startsItem() && strings.HasSuffix(strings.TrimSpace(q.seen), "(") && listEnd.MatchString(next)
}

// isDefinition reports whether the statement is of a kind that takes no parameters, such as CREATE or PRAGMA.
func (q *query) isDefinition() bool {
	return statementStart.MatchString(q.seen) && !takesValues.MatchString(q.seen)
}
