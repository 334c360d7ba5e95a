package api

import (
	"context"
	"io"
	"mime"
	"net/http"
	"os"
	"path"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"forge/internal/engine"
)

// A parameter at the end of a route takes the rest of the path, slashes too.
const filePath = taskPath + "/files/{path}"

type fileInput struct {
	ID   string `path:"id"`
	Path string `path:"path" doc:"Relative to the project; may hold slashes"`
}

type putFileInput struct {
	ID      string `path:"id"`
	Path    string `path:"path" doc:"Relative to the project; may hold slashes"`
	RawBody []byte
}

func (s *server) addFiles() {
	route(s, operation("list-files", http.MethodGet, taskPath+"/files", "List a project's files"),
		func(ctx context.Context, in *taskInput) (*reply[[]engine.File], error) {
			return replyWith(s.Engine.Files(ctx, in.ID))
		})
	route(s, givesBytes(operation("get-file", http.MethodGet, filePath, "Read a file"), echo.MIMEOctetStream), s.getFile(s.Engine.OpenFile))
	route(s, operation("highlight-file", http.MethodGet, taskPath+"/highlighted/{path}", "Read a file as tokens to colour"), s.highlight)
	route(s, operation("list-artifacts", http.MethodGet, taskPath+"/artifacts", "List a task's report, archive, run and screenshots"),
		func(ctx context.Context, in *taskInput) (*reply[[]engine.File], error) {
			return replyWith(s.Engine.ArtifactFiles(ctx, in.ID))
		})
	route(s, givesBytes(operation("get-artifact", http.MethodGet, taskPath+"/artifacts/{path}", "Read an artifact"), echo.MIMEOctetStream), s.getFile(s.Engine.OpenArtifact))
	route(s, operation("put-file", http.MethodPut, filePath, "Add or replace a file"),
		func(ctx context.Context, in *putFileInput) (*reply[engine.File], error) {
			return replyWith(engine.File{Path: in.Path, Size: int64(len(in.RawBody))}, s.Engine.WriteFile(ctx, in.ID, in.Path, in.RawBody))
		})
	s.api.OpenAPI().Paths[filePath].Put.RequestBody.Required = false // a file may be empty
	route(s, operation("delete-file", http.MethodDelete, filePath, "Delete a file"),
		func(ctx context.Context, in *fileInput) (*struct{}, error) {
			return nil, s.Engine.RemoveFile(ctx, in.ID, in.Path)
		})
	route(s, givesBytes(operation("get-archive", http.MethodGet, taskPath+"/archive", "The project as it is now, zipped"), "application/zip"),
		func(ctx context.Context, in *taskInput) (*huma.StreamResponse, error) {
			write, err := s.Engine.Archive(ctx, in.ID)
			return s.download(in.ID+".zip", "application/zip", write), err
		})
}

func (s *server) getFile(open func(ctx context.Context, id, path string) (*os.File, error)) func(context.Context, *fileInput) (*huma.StreamResponse, error) {
	return func(ctx context.Context, in *fileInput) (*huma.StreamResponse, error) {
		file, err := open(ctx, in.ID, in.Path)
		return s.download(path.Base(in.Path), echo.MIMEOctetStream, func(w io.Writer) error {
			defer file.Close()
			_, err := io.Copy(w, file)
			return err
		}), err
	}
}

// download sends untrusted bytes in a way that no browser shows as a page.
func (s *server) download(name, contentType string, write func(io.Writer) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(c huma.Context) {
		c.SetHeader(echo.HeaderContentType, contentType)
		c.SetHeader(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		c.SetHeader(echo.HeaderContentSecurityPolicy, "sandbox; default-src 'none'; frame-ancestors 'none'")
		if err := write(c.BodyWriter()); err != nil {
			s.Log.Warn("a download broke off", "request_id", requestID(c.Context()), "error", err)
			panic(http.ErrAbortHandler) // a broken connection is the only way left to say that the 200 is not whole
		}
	}}
}

func givesBytes(op huma.Operation, contentType string) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: {}}}}
	return op
}
