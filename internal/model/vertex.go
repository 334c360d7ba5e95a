package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"forge/internal/text"
)

const (
	vertexScope  = "https://www.googleapis.com/auth/cloud-platform"
	tokenTimeout = 30 * time.Second
)

// vertex gets the tokens that Vertex AI takes in place of a key.
type vertex struct {
	// ctx carries the client that fetches tokens. It outlives any request, as the credentials do.
	ctx         context.Context
	mu          sync.Mutex
	credentials *google.Credentials
}

func openVertex(c Config, w *wire) (provider, error) {
	location := strings.ToLower(cmp.Or(c.VertexLocation, "global"))
	host := location + "-aiplatform.googleapis.com"
	switch {
	case c.VertexProject == "":
		return nil, badSetting("GOOGLE_CLOUD_PROJECT", "it is needed when GOOGLE_GENAI_USE_VERTEXAI is true")
	case !isIdentifier(location, 40):
		return nil, badSetting("GOOGLE_CLOUD_LOCATION", "%q is not a location such as global or us-central1", location)
	case location == "global":
		host = "aiplatform.googleapis.com"
	case location == "us" || location == "eu":
		host = "aiplatform." + location + ".rep.googleapis.com"
	}
	base, err := baseURL("GEMINI_BASE_URL", cmp.Or(c.GeminiURL, "https://"+host), "/v1")
	if err != nil {
		return nil, err
	}
	client := *w.client
	client.Timeout = min(tokenTimeout, w.timeout)
	v := &vertex{ctx: context.WithValue(context.Background(), oauth2.HTTPClient, &client)}
	if c.VertexCredentials != "" {
		if err := v.load(c.VertexCredentials); err != nil {
			return nil, badSetting("GOOGLE_APPLICATION_CREDENTIALS", "%v", err)
		}
	}
	models := fmt.Sprintf("%s/v1/projects/%s/locations/%s/publishers/google/models/", base, url.PathEscape(c.VertexProject), location)
	return &gemini{wire: w, models: models, vertex: v}, nil
}

// load reads the operator's own file, so it takes any type of credentials.
func (v *vertex) load(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data = text.Decode(data)
	kind := gjson.GetBytes(data, "type").Str
	if kind == "" {
		return fmt.Errorf("%s is not a JSON file of Google credentials", path)
	}
	v.credentials, err = google.CredentialsFromJSONWithType(v.ctx, data, google.CredentialsType(kind), vertexScope)
	return err
}

// header returns when ctx ends, though the library cannot be interrupted: the client's timeout ends what is left of it.
func (v *vertex) header(ctx context.Context) (map[string]string, error) {
	var header map[string]string
	done := make(chan error, 1)
	go func() {
		var err error
		header, err = v.authorize()
		done <- err
	}()
	select {
	case err := <-done:
		return header, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (v *vertex) authorize() (map[string]string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.credentials == nil { // not in Open, since the search may use the network
		found, err := google.FindDefaultCredentials(v.ctx, vertexScope)
		if err != nil {
			return nil, fatalf("it has no credentials; set GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`: %v", err)
		}
		v.credentials = found
	}
	token, err := v.credentials.TokenSource.Token()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.Response.StatusCode < http.StatusInternalServerError {
		return nil, fatalf("Google refused its credentials: %s; check GOOGLE_APPLICATION_CREDENTIALS", errorText(string(refused.Body)))
	}
	if err != nil {
		return nil, transientf("it got no token from Google: %v", err)
	}
	header := map[string]string{"Authorization": "Bearer " + token.AccessToken}
	if project := gjson.GetBytes(v.credentials.JSON, "quota_project_id").Str; project != "" {
		header["X-Goog-User-Project"] = project
	}
	return header, nil
}
