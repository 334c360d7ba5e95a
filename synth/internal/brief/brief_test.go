package brief

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAValueIsSharedAndThenLetGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		built := 0
		value := Value(func() int { built++; return built })
		assert.Equal(t, []int{1, 1}, []int{value(), value()})
		time.Sleep(2 * life)
		assert.Equal(t, 2, value())
	})
}
