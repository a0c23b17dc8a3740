package browser

import (
	"context"
	"errors"
	"regexp"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
)

const closedRootSyntax = `shadowrootmode\s*=\s*["']?closed`

var closedRootPattern = regexp.MustCompile("(?i)" + closedRootSyntax)

// adoptClosedRoots hands the agent the closed shadow roots that the HTML parser made. No script can
// reach those, and listing the whole DOM is slow, so it is done only if the source has one.
func (p *Page) adoptClosedRoots(ctx context.Context) error {
	if p.trip.inApp || !p.declaresClosedRoots(ctx) {
		return nil
	}
	p.answers = nil
	t := p.tab
	s, world, err := t.world(ctx, t.mainFrame(), false)
	if err != nil {
		return err
	}
	document, err := call(ctx, s, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return err
	}
	for _, id := range closedRootsIn(document.Root) {
		root, err := call(ctx, s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: world})
		if err == nil {
			err = send(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: root.Object.ObjectID, FunctionDeclaration: "function () { agent.adoptRoot(this) }"})
		}
		if err := staleOr(ctx, err); err != nil && !errors.Is(err, errStaleFrame) {
			return err
		}
	}
	return send(ctx, s, dom.Disable, cdp.Empty{})
}

func (p *Page) declaresClosedRoots(ctx context.Context) bool {
	t := p.tab
	t.mu.Lock()
	body, id := p.trip.response.Body, p.trip.documentRequest
	t.mu.Unlock()
	if body != nil {
		return closedRootPattern.Match(body)
	}
	// This fails for a body too large to have been kept, which is taken to have none.
	found, _ := call(ctx, t.root, network.SearchInResponseBody, network.SearchInResponseBodyParams{RequestID: id, Query: closedRootSyntax, IsRegex: new(true)})
	return len(found.Result) > 0
}

func closedRootsIn(node *cdp.Node) []cdp.BackendNodeID {
	var ids []cdp.BackendNodeID
	if node.ShadowRootType == "closed" {
		ids = append(ids, node.BackendNodeID)
	}
	for _, child := range append(node.ShadowRoots, node.Children...) {
		ids = append(ids, closedRootsIn(child)...)
	}
	return ids
}
