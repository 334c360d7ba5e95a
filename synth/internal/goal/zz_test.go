package goal_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"forge/synth/internal/goal"
)

func TestZ(t *testing.T) {
	b, _ := os.ReadFile(os.Getenv("GOALS"))
	for i, l := range strings.Split(strings.TrimSpace(string(b)), "\n") {
		parts := strings.Split(strings.ReplaceAll(l, `\n`, "\n"), " @@ ")
		r := goal.Read(goal.Input{Goal: parts[0], Requirements: parts[1:]})
		fmt.Printf("%d> %.70s\n   %s\n", i+1, l, strings.ReplaceAll(outline(r.Blueprint), "\n", " "))
		for _, c := range r.Claims {
			if c.Unmet != "" {
				fmt.Printf("   !! %q: %.60s\n", c.Text, c.Unmet)
			}
		}
	}
}
