package goal_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
)

func TestZY(t *testing.T) {
	data, _ := os.ReadFile(os.Getenv("T"))
	for line := range strings.Lines(string(data)) {
		g := strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n")
		if g == "" { continue }
		r := goal.Read(blueprint.Request{Goal: g})
		d := describe(r)
		bad := strings.Contains(d, "\n! ") || d == "nothing"
		switch os.Getenv("M") {
		case "trap": if bad { continue }
		case "ok": if !bad { continue }
		case "gold": fmt.Printf("> %s\n%s\n\n", strings.ReplaceAll(g, "\n", "\n> "), d); continue
		}
		if r.Blueprint == nil { for _, c := range r.Claims { if !strings.HasPrefix(c.Unmet, "nothing to") { d += " ! " + c.Text } } } else if os.Getenv("M")=="" { d += " T=" + r.Blueprint.Title }
		fmt.Printf("%q\n    %s\n", g, strings.ReplaceAll(d, "\n", " "))
	}
}

func BenchmarkZ(b *testing.B) {
	data, _ := os.ReadFile("/tmp/idi/b.txt")
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	for i := 0; b.Loop(); i++ { goal.Read(blueprint.Request{Goal: lines[i*7%len(lines)]}) }
}
