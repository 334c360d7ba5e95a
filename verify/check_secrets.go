package verify

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"weak"

	"github.com/zricethezav/gitleaks/v8/detect"

	"forge/internal/task"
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
		built.IgnoreGitleaksAllow = true // the code under check does not get to excuse itself
		lastDetector.Pointer = weak.Make(built)
	}
	return built, err
}

var secretsCheck = check{name: task.Secrets, run: func(ctx context.Context, r *Run) (got result, err error) {
	scanner, err := detector()
	if err != nil {
		return got, err
	}
	scanned := 0
	err = r.project.eachText(func(string) bool { return true }, func(path string, data []byte) error {
		scanned++
		leaks := scanner.DetectContext(ctx, detect.Fragment{Raw: string(data), FilePath: path, StartLine: 1}) //nolint:staticcheck // v8 takes no other type
		for _, leak := range leaks {
			got.Findings = append(got.Findings, fault(leak.RuleID, path, leak.StartLine, leak.Description))
		}
		return nil
	})
	slices.SortFunc(got.Findings, func(a, b task.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
	})
	got.notes, got.notApplicable = r.project.unread, scanned == 0
	got.summary = summarize(got.Findings, "no credential in "+plural(scanned, "file"))
	return got, err
}}
