package filters

import (
	"regexp/syntax"
	"sync"
)

// anyURL matches every resolved http(s) URL, and little else.
var anyURL = sync.OnceValue(func() *syntax.Prog {
	return program(`https?://([!-.0-~]+@)?[!-.0-?\[-~]+/[!-~]*`)
})

// program returns nil for an expression past the limits of package regexp.
func program(expr string) *syntax.Prog {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil
	}
	return prog
}

// A place is how far a pattern's program and anyURL have come on the same text.
type place struct {
	pattern, url   uint32
	started, ended bool
}

// canMatchURL reports whether some text matches both shape and anyURL, by running the two programs in step.
// It errs towards true.
func canMatchURL(shape string) bool {
	pattern, url := program(shape), anyURL()
	if pattern == nil {
		return true
	}
	seen := map[place]bool{}
	todo := []place{{pattern: uint32(pattern.Start), url: uint32(url.Start)}}
	for len(todo) > 0 {
		at := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		p, u := &pattern.Inst[at.pattern], &url.Inst[at.url]
		if p.Op == syntax.InstMatch && u.Op == syntax.InstMatch {
			return true
		}
		todo = append(todo, at.next(p, u)...)
	}
	return false
}

// next returns the places one step on, where p and u are the two programs' instructions here.
func (at place) next(p, u *syntax.Inst) (places []place) {
	if p.Op == syntax.InstEmptyWidth {
		assertion := syntax.EmptyOp(p.Arg)
		if at.started && assertion&(syntax.EmptyBeginText|syntax.EmptyBeginLine) != 0 {
			return nil
		}
		at.ended = at.ended || assertion&(syntax.EmptyEndText|syntax.EmptyEndLine) != 0
	}
	for _, at.pattern = range freeMoves(p) {
		places = append(places, at)
	}
	if places != nil {
		return places
	}
	for _, at.url = range freeMoves(u) {
		places = append(places, at)
	}
	for c := '!'; c <= '~' && places == nil && !at.ended; c++ {
		if p.MatchRune(c) && u.MatchRune(c) {
			return []place{{pattern: p.Out, url: u.Out, started: true}}
		}
	}
	return places
}

// freeMoves returns where an instruction leads without reading a character.
func freeMoves(i *syntax.Inst) []uint32 {
	switch i.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return []uint32{i.Out, i.Arg}
	case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
		return []uint32{i.Out}
	}
	return nil
}
