package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/yoink-browser/yoink/internal/app/service/jobs"
)

// errAnswered is returned by a route that has written its own answer.
var errAnswered = errors.New("the request has been answered")

func isWebSocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// keyOfWebSocket returns the API key that a JavaScript client names as its protocol, since it can set no header.
func keyOfWebSocket(r *http.Request) string { return r.Header.Get("Sec-Websocket-Protocol") }

// orWatch has a job's status route also take a WebSocket.
func (a API) orWatch(status route) route {
	poll := status.handle
	status.handle = func(w http.ResponseWriter, r *http.Request) (any, error) {
		job, err := a.Jobs.Find(r.PathValue("id"))
		if err != nil || !isWebSocket(r) {
			return poll(w, r)
		}
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // the client only listens
		// admit has judged the origin.
		options := &websocket.AcceptOptions{Subprotocols: []string{keyOfWebSocket(r)}, InsecureSkipVerify: true}
		if socket, err := websocket.Accept(w, r, options); err == nil {
			watch(socket.CloseRead(r.Context()), socket, job)
		}
		return nil, errAnswered
	}
	return status
}

type message struct {
	Type  string `json:"type"`
	Data  any    `json:"data,omitempty"`
	Error string `json:"error,omitempty"`
}

// watch sends each document once. If it breaks off, clients poll.
func watch(ctx context.Context, socket *websocket.Conn, job *jobs.Job) {
	isFirst := true
	err := job.Follow(ctx, 0, func(status *jobs.Status) error {
		for _, m := range messagesOf(*status, isFirst) {
			ctx, cancel := context.WithTimeout(ctx, transferTimeout)
			err := wsjson.Write(ctx, socket, m)
			cancel()
			if err != nil {
				return err
			}
		}
		isFirst = false
		return nil
	})
	code := websocket.StatusNormalClosure
	if err != nil {
		code = websocket.StatusGoingAway
	}
	_ = socket.Close(code, "") // the client may have gone
}

func messagesOf(status jobs.Status, isFirst bool) (messages []message) {
	isLast := status.IsLast()
	status.Next = ""
	if isFirst {
		catchup := status
		// A client stops listening once it is told that the job is over.
		if !isLast {
			catchup.Status = jobs.Scraping
		}
		messages = append(messages, message{Type: "catchup", Data: catchup})
	} else {
		for _, doc := range status.Data {
			messages = append(messages, message{Type: "document", Data: doc})
		}
	}
	status.Data = status.Data[:0]
	switch {
	case !isLast:
		return messages
	case status.Status == jobs.Completed:
		return append(messages, message{Type: "done", Data: status})
	case status.Status == jobs.Failed:
		messages = append(messages, message{Type: "error", Error: status.Error})
	}
	return append(messages, message{Type: "catchup", Data: status})
}
