package recorder

import (
	"bytes"
	"errors"

	"github.com/tidwall/gjson"
)

// stream collects a reply from server-sent events. Unlike go-sse it is handed its input, and it takes an event at the
// end of its data line, as some clients do: so no client sees an event that the stream has not.
type stream struct {
	assembler
	// line is the one that has not ended yet, and data that of an event with several lines.
	line, data []byte
}

func (s *stream) add(chunk []byte) (gjson.Result, error) {
	for piece := range bytes.Lines(chunk) {
		s.line = append(s.line, piece...)
		if piece[len(piece)-1] != '\n' {
			break
		}
		isEnd, err := s.readLine(bytes.TrimSpace(s.line))
		s.line = s.line[:0]
		if err != nil {
			return gjson.Result{}, err
		}
		if isEnd {
			return s.whole()
		}
	}
	return gjson.Result{}, nil
}

func (s *stream) last() (gjson.Result, error) {
	// Some servers leave out the line ends after the last event.
	if whole, err := s.add([]byte("\n\n")); whole.Exists() || err != nil {
		return whole, err
	}
	return s.whole()
}

func (s *stream) readLine(line []byte) (isEnd bool, err error) {
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	data = bytes.TrimSpace(data)
	var event gjson.Result
	switch {
	case isData && string(data) == "[DONE]":
		return true, nil
	case isData && len(s.data) > 0:
		s.data = append(append(s.data, '\n'), data...)
		return false, nil
	case isData:
		if event = parse(data); !event.Exists() {
			s.data = append(s.data, data...)
			return false, nil
		}
	case len(line) == 0 && len(s.data) > 0:
		if event, s.data = parse(s.data), nil; !event.Exists() {
			return false, errors.New("its reply held an event that is not JSON")
		}
	default:
		return false, nil
	}
	if event.Get("error").String() != "" || event.Get("type").Str == "error" {
		return false, errors.New("its reply ended in an error")
	}
	return s.take(event), nil
}
