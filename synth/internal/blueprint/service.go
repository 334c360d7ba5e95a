package blueprint

// Service holds what concerns a service as a whole.
type Service struct{}
