package prose

// Rules that look ahead through each other can take time that is exponential in the text. So a cursor has a number of
// attempts, which unlike a time limit gives the same result on every machine.
const (
	baseAttempts     = 3_000_000
	attemptsPerToken = 500
)

type exhausted struct{}

func (c *Cursor[M]) attempt() {
	if c.attempts++; c.attempts > baseAttempts+attemptsPerToken*len(c.Tokens) {
		panic(exhausted{})
	}
}

// Finishes runs a reader, and reports false if it was stopped because one of its cursors had no attempts left.
func Finishes(read func()) (isDone bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (exhausted{}) {
			panic(cause)
		}
	}()
	read()
	return true
}
