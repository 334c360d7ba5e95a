package mcpserver

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/internal/text"
)

const mostFiles = 1000

type listFilesInput struct {
	TaskID string `json:"task_id"`
	Prefix string `json:"prefix,omitempty" doc:"Only paths that start with this, such as tests/"`
}

type fileList struct {
	Files []engine.File `json:"files"`
	Total int           `json:"total" doc:"More than are listed if there are over 1,000; a prefix then gives the rest"`
}

func listFilesTool() offer {
	return tool[listFilesInput, fileList]{
		name: "list_files", title: "List a task's files", description: "List the files of a task's project, with their sizes in bytes.",
		run: func(c *call, ctx context.Context, in listFilesInput) (fileList, error) {
			files, err := c.Engine.Files(ctx, in.TaskID)
			files = slices.DeleteFunc(files, func(file engine.File) bool { return !strings.HasPrefix(file.Path, in.Prefix) })
			return fileList{Files: files[:min(len(files), mostFiles)], Total: len(files)}, err
		},
	}
}

type readFileInput struct {
	TaskID string `json:"task_id"`
	Path   string `json:"path" doc:"Relative to the project, as list_files gives it"`
	Offset int64  `json:"offset,omitempty" minimum:"0" doc:"The byte to start at: an earlier result's next_offset"`
}

type filePart struct {
	engine.File
	NextOffset int64  `json:"next_offset,omitempty" doc:"Where the rest begins; absent at the file's end"`
	Encoding   string `json:"encoding" enum:"text,base64"`
	Content    string `json:"content"`
}

func readFileTool() offer {
	return tool[readFileInput, filePart]{
		name: "read_file", title: "Read a task's file", run: (*call).readFile,
		description: "Read one file of a task's project, 30,000 bytes at a time. If the result has next_offset, there is more. " +
			"What is not UTF-8 text comes as base64.",
	}
}

func (c *call) readFile(ctx context.Context, in readFileInput) (filePart, error) {
	file, err := c.Engine.OpenFile(ctx, in.TaskID, in.Path)
	if err != nil {
		return filePart{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return filePart{}, err
	} else if in.Offset > info.Size() {
		return filePart{}, task.Invalidf("offset %d is past the file's end, at %d", in.Offset, info.Size())
	}
	data := make([]byte, mostText+1)
	count, err := file.ReadAt(data, in.Offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return filePart{}, err
	}
	part := filePart{File: engine.File{Path: in.Path, Size: info.Size()}}
	if count > mostText {
		for count = mostText; count > mostText-utf8.UTFMax && !utf8.RuneStart(data[count]); {
			count--
		}
		part.NextOffset = in.Offset + int64(count)
	}
	if data = data[:count]; text.Valid(data) {
		part.Encoding, part.Content = "text", string(data)
	} else {
		part.Encoding, part.Content = "base64", base64.StdEncoding.EncodeToString(data)
	}
	return part, nil
}

type writeFileInput struct {
	TaskID   string `json:"task_id"`
	Path     string `json:"path" doc:"Relative to the project; folders are made as needed"`
	Content  string `json:"content" doc:"The whole file"`
	Encoding string `json:"encoding,omitempty" enum:"text,base64" doc:"How content is written; text by default"`
}

func writeFileTool() offer {
	return tool[writeFileInput, engine.File]{
		name: "write_file", title: "Write a task's file", effect: changes, isIdempotent: true,
		description: "Add or replace one whole file in the project of a task that has stopped. The task's verdict then no longer holds, until verify gives a new one.",
		run: func(c *call, ctx context.Context, in writeFileInput) (_ engine.File, err error) {
			data := []byte(in.Content)
			if in.Encoding == "base64" {
				if data, err = base64.StdEncoding.DecodeString(in.Content); err != nil {
					return engine.File{}, task.Invalidf("content: %v", err)
				}
			}
			return engine.File{Path: in.Path, Size: int64(len(data))}, c.Engine.WriteFile(ctx, in.TaskID, in.Path, data)
		},
	}
}
