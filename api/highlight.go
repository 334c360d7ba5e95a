package api

import (
	"bytes"
	"context"
	"io"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

const maxShownBytes = 1 << 20

// highlightedFile is a file made ready to be read.
type highlightedFile struct {
	Binary    bool           `json:"binary" doc:"It is no text, and has no tokens"`
	Truncated bool           `json:"truncated" doc:"Only its first MiB is here"`
	Tokens    []syntax.Token `json:"tokens" doc:"Joined, they are the file's text"`
}

func (s *server) highlight(ctx context.Context, in *fileInput) (*reply[highlightedFile], error) {
	file, err := s.Engine.OpenFile(ctx, in.ID, in.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxShownBytes+1))
	if err != nil {
		return nil, err
	}
	source := text.Decode(data[:min(len(data), maxShownBytes)])
	if bytes.IndexByte(source, 0) >= 0 {
		return replyWith(highlightedFile{Binary: true, Tokens: []syntax.Token{}}, nil)
	}
	tokens := syntax.Highlight(in.Path, strings.ToValidUTF8(string(source), "\uFFFD"))
	return replyWith(highlightedFile{Truncated: len(data) > maxShownBytes, Tokens: tokens}, nil)
}
