package redact

import "bytes"

// Stream redacts text that arrives in pieces. It holds an unfinished line back, since the rest of a secret may follow;
// its owner bounds how much it is given.
type Stream struct {
	redactor Redactor
	held     []byte
	passed   int // how much of held was passed on already, and is kept as the context of an open private key
}

// Stream returns an empty Stream.
func (r Redactor) Stream() *Stream { return &Stream{redactor: r} }

// Next takes a piece and returns the lines that it completes, redacted just as String would redact them.
func (s *Stream) Next(piece []byte) string {
	lastBreak := bytes.LastIndexAny(piece, "\r\n")
	whole := len(s.held) + lastBreak + 1
	s.held = append(s.held, piece...)
	if lastBreak < 0 {
		return ""
	}
	text := string(s.held[:whole])
	lines := s.redactor.Window(text, s.passed, whole)
	keep := openKey(text)
	s.held = append(s.held[:0], s.held[keep:]...)
	s.passed = whole - keep
	return lines
}
