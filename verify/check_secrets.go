package verify

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/zricethezav/gitleaks/v8/detect"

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
	files := r.files.judged(func(name string) bool { return name != BaselineFile && r.files.isChanged(name) })
	found := make([][]task.Finding, len(files))
	var left omissions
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
var byLooks = text.Words(`generic-api-key private-key jwt curl-auth-header curl-auth-user`)

// leaks describes each secret by its kind alone.
func (r *Run) leaks(ctx context.Context, scanner *detect.Detector, file, source string) (findings []task.Finding) {
	for _, leak := range scanner.DetectContext(ctx, detect.Fragment{Raw: source, FilePath: file, StartLine: 1}) { //nolint:staticcheck // v8 takes no other type
		finding := task.Fault(leak.RuleID, file, leak.StartLine, leak.Description)
		finding.Fix = "Revoke it, and read its successor from the environment"
		if !r.options.IsNew && byLooks[leak.RuleID] && (isTest(file) || r.isForeign(file)) {
			finding.Severity = task.SeverityWarning
		}
		if r.options.IsNew || !strings.Contains(leak.Line, "gitleaks:allow") {
			findings = append(findings, finding)
		}
	}
	slices.SortFunc(findings, func(a, b task.Finding) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Rule, b.Rule)) })
	return findings
}
