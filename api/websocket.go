package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/labstack/echo/v4"

	"forge/internal/engine"
	"forge/internal/task"
)

const socketPath = "/ws/tasks"

// socket sends one task's events from its first, or every task's from now on, until either side leaves.
func (s *server) socket(c echo.Context) (err error) {
	ctx, cancel := context.WithCancel(c.Request().Context())
	defer cancel()
	following := engine.Following{TaskID: c.Param("id")}
	switch after := c.QueryParam("after"); {
	case !c.IsWebSocket():
		return task.Errorf(task.BadRequest, "this route takes only a WebSocket")
	case after != "":
		if following.After, err = strconv.ParseInt(after, 10, 64); err != nil {
			return task.Errorf(task.InvalidRequest, "after must be the id of an event")
		}
	case following.TaskID == "":
		following.After, err = s.Engine.LastEvent(ctx)
	}
	if err == nil {
		_, err = s.Engine.Logs(ctx, following.TaskID, following.After, 1)
	}
	if err != nil {
		return err
	}
	// A page of another site can open a socket with no preflight. With a key that gives it nothing, and with none, admit has
	// judged its origin; only an open Forge has yet to.
	options := &websocket.AcceptOptions{InsecureSkipVerify: !s.Open || s.allowsOrigin(c.Request().Header.Get(echo.HeaderOrigin))}
	conn, err := websocket.Accept(c.Response(), c.Request(), options)
	if err != nil {
		return nil // Accept has answered
	}
	c.Response().Status = http.StatusSwitchingProtocols
	var reading sync.WaitGroup
	defer reading.Wait()
	defer conn.CloseNow() //nolint:errcheck // there is no one left to tell
	if sendJSON(ctx, conn, map[string]any{"event": "connected", "task_id": following.TaskID}) != nil {
		return nil // the caller has left
	}
	reading.Go(func() {
		defer cancel()
		answerPings(ctx, conn)
	})
	_ = conn.Close(websocket.StatusGoingAway, string(task.CodeOf(s.relay(ctx, conn, following))))
	return nil
}

func (s *server) relay(ctx context.Context, conn *websocket.Conn, following engine.Following) error {
	sent := time.Now()
	return s.Engine.Follow(ctx, following, func(events []engine.Event) (err error) {
		for i := 0; err == nil && i < len(events); i++ {
			sent, err = time.Now(), sendJSON(ctx, conn, events[i])
		}
		if err == nil && time.Since(sent) > keepAlive {
			sent = time.Now()
			go func() { // a caller that is not reading just now answers late
				ctx, cancel := context.WithTimeout(ctx, keepAlive)
				defer cancel()
				_ = conn.Ping(ctx)
			}()
		}
		return err
	})
}

func sendJSON(ctx context.Context, conn *websocket.Conn, message any) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return wsjson.Write(ctx, conn, message)
}

func answerPings(ctx context.Context, conn *websocket.Conn) {
	for {
		_, message, err := conn.Read(ctx)
		if err == nil && strings.TrimSpace(string(message)) == "ping" {
			err = conn.Write(ctx, websocket.MessageText, []byte("pong"))
		}
		if err != nil {
			return
		}
	}
}
