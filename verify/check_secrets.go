package verify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// lastDetector is shared by checks that overlap, and collected after them: its compiled rules take memory that an idle
// server should not hold.
var lastDetector struct {
	sync.Mutex
	weak.Pointer[detect.Detector]
}

func detector() (*detect.Detector, error) {
	lastDetector.Lock() // building one goes through viper's globals
	defer lastDetector.Unlock()
	if alive := lastDetector.Value(); alive != nil {
		return alive, nil
	}
	built, err := detect.NewDetectorDefaultConfig()
	if err == nil {
		built.IgnoreGitleaksAllow = true // whether the code may excuse itself is for each run to say
		lastDetector.Pointer = weak.Make(built)
	}
	return built, err
}

var secretsCheck = check{name: task.Secrets, run: func(ctx context.Context, r *Run) (got result, _ error) {
	scanner, err := detector()
	if err != nil {
		return got, err
	}
	var left omissions
	files := r.files.judged(func(name string) bool {
		isInstalled := r.isForeign(name) && strings.Contains(name, "site-packages/")
		if isInstalled {
			left.add("installed packages, and not read", name)
		}
		return !isInstalled && name != BaselineFile && r.files.isChanged(name)
	})
	found := make([][]task.Finding, len(files))
	var read atomic.Int64
	r.files.eachText(ctx, files, &left, func(i int, source []byte) {
		read.Add(1)
		found[i] = r.leaks(ctx, scanner, files[i].Path, string(source))
	})
	got.Findings, got.Notes = slices.Concat(found...), left.notes()
	got.notApplicable = read.Load() == 0 && r.files.changed == nil
	got.summary = text.Count(int(read.Load()), "file") + " read"
	return got, nil
}}

// byLooks are the rules that go by how a text looks, and not by an issuer's own format. Tests are full of such texts.
var byLooks = text.Words(`generic-api-key private-key jwt curl-auth-header curl-auth-user square-access-token`)

// identifier matches a name in code, such as win32api.RegEnumKey.
var identifier = regexp.MustCompile(`^[A-Za-z_.]+\d{0,4}[A-Za-z_.]*$`)

// leaks describes each secret by its kind alone.
func (r *Run) leaks(ctx context.Context, scanner *detect.Detector, file, source string) (findings []task.Finding) {
	isCode := syntax.LanguageOf(file) != ""
	if isCode || len(source) > 1<<16 {
		source = withoutPlainLines(source)
	}
	// gitleaks passes over whole files by name, such as lock files and bootstrap.js. Those can hold an issuer's token too.
	shownAs := file
	isNoisy := slices.ContainsFunc(scanner.Config.Allowlists, func(list *config.Allowlist) bool { return list.PathAllowed(file) })
	if isNoisy {
		shownAs = "file"
	}
	for _, leak := range scanner.DetectContext(ctx, detect.Fragment{Raw: source, FilePath: shownAs, StartLine: 1}) { //nolint:staticcheck // v8 takes no other type
		finding := task.Fault(leak.RuleID, file, leak.StartLine, leak.Description)
		finding.Fix, finding.Subject = "Revoke it, and read its successor from the environment", fmt.Sprintf("%x", sha256.Sum256([]byte(leak.Secret)))
		if !r.options.IsNew && byLooks[leak.RuleID] && (syntax.IsTest(file) || r.isForeign(file)) {
			finding.Severity = task.SeverityWarning
		}
		isName := leak.RuleID == "generic-api-key" && isCode && identifier.MatchString(leak.Secret) &&
			(!strings.ContainsAny(leak.Match[max(0, strings.Index(leak.Match, leak.Secret)-1):], "\"'`") || strings.Contains(leak.Secret, "Key"))
		if !isName && (!isNoisy || !byLooks[leak.RuleID] || isCode && !r.isForeign(file)) {
			findings = append(findings, finding)
		}
	}
	slices.SortFunc(findings, func(a, b task.Finding) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Rule, b.Rule)) })
	return findings
}

// withoutPlainLines empties each line that neither has a word that could be a secret, nor comes just before one that
// has. Most lines of code are such, and gitleaks' patterns are slow.
func withoutPlainLines(source string) string {
	lines := strings.Split(source, "\n")
	isBefore := false
	for i, line := range slices.Backward(lines) {
		mayHold := hasOddWord(line) || strings.Contains(line, "-----") || strings.Contains(line, "curl ")
		if !mayHold && !isBefore {
			lines[i] = ""
		}
		isBefore = mayHold
	}
	return strings.Join(lines, "\n")
}

// hasOddWord reports whether a line has ten characters of a token with a digit among them, or twenty letters in a row.
func hasOddWord(line string) bool {
	length, letters, hasDigit := 0, 0, false
	for _, c := range []byte(line) {
		switch {
		case c >= '0' && c <= '9':
			length, hasDigit = length+1, true
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			length, letters = length+1, letters+1
		case strings.IndexByte("_-.=+/~", c) >= 0:
			length, letters = length+1, 0
		default:
			length, letters, hasDigit = 0, 0, false
		}
		if length >= 10 && hasDigit || letters >= 20 {
			return true
		}
	}
	return false
}
