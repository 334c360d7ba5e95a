package verify

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/verify/internal/rules"
	"forge/verify/internal/survey"
)

// scan is all that the checks need of the source. Each file is parsed once, and its tree is dropped at once, so memory
// follows the number of cores and not the size of the project.
type scan struct {
	sources []scanned
	// unread are left out of every check of source, unruled of all rules, and unlinted of lint's.
	unread, unruled, unlinted, unvalidated omissions
}

type scanned struct {
	toolchain.Source
	wasRead  bool
	findings map[task.CheckName][]task.Finding
	blocks   []rules.Block
	routes   []survey.Route
}

// scanner is one scan at work.
type scanner struct {
	*scan
	*Run
	rules []rules.Rule
	// describes says that a check needs more of each file than the rules' findings.
	describes bool
}

func (r *Run) scanFiles(ctx context.Context) *scan {
	s := scanner{scan: &scan{}, Run: r, rules: slices.DeleteFunc(slices.Clone(rules.All), func(rule rules.Rule) bool {
		return !r.options.wants(rule.Check) || r.options.Verify.Rules[rule.ID] == off
	})}
	s.describes = slices.ContainsFunc(checks, func(c check) bool {
		return r.options.wants(c.name) && (c.runsCode && !r.options.NoRun || c.name == task.Syntax || c.name == task.Lint || c.name == task.Web)
	})
	files := r.files.judged(func(name string) bool {
		isSource := syntax.LanguageOf(name) != ""
		switch {
		case isSource && r.isForeign(name):
			s.unread.add("vendored or test data, and not read", name)
			return false
		case isSource && !r.isNamable(name):
			s.unread.add("not read, since the name is not UTF-8", name)
			return false
		case syntax.IsOtherLanguage(name):
			s.unread.add("in a language that Forge does not read", name)
		}
		return isSource
	})
	s.sources = make([]scanned, len(files))
	for i, file := range files {
		s.sources[i].Source = toolchain.Source{Path: file.Path, Language: syntax.LanguageOf(file.Path), IsTest: syntax.IsTest(file.Path)}
	}
	r.files.eachText(ctx, files, &s.unread, func(i int, source []byte) { s.read(&s.sources[i], source) })
	return s.scan
}

var generatedMark = regexp.MustCompile(`(?i)(?m)^\s*(//|#|/?\*).*(generated\b.*\bdo not (edit|modify)|@generated|auto-?generated (by|from|file))`)

func (s scanner) read(file *scanned, source []byte) {
	file.wasRead, file.findings = true, map[task.CheckName][]task.Finding{}
	counts := s.files.isChanged(file.Path)
	if counts && s.options.wants(task.Syntax) && file.Language != syntax.Python {
		s.validate(file, source)
	}
	if isMinified(file.Path, source) && !s.options.IsNew {
		s.unruled.add("minified, and not held to the rules", file.Path)
		return
	}
	if !s.describes && (!counts || !rules.MayFire(s.rules, source, file.IsTest)) {
		return
	}
	parsed, err := syntax.Parse(file.Path, source)
	if err != nil {
		s.unruled.add("not held to the rules, since "+err.Error(), file.Path)
		return
	}
	if s.describes {
		file.routes = survey.Describe(parsed, &file.Source)
	}
	isGenerated := s.describes && !s.options.IsNew && generatedMark.Match(source[:min(len(source), 1000)])
	if isGenerated {
		s.unlinted.add("generated, and not held to the source rules", file.Path)
	}
	for _, rule := range s.rules {
		switch {
		case isGenerated && rule.Check != task.Vulnerabilities:
		case rule.ID == rules.DuplicateBlock.ID && !file.IsTest && !parsed.IsForSomeSystems():
			file.blocks = rules.Blocks(parsed)
		case counts:
			found := rule.Find(rules.Source{File: parsed, IsTest: file.IsTest, IsNew: s.options.IsNew, MaxComplexity: s.options.Verify.MaxComplexity})
			file.findings[rule.Check] = append(file.findings[rule.Check], found...)
		}
	}
}

func (s scanner) validate(file *scanned, source []byte) {
	if !syntax.CanValidate(file.Path, source) {
		s.unvalidated.add("type declarations or Flow, and not parsed", file.Path)
	} else if fault := syntax.Validate(file.Path, source); fault != nil {
		file.findings[task.Syntax] = []task.Finding{task.Fault("syntax-error", file.Path, fault.Line, fault.Message)}
	} else if !utf8.Valid(source) {
		s.unvalidated.add("not UTF-8, so Node will misread what is not ASCII", file.Path)
	}
}

func isMinified(name string, source []byte) bool {
	const longestAverageLine = 400
	return syntax.LanguageOf(name) == syntax.JavaScript &&
		(strings.Contains(name, ".min.") || len(source) > longestAverageLine*(3+bytes.Count(source, []byte("\n"))))
}

// findings returns those of one check's rules, and the number of files that were read.
func (s *scan) findings(name task.CheckName) (findings []task.Finding, read int) {
	for _, source := range s.sources {
		if findings = append(findings, source.findings[name]...); source.wasRead {
			read++
		}
	}
	return findings, read
}
