package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"forge/internal/engine"
)

const (
	// keepAlive is how long a stream stays silent, which is less than proxies wait.
	keepAlive = 15 * time.Second
	// sendTimeout ends a stream whose reader has stopped reading.
	sendTimeout = 30 * time.Second
)

type logsInput struct {
	ID    string `path:"id"`
	After int64  `query:"after" minimum:"0" doc:"Only events with a higher id"`
	Limit int    `query:"limit" default:"1000" minimum:"1" maximum:"10000"`
}

type eventsInput struct {
	ID     string `path:"id"`
	After  int64  `query:"after" minimum:"0" doc:"Only events with a higher id"`
	LastID int64  `header:"Last-Event-ID" minimum:"0" doc:"The same, as a browser sends it when it reconnects"`
}

type allEventsInput struct {
	After  int64 `query:"after" default:"-1" minimum:"-1" doc:"Only events with a higher id; by default, those from now on"`
	LastID int64 `header:"Last-Event-ID" default:"-1" minimum:"-1" doc:"The same, as a browser sends it when it reconnects"`
}

func (s *server) addEvents() {
	route(s, operation("get-logs", http.MethodGet, taskPath+"/logs", "A task's events so far, oldest first"),
		func(ctx context.Context, in *logsInput) (*reply[[]engine.Event], error) {
			return replyWith(s.Engine.Logs(ctx, in.ID, in.After, in.Limit))
		})
	route(s, givesBytes(operation("stream-events", http.MethodGet, taskPath+"/events", "A task's events, from its first until it stops"), "text/event-stream"), s.streamEvents)
	route(s, givesBytes(operation("stream-all-events", http.MethodGet, prefix+"/events", "Every task's events, without end"), "text/event-stream"), s.streamAllEvents)
}

func (s *server) streamAllEvents(ctx context.Context, in *allEventsInput) (_ *huma.StreamResponse, err error) {
	following := engine.Following{After: max(in.After, in.LastID)}
	if following.After < 0 {
		following.After, err = s.Engine.LastEvent(ctx)
	}
	return s.stream(ctx, following), err
}

func (s *server) streamEvents(ctx context.Context, in *eventsInput) (*huma.StreamResponse, error) {
	following := engine.Following{TaskID: in.ID, After: max(in.After, in.LastID), UntilStop: true}
	isOver, err := s.Engine.IsOver(ctx, following)
	if isOver && following.After > 0 { // 204 tells a browser not to reconnect
		return &huma.StreamResponse{Body: func(c huma.Context) { c.SetStatus(http.StatusNoContent) }}, err
	}
	return s.stream(ctx, following), err
}

func (s *server) stream(ctx context.Context, following engine.Following) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(c huma.Context) {
		c.SetHeader(echo.HeaderContentType, "text/event-stream")
		c.SetHeader(echo.HeaderCacheControl, "no-cache")
		c.SetHeader("X-Accel-Buffering", "no")
		w := c.BodyWriter()
		control := http.NewResponseController(w.(http.ResponseWriter))
		var sent time.Time
		// After any error the caller reconnects, and goes on from its last id.
		_ = s.Engine.Follow(ctx, following, func(events []engine.Event) error {
			if len(events) == 0 && time.Since(sent) < keepAlive {
				return nil
			}
			sent = time.Now()
			_ = control.SetWriteDeadline(sent.Add(sendTimeout))
			if err := writeEvents(w, events); err != nil {
				return err
			}
			return control.Flush()
		})
		_ = control.SetWriteDeadline(time.Time{}) // the connection may serve another request
	}}
}

func writeEvents(w io.Writer, events []engine.Event) (err error) {
	if len(events) == 0 {
		_, err = io.WriteString(w, ":\n\n")
	}
	for i := 0; err == nil && i < len(events); i++ {
		var data []byte
		if data, err = json.Marshal(events[i]); err == nil {
			_, err = fmt.Fprintf(w, "id: %d\nevent: %s\ndata: %s\n\n", events[i].ID, events[i].Kind, data)
		}
	}
	return err
}
