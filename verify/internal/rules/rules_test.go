package rules_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"forge/internal/syntax"
	"forge/verify/internal/rules"
)

// cases returns the files of a rule's archive. A line that ends in "<- here" must get the rule's finding, and no other may.
func cases(t *testing.T, rule rules.Rule) []txtar.File {
	archive, err := txtar.ParseFile(filepath.Join("testdata", rule.ID+".txtar"))
	require.NoError(t, err)
	return archive.Files
}

var mark = regexp.MustCompile(`(?m) +<- here$`)

func found(t *testing.T, rule rules.Rule, name, source string) (lines []int) {
	file, err := syntax.Parse(name, []byte(source))
	require.NoError(t, err)
	isTest := strings.Contains(name, "test")
	findings := rule.Find(rules.Source{File: file, IsTest: isTest, IsNew: strings.HasPrefix(name, "new"), MaxComplexity: 4})
	if rule.ID == rules.DuplicateBlock.ID {
		findings = rules.Duplicates([]string{name}, func(string) []rules.Block { return rules.Blocks(file) })
	}
	for _, finding := range findings {
		require.True(t, rules.MayFire([]rules.Rule{rule}, []byte(source), isTest), "the file would not have been parsed")
		lines = append(lines, finding.Line)
	}
	return lines
}

func TestEachRuleFiresWhereMarkedAndNowhereElse(t *testing.T) {
	for _, rule := range rules.All {
		t.Run(rule.ID, func(t *testing.T) {
			assert.NotContains(t, []string{string(rule.Check), string(rule.Severity), rule.Confidence, rule.Message, rule.Fix}, "")
			languages := map[syntax.Language]bool{syntax.Go: rule.ID == "eval"} // Go has none
			for _, file := range cases(t, rule) {
				lines := strings.Split(string(file.Data), "\n")
				var want, got []string
				for i, line := range lines {
					if mark.MatchString(line) {
						want, languages[syntax.LanguageOf(file.Name)] = append(want, fmt.Sprint(i+1, line)), true
					}
				}
				for _, line := range found(t, rule, file.Name, mark.ReplaceAllString(string(file.Data), "")) {
					got = append(got, fmt.Sprint(line, lines[line-1]))
				}
				assert.Equal(t, strings.Join(want, "\n"), strings.Join(got, "\n"), file.Name)
			}
			assert.Equal(t, map[syntax.Language]bool{syntax.Python: true, syntax.JavaScript: true, syntax.Go: true}, languages)
		})
	}
}

func TestRulesSurviveBrokenSource(t *testing.T) {
	for _, rule := range rules.All {
		for _, file := range cases(t, rule) {
			source := mark.ReplaceAllString(string(file.Data), "")
			for cut := 0; cut < len(source); cut += 23 {
				assert.NotPanics(t, func() { found(t, rule, file.Name, source[:cut]) }, source[:cut])
				assert.NotPanics(t, func() { found(t, rule, file.Name, source[:cut]+source[min(cut+5, len(source)):]) }, source[:cut])
			}
		}
	}
}
