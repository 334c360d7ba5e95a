package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/synth"
)

// warmBuild returns the median time of a whole `forge build`, after one that is not counted.
func warmBuild(b *testing.B, u user, args ...string) (seconds float64) {
	build := func() {
		got := u.forge(append([]string{"build"}, args...)...)
		require.Zero(b, got.code, got.stdout)
	}
	build()
	var times []time.Duration
	for b.Loop() {
		times = append(times, timed(build))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times).Seconds(), "s")
	return median(times).Seconds()
}

func BenchmarkEveryKind(b *testing.B) {
	const records = " for authors (name, email) and books (title, unique isbn, price). A book belongs to an author."
	u := realUser(b)
	for _, stack := range synth.Stacks() {
		for _, kind := range []string{"API with login", "React app with login", "CLI"} {
			b.Run(strings.Fields(kind)[0]+"/"+stack, func(b *testing.B) { warmBuild(b, u, kind+records, "--stack", stack) })
		}
	}
	b.Run("script", func(b *testing.B) {
		warmBuild(b, u, "Read a CSV, keep rows where price is over 5, sort by title and write JSON")
	})
	b.Run("site", func(b *testing.B) {
		warmBuild(b, u, "Website for a bakery with a menu, a cart, an FAQ and a contact form")
	})
}

func BenchmarkManyEntities(b *testing.B) {
	u := realUser(b)
	for _, stack := range synth.Stacks() {
		var five float64
		b.Run(stack+"/5", func(b *testing.B) { five = warmBuild(b, u, testkit.GoalWithEntities(5), "--stack", stack) })
		b.Run(stack+"/50", func(b *testing.B) {
			b.ReportMetric(warmBuild(b, u, testkit.GoalWithEntities(50), "--stack", stack)/five, "times-5")
		})
	}
}
