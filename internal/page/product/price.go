package product

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/number"
)

// An amount is a number that could be a price.
type amount struct {
	number.Amount
	*piece
	value float64
	// names has the words in the names of the elements closest around it.
	names []string
}

type price struct {
	value, regular float64
	currency       string
	// isShown is set if the page has it at start, and isMarked if a name or a label there calls it a price.
	isShown, isMarked bool
	start             int
}

// number returns 0 for text that has none. Next to no price has three decimals, so 1.299 is in thousands.
func (p *page) number(text string) float64 {
	parsed, err := number.Parse(text, 0)
	if errors.Is(err, number.ErrAmbiguous) {
		parsed, _ = number.Parse(strings.NewReplacer(".", "", ",", "").Replace(text), 0)
	}
	value, _ := parsed.Float64()
	return max(value, 0)
}

func (p *page) findAmounts() {
	var last number.Amount
	for found := range number.Amounts(p.text) {
		// A range counts by its lower end, which may have no sign of its own.
		if p.isRange(last, found) {
			found.Start, found.Digits = last.Start, last.Digits
		}
		last = found
		at := p.pieceAt(found.Start + strings.IndexAny(p.text[found.Start:], "0123456789"))
		// A style sheet may draw the currency.
		isAlone := found.Start <= at.start && found.End >= at.end
		if found.Sign == "" && !isAlone || len(found.Digits) > 16 {
			continue
		}
		a := amount{Amount: found, piece: at, names: p.namesAround(at.parent)}
		if found.Sign == "" && !priceWords.HasAny(namesOf(at.parent)) {
			continue
		}
		if a.value = p.number(found.Digits); a.value > 0 {
			p.amounts = append(p.amounts, a)
		}
	}
	p.findThousandths()
	p.findCards()
}

var (
	inThousandths = regexp.MustCompile(`^\d{1,3}\.\d{3}$`)
	inHundredths  = regexp.MustCompile(`\.\d\d$`)
	// These currencies are divided by a thousand.
	finelyDivided = element.NewVocabulary("BHD JOD KWD OMR TND")
)

// findThousandths takes the point of 1.459 for a decimal one if the currency has three places, or the page so writes its other amounts.
func (p *page) findThousandths() {
	hasDecimalPoint := map[string]bool{}
	for _, a := range p.amounts {
		hasDecimalPoint[a.Sign] = hasDecimalPoint[a.Sign] || inHundredths.MatchString(a.Digits)
	}
	for i, a := range p.amounts {
		if inThousandths.MatchString(a.Digits) && (finelyDivided[a.Currency()] || a.Sign != "" && hasDecimalPoint[a.Sign]) {
			p.amounts[i].value, _ = strconv.ParseFloat(a.Digits, 64) // the pattern has matched
		}
	}
}

// isRange knows 10 – 20 €.
func (p *page) isRange(low, high number.Amount) bool {
	if low.Sign != "" || high.Sign == "" || !strings.HasSuffix(p.text[:high.End], high.Sign) {
		return false
	}
	between := strings.Trim(p.text[low.End:high.Start], " ")
	if between != "-" && between != "–" {
		return false
	}
	from, to := p.number(low.Digits), p.number(high.Digits)
	return from > to/5 && from < to
}

// namesAround stops at an element that holds more than a price and its label.
func (p *page) namesAround(n *html.Node) []string {
	names := namesOf(n)
	for range 3 {
		if n = n.Parent; n == nil || p.heading.within[n] {
			break
		}
		text, isShort := element.ShortText(n, 400)
		if !isShort || len(squeeze(text)) > 40 {
			break
		}
		own, count := namesOf(n), 0
		for found := range number.Amounts(text) {
			if found.Sign != "" {
				count++
			}
		}
		// The name of what holds two prices can't say which is the old one.
		if count > 1 {
			own = slices.DeleteFunc(own, func(word string) bool { return !priceWords[word] })
		}
		names = append(names, own...)
	}
	return names
}

// context returns the words before and after an amount, as far as its neighbours, in lower case.
func (p *page) context(index int) (before, after string) {
	a := p.amounts[index]
	from, to := max(0, a.Start-48), min(len(p.text), a.End+32)
	if index > 0 {
		from = min(a.Start, max(from, p.amounts[index-1].End))
	}
	before = strings.TrimSpace(p.text[from:a.Start])
	// The line above is a label only if it looks like one.
	above := strings.HasSuffix(p.text[from:a.Start], "\n")
	before = before[strings.LastIndexByte(before, '\n')+1:]
	endsLastAmount := above && from > a.Start-48 && !strings.Contains(p.text[from:a.Start-1], "\n")
	if above && !strings.HasSuffix(before, ":") && (len(before) > 20 || endsLastAmount) {
		before = ""
	}
	if a.Start-len(before)-2 < p.heading.start+len(p.heading.text) && a.Start > p.heading.start {
		before = ""
	}
	after, _, _ = strings.Cut(p.text[a.End:to], "\n")
	if index+1 < len(p.amounts) && p.amounts[index+1].Start <= a.End+len(after) {
		after = ""
	}
	return strings.ToLower(before), strings.ToLower(after)
}

// A candidate is an amount with the evidence that it is today's price.
type candidate struct {
	amount
	score                       float64
	isOld, isMarked, isDeclared bool
}

func (p *page) weigh(index int) candidate {
	c := candidate{amount: p.amounts[index]}
	before, after := p.context(index)
	c.isOld = c.struck || oldLabel.MatchString(before) || p.givesWay(index)
	c.isMarked = priceWords.HasAny(c.names) || priceLabel.MatchString(before)
	c.score = 6 - 1.2*math.Log2(1+float64(p.distance(c.piece))/100)
	add := func(weight float64, holds bool) {
		if holds {
			c.score += weight
		}
	}
	add(3, c.isMarked)
	add(1, currentWords.HasAny(c.names) || priceLabel.MatchString(before))
	add(1.5, p.button != nil && c.shown <= p.button.shown && p.button.shown-c.shown < 150)
	add(-5, otherWords.HasAny(c.names))
	add(-6, otherBefore.MatchString(before) || otherAfter.MatchString(after))
	add(-3, c.end-c.start > c.End-c.Start+25)
	add(-1.5, c.Sign == "")
	add(-4, c.hidden)
	add(-3, c.inLink)
	add(-1.5, c.inControl && !c.inLink)
	add(-7, p.isForeign(c.piece))
	return c
}

// givesWay knows the first amount of "de 20 por 15".
func (p *page) givesWay(index int) bool {
	if index+1 == len(p.amounts) {
		return false
	}
	a, next := p.amounts[index], p.amounts[index+1]
	return next.value < a.value && a.End < next.Start && next.Start-a.End < 20 && nowLabel.MatchString(p.text[a.End:next.Start])
}

// The least score of a price with no markup for it, and of one that overrules the markup.
const believable, compelling = 3, 7

const declaredWeight = 6

func (p *page) choosePrice(own declared) price {
	var candidates []candidate
	var best *candidate
	for i := range p.amounts {
		c := p.weigh(i)
		if c.isDeclared = slices.Contains(own.prices, c.value); c.isDeclared {
			c.score += declaredWeight
		}
		candidates = append(candidates, c)
	}
	markOldByName(candidates)
	for i, c := range candidates {
		if !c.isOld && c.score >= believable && (best == nil || c.score > best.score) {
			best = &candidates[i]
		}
	}
	found := price{value: own.price, currency: own.currency}
	if best != nil && (own.price == 0 || best.isDeclared || best.score >= compelling) {
		// A sale price stands beside the regular one, which stale markup still has.
		best = salePrice(candidates, best)
		found = price{value: best.value, isShown: true, isMarked: best.isMarked, start: best.Start}
		if found.currency = cmp.Or(best.Currency(), own.currency); best.isDeclared {
			found.currency = cmp.Or(own.currency, found.currency)
		}
		found.regular = regularPrice(candidates, best)
	}
	if own.regular > found.value {
		found.regular = cmp.Or(found.regular, own.regular)
	}
	if found.value == 0 {
		return price{}
	}
	return found
}

// markOldByName believes a name only beside a lower price, since templates also use the old price's element for the only one.
func markOldByName(candidates []candidate) {
	for i := range candidates {
		c := &candidates[i]
		if c.isOld || !oldWords.HasAny(c.names) {
			continue
		}
		c.isOld = slices.ContainsFunc(candidates[max(0, i-3):min(len(candidates), i+4)], func(other candidate) bool {
			return other.value < c.value && other.isBeside(c) && other.score > min(c.score-3, believable+2)
		})
	}
}

func (c *candidate) isBeside(other *candidate) bool {
	return max(c.shown-other.shown, other.shown-c.shown) < 60 && c.hidden == other.hidden && c.aside == other.aside
}

// salePrice returns a lower price beside c whose name says that it is the one to pay, or else c.
func salePrice(candidates []candidate, c *candidate) *candidate {
	for i := range candidates {
		other := &candidates[i]
		if other.value < c.value && other.value > c.value/4 && !other.isOld && other.isBeside(c) && other.score >= compelling &&
			currentWords.HasAny(other.names) && !currentWords.HasAny(c.names) {
			return other
		}
	}
	return c
}

func regularPrice(candidates []candidate, c *candidate) float64 {
	for i := range candidates {
		other := &candidates[i]
		isRegular := other.isOld || slices.Contains(other.names, "regular")
		if isRegular && other.value > c.value && other.isBeside(c) && other.score > 0 {
			return other.value
		}
	}
	return 0
}
