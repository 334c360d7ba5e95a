package sqlschema_test

import (
	"fmt"
	"forge/synth/internal/sqlschema"
	"os"
	"strings"
	"testing"
	"time"
)

func TestProbe(t *testing.T) {
	b, _ := os.ReadFile(os.Getenv("PROBE"))
	for _, s := range strings.Split(string(b), "\n====\n") {
		st := time.Now()
		r, err := sqlschema.Read(t.Context(), s)
		fmt.Printf("## %.150s  [%v]\n", strings.ReplaceAll(s, "\n", " "), time.Since(st).Round(time.Millisecond))
		if err != nil {
			fmt.Println("ERR", err)
			continue
		}
		fmt.Print(strings.ReplaceAll(outline(r), "\n  ", "; "))
	}
}
