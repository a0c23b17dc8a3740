package tab

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// A relay reaches a cross-site frame through its parent's session. chromedp can attach to such a
// frame only after it has started, which is too late for our scripts and for interception.
type relay struct {
	parent  *session
	id      target.SessionID
	frameID cdp.FrameID
	gone    chan struct{}

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]chan *cdproto.Message
}

// post sends a command, and returns the channel for its reply.
func (r *relay) post(ctx context.Context, method string, params any) (<-chan *cdproto.Message, error) {
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return nil, err
	}
	reply := make(chan *cdproto.Message, 1)
	r.mu.Lock()
	r.lastID++
	message := cdproto.Message{ID: r.lastID, Method: cdproto.MethodType(method), Params: encoded}
	r.waiting[message.ID] = reply
	r.mu.Unlock()
	if encoded, err = jsonv2.Marshal(message, chromedp.DefaultMarshalOptions); err != nil {
		return nil, err
	}
	return reply, r.parent.conn.Call(ctx, "Target.sendMessageToTarget", map[string]any{"sessionId": r.id, "message": string(encoded)}, nil)
}

func (r *relay) Call(ctx context.Context, method string, params, result any) error {
	reply, err := r.post(ctx, method, params)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-r.gone:
		return ErrStaleFrame
	case message := <-reply:
		if message.Error != nil {
			return message.Error
		}
		if result == nil {
			return nil
		}
		return jsonv2.Unmarshal(message.Result, result, chromedp.DefaultUnmarshalOptions)
	}
}

// receive hands a reply to its caller, or returns the event that the message holds.
func (r *relay) receive(text string) (event any) {
	message := new(cdproto.Message)
	if jsonv2.Unmarshal([]byte(text), message, chromedp.DefaultUnmarshalOptions) != nil {
		return nil
	}
	if message.ID == 0 {
		event, _ = cdproto.UnmarshalMessage(message, chromedp.DefaultUnmarshalOptions) // an unknown event is none of ours
		return event
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if reply := r.waiting[message.ID]; reply != nil {
		reply <- message
		delete(r.waiting, message.ID)
	}
	return nil
}

// attach takes over a frame or worker that is paused before its first script. The caller holds t.mu.
func (t *Tab) attach(parent *session, event *target.EventAttachedToTarget) {
	r := &relay{
		parent: parent, id: event.SessionID, frameID: cdp.FrameID(event.TargetInfo.TargetID),
		gone: make(chan struct{}), waiting: map[int64]chan *cdproto.Message{},
	}
	child := &session{conn: r}
	parent.children.Store(r.id, child)
	isFrame := event.TargetInfo.Type == "iframe"
	if isFrame {
		f := t.frameByID(r.frameID, t.ID)
		f.enter(child, "")
		f.leavingSince, f.unborn = time.Now(), true
	}
	hasPublic := t.navigation != nil && len(t.navigation.public) > 0
	storageScript := t.storageScript
	go func() {
		var commands []command
		if isFrame {
			commands = append([]command{
				{page.Enable.Method, page.EnableParams{}}, {network.Enable.Method, network.EnableParams{}}, {inspector.Enable.Method, cdp.Empty{}},
				{cdpfetch.Enable.Method, t.interception(false, hasPublic)},
			}, t.setupCommands()...)
		}
		if isFrame && hasPublic && !t.group.Confined {
			commands = append(commands, command{page.AddScriptToEvaluateOnNewDocument.Method, noWebRTC})
		}
		if isFrame && storageScript != "" {
			commands = append(commands, command{page.AddScriptToEvaluateOnNewDocument.Method, page.AddScriptToEvaluateOnNewDocumentParams{Source: storageScript}})
		}
		// A paused frame answers nothing until it runs, so no reply is awaited.
		for _, c := range append(commands, command{runtime.RunIfWaitingForDebugger.Method, cdp.Empty{}}) {
			if _, err := r.post(t.life, c.method, c.params); err != nil {
				return // the frame is gone already
			}
		}
	}()
}

// detach forgets a relayed session. The caller holds t.mu.
func (t *Tab) detach(parent *session, id target.SessionID) {
	stored, found := parent.children.LoadAndDelete(id)
	if !found {
		return
	}
	child := stored.(*session)
	r := child.conn.(*relay)
	close(r.gone)
	for _, f := range t.frames {
		// A frame that has come back to its parent's process has another session by now.
		if f.ID == r.frameID && f.session == child {
			t.removeFrame(f.ID)
			return
		}
	}
}
