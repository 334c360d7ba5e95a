package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALoopIsToldFromCodeThatOnlyLooksAlike(t *testing.T) {
	const opening, passage = "```python", "\ndef test_is_even(n):\n    assert is_even(n) == True\n"
	assert.Equal(t, len(opening+passage), loopStart(opening+strings.Repeat(passage, 40)+passage[:9]))
	var table strings.Builder
	for i := range 300 {
		fmt.Fprintf(&table, "    assert is_even(%d) is %t\n", i, i%2 == 0)
	}
	for _, text := range []string{table.String(), strings.Repeat(passage, 8), "board = [" + strings.Repeat("0, ", 900), strings.Repeat("-", 2000), ""} {
		assert.Equal(t, -1, loopStart(text), "%.40s", text)
	}
}
