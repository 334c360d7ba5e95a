package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/task"
	"forge/internal/testkit"
)

// Each folder of the archive is a project with a file "want": a check, then its findings or "passed", and a part of its notes.
func TestProjectsAsPeopleLayThemOut(t *testing.T) {
	t.Parallel()
	projects := map[string]map[string]string{}
	for name, text := range testkit.Files(t, "testdata/layouts.txtar") {
		project, file, _ := strings.Cut(name, "/")
		if projects[project] == nil {
			projects[project] = map[string]string{}
		}
		projects[project][file] = text
	}
	for name, files := range projects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := strings.Split(files["want"], "\n")
			made := only(t, task.CheckName(want[0]), files)
			got := strings.Join(places(made), ", ")
			if got == "" {
				got = string(made.Status)
			}
			assert.Equal(t, want[1], got, "%+v", made)
			assert.Contains(t, strings.Join(made.Notes, "\n"), want[2])
		})
	}
}
