package tab

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// NameOwner tells the agent of a frame's parent which element holds the frame. No script can find that out across origins.
func (t *Tab) NameOwner(ctx context.Context, f *Frame) error {
	t.mu.Lock()
	parent := t.frameByID(f.parent, "")
	readable := parent != nil && parent.session != nil && !parent.unreadable
	t.mu.Unlock()
	if !readable {
		return nil
	}
	// This brings the agent, if the parent has none.
	if err := t.Run(ctx, parent, nil, Call{Expression: "agent && 0"}); err != nil {
		return err
	}
	s, world, err := t.world(ctx, parent, false)
	if err != nil {
		return staleOr(ctx, err)
	}
	owner, err := call(ctx, s, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.ID})
	if err != nil {
		return staleOr(ctx, err)
	}
	element, err := call(ctx, s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: owner.BackendNodeID, ExecutionContextID: world})
	if err != nil {
		return staleOr(ctx, err)
	}
	declaration := fmt.Sprintf("function () { agent.holdsFrame(this, %q) }", f.ID)
	return staleOr(ctx, send(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: element.Object.ObjectID, FunctionDeclaration: declaration}))
}
