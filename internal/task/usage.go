package task

// Usage is what a task's calls to models consumed.
type Usage struct {
	Calls       int     `json:"calls"`
	Input       int     `json:"input_tokens" doc:"The cached ones too"`
	CachedInput int     `json:"cached_input_tokens"`
	Output      int     `json:"output_tokens"`
	Unpriced    int     `json:"unpriced_tokens" doc:"In and out, of models with no price; the token cap bounds these"`
	Dollars     float64 `json:"cost" doc:"US dollars"`
}

// Add counts other too.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.Input += other.Input
	u.CachedInput += other.CachedInput
	u.Output += other.Output
	u.Unpriced += other.Unpriced
	u.Dollars += other.Dollars
}
