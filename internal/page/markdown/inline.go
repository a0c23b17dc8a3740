package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	// textToken is escaped when it is written, and rawToken is not.
	textToken tokenKind = iota
	codeToken
	rawToken
	spaceToken
	breakToken
	openToken
	closeToken
)

// A token is a piece of a paragraph. That of an openToken or a closeToken is a mark.
type token struct {
	kind tokenKind
	text string
	mark mark
	// asTag is set for a mark that Markdown's own signs would not show where it stands.
	asTag bool
}

// A mark is emphasis or a link, by its HTML tag.
type mark struct{ tag, href string }

var signs = map[string]string{"strong": "**", "em": "*", "del": "~~"}

// A paragraph collects tokens. It collapses white space, keeps that outside of marks, and leaves out marks that hold nothing.
type paragraph struct {
	tokens []token
	// wanted are the marks that the next piece is in, and open those that the last one was in.
	wanted, open []mark
	// gap is the space or line break that comes before the next piece.
	gap *token
	// apart asks for a space if the next piece would run into the last.
	apart bool
}

func (p *paragraph) space(inCode bool) {
	switch {
	case p.gap == nil && inCode:
		p.gap = &token{kind: codeToken, text: " "}
	case p.gap == nil || p.gap.kind == codeToken && !inCode:
		p.gap = &token{kind: spaceToken}
	}
}

func (p *paragraph) lineBreak() { p.gap = &token{kind: breakToken} }

// words adds text, with its white space collapsed.
func (p *paragraph) words(kind tokenKind, text string) {
	trimmed := strings.TrimLeft(text, " \t\n")
	if trimmed != text {
		p.space(kind == codeToken)
	}
	if trimmed == "" {
		return
	}
	p.add(kind, strings.Join(strings.FieldsFunc(trimmed, isCollapsible), " "))
	if isCollapsible(rune(text[len(text)-1])) {
		p.space(kind == codeToken)
	}
}

func isCollapsible(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }

func (p *paragraph) add(kind tokenKind, text string) {
	if p.apart && runsInto(p.lastRune(), firstRune(text)) {
		p.space(false)
	}
	shared := 0
	for shared < min(len(p.open), len(p.wanted)) && p.open[shared] == p.wanted[shared] {
		shared++
	}
	sameMarks := shared == len(p.open) && shared == len(p.wanted)
	p.closeDownTo(shared)
	if last := len(p.tokens) - 1; p.gap != nil && last >= 0 {
		if p.gap.kind == codeToken && (!sameMarks || kind != codeToken || p.tokens[last].kind != codeToken) {
			p.gap.kind = spaceToken
		}
		p.tokens = append(p.tokens, *p.gap)
	}
	for _, m := range p.wanted[shared:] {
		p.tokens, p.open = append(p.tokens, token{kind: openToken, mark: m}), append(p.open, m)
	}
	p.tokens, p.gap, p.apart = append(p.tokens, token{kind: kind, text: text}), nil, false
}

func (p *paragraph) closeDownTo(depth int) {
	for ; len(p.open) > depth; p.open = p.open[:len(p.open)-1] {
		p.tokens = append(p.tokens, token{kind: closeToken, mark: p.open[len(p.open)-1]})
	}
}

// lastRune is 0 at the start of a line and after a space.
func (p *paragraph) lastRune() rune {
	if len(p.tokens) == 0 || p.gap != nil {
		return 0
	}
	return lastRune(p.tokens[len(p.tokens)-1].text)
}

func runsInto(last, first rune) bool {
	return last != 0 && !unicode.In(last, unicode.Ps, unicode.Pi) && !unicode.In(first, unicode.Pe, unicode.Pf) &&
		!strings.ContainsRune(".,;:!?、。", first)
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// take returns the tokens, with neighbouring text joined so that no markup hides between two pieces. The marks stay wanted.
func (p *paragraph) take() (tokens []token) {
	p.closeDownTo(0)
	for i := 0; i < len(p.tokens); {
		first, end := p.tokens[i], i+1
		if first.kind == textToken || first.kind == codeToken {
			var joined strings.Builder
			for end = i; end < len(p.tokens); end++ {
				if next := p.tokens[end]; next.kind == first.kind {
					joined.WriteString(next.text)
				} else if next.kind == spaceToken && first.kind == textToken {
					joined.WriteByte(' ')
				} else {
					break
				}
			}
			first.text = joined.String()
		}
		tokens, i = append(tokens, first), end
	}
	p.tokens, p.gap, p.apart = p.tokens[:0], nil, false
	return tokens
}

// inlineMarkdown writes tokens, with lineBreak for each break.
func inlineMarkdown(tokens []token, lineBreak string) string {
	chooseTags(tokens)
	var out strings.Builder
	for i, t := range tokens {
		switch t.kind {
		case textToken:
			text := Escape(t.text)
			if i == 0 || tokens[i-1].kind == breakToken {
				text = escapeLineStart(text)
			}
			if i+1 < len(tokens) && tokens[i+1].mark.tag == "a" && strings.HasSuffix(text, "!") {
				text = strings.TrimSuffix(text, "!") + `\!`
			}
			out.WriteString(text)
		case codeToken:
			out.WriteString(codeSpan(t.text))
		case rawToken:
			out.WriteString(t.text)
		case spaceToken:
			out.WriteByte(' ')
		case breakToken:
			out.WriteString(lineBreak)
		default:
			out.WriteString(markText(t))
		}
	}
	return out.String()
}

func markText(t token) string {
	switch {
	case t.mark.tag == "a" && t.kind == openToken:
		return "["
	case t.mark.tag == "a":
		return "](" + t.mark.href + ")"
	case !t.asTag:
		return signs[t.mark.tag]
	case t.kind == openToken:
		return "<" + t.mark.tag + ">"
	}
	return "</" + t.mark.tag + ">"
}

// chooseTags finds the emphasis that CommonMark's rules would not let open or close, as between a letter and CJK punctuation.
func chooseTags(tokens []token) {
	var open []int
	for i, t := range tokens {
		switch t.kind {
		case openToken:
			open = append(open, i)
		case closeToken:
			start := open[len(open)-1]
			open = open[:len(open)-1]
			before, after := edge(tokens, start-1, lastRune), edge(tokens, i+1, firstRune)
			// A sign that could also close would be taken for the end of the mark around it.
			ambiguous := start > 0 && tokens[start-1].kind == closeToken && tokens[start-1].mark.tag != "a" ||
				len(open) > 0 && tokens[start-1].kind != openToken && !unicode.IsSpace(before)
			tokens[start].asTag = ambiguous || !flanks(edge(tokens, start+1, firstRune), before) ||
				!flanks(edge(tokens, i-1, lastRune), after)
			tokens[i].asTag = tokens[start].asTag
		}
	}
}

// edge returns the rune that stands at one end of a token when it is written.
func edge(tokens []token, i int, end func(string) rune) rune {
	switch {
	case i < 0 || i == len(tokens) || tokens[i].kind == spaceToken || tokens[i].kind == breakToken:
		return ' '
	case tokens[i].kind == textToken:
		return end(tokens[i].text)
	}
	return '`'
}

func flanks(inner, outer rune) bool {
	isPunctuation := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	// Older readers count only ASCII's symbols as punctuation.
	outerIsClear := unicode.IsSpace(outer) || unicode.IsPunct(outer) || outer < utf8.RuneSelf && unicode.IsSymbol(outer)
	return !unicode.IsSpace(inner) && (!isPunctuation(inner) || outerIsClear)
}

func codeSpan(code string) string {
	fence := strings.Repeat("`", longestRun(code, '`')+1)
	if strings.HasPrefix(code, "`") || strings.HasSuffix(code, "`") {
		code = " " + code + " "
	}
	return fence + code + fence
}

func longestRun(text string, of byte) (longest int) {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != of {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
