package blueprint

// Script is a source, steps and a sink.
type Script struct{}
