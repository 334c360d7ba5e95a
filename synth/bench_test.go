package synth

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
)

func readAndRender(b *testing.B, in Input) {
	for b.Loop() {
		reading, err := Read(b.Context(), in)
		require.NoError(b, err)
		_, err = reading.Render()
		require.NoError(b, err)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms")
}

func BenchmarkReadAndRender(b *testing.B) {
	const records = " for authors (name, email) and books (title, unique isbn, price). A book belongs to an author."
	for _, stack := range Stacks() {
		for _, kind := range []string{"API with login", "React app with login", "CLI"} {
			b.Run(strings.Fields(kind)[0]+"/"+stack, func(b *testing.B) { readAndRender(b, Input{Goal: kind + records, Stack: stack}) })
		}
	}
	b.Run("script", func(b *testing.B) {
		readAndRender(b, Input{Goal: "Read a CSV, keep rows where price is over 5, sort by title and write JSON"})
	})
	b.Run("site", func(b *testing.B) {
		readAndRender(b, Input{Goal: "Website for a bakery with a menu, a cart, an FAQ and a contact form"})
	})
	for _, entities := range []int{5, 50} {
		b.Run(fmt.Sprint(entities, "-entities"), func(b *testing.B) { readAndRender(b, Input{Goal: testkit.GoalWithEntities(entities)}) })
	}
}
