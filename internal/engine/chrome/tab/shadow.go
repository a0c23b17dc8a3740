package tab

import (
	"bytes"
	"context"
	"errors"
	"regexp"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

const closedRootSyntax = `shadowrootmode\s*=\s*["']?closed`

var closedRootPattern = regexp.MustCompile("(?i)" + closedRootSyntax)

// AdoptClosedRoots hands the agent the closed shadow roots that the HTML parser made. No script can
// reach those, and listing the whole DOM is slow, so ask DeclaresClosedRoots first.
func (t *Tab) AdoptClosedRoots(ctx context.Context) error {
	s, world, err := t.world(ctx, t.MainFrame(), false)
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
		if err := staleOr(ctx, err); err != nil && !errors.Is(err, ErrStaleFrame) {
			return err
		}
	}
	return send(ctx, s, dom.Disable, cdp.Empty{})
}

// DeclaresClosedRoots reports whether the document's source has a closed shadow root.
func (t *Tab) DeclaresClosedRoots(ctx context.Context) bool {
	t.mu.Lock()
	nav := t.navigation
	body, id := nav.response.Body, nav.documentRequest
	t.mu.Unlock()
	if body != nil {
		return nav.sourceHasRoots() && closedRootPattern.Match(body)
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

// mayDeclareRoots reports whether a document has the attribute that declares a shadow root, or is in an encoding that would hide it.
func mayDeclareRoots(document *fetch.Exchange) bool {
	return document == nil || bytes.IndexByte(document.Body, 0) >= 0 || bytes.Contains(bytes.ToLower(document.Body), []byte("shadowrootmode"))
}

// DeclaresNoShadows reports whether every shadow root in the main document must have been made by a script, which our hooks see.
// A frame's classes have hooks of their own, which tell another agent.
func (nav *Navigation) DeclaresNoShadows() bool {
	nav.tab.mu.Lock()
	isFirst := nav.documents == 1 && nav.hops == 1 && nav.response.Body != nil && !nav.hadFrames
	nav.tab.mu.Unlock()
	return isFirst && !nav.sourceHasRoots()
}
