package shortcut

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/web/content"
)

func TestPlainHTTPNeedsTwoTrialsThatAgree(t *testing.T) {
	template := TemplateOf("https://shop.example/p/1", "", [32]byte{})
	for name, test := range map[string]struct {
		started int
		ended   []Finding
		want    Choice
	}{
		"no evidence":          {0, nil, Try},
		"one under way":        {1, nil, Try},
		"two under way":        {2, nil, Wait},
		"one of two agreed":    {2, []Finding{Agreed}, Wait},
		"one was inconclusive": {2, []Finding{Agreed, Inconclusive}, Try},
		"both agreed":          {2, []Finding{Agreed, Agreed}, UseHTTP},
		"one disagreed":        {2, []Finding{Agreed, Differed}, Try},
		"both disagreed":       {2, []Finding{Differed, Differed}, Render},
	} {
		s := NewSite()
		for range test.started {
			s.Choose(template, "app", "shell")
		}
		for _, finding := range test.ended {
			s.EndTrial(template, "shell", Trial{Finding: finding})
		}
		if inTrial, got := s.InTrial(template), s.Choose(template, "app", "another"); got != test.want || inTrial != (got == Wait) {
			t.Errorf("%s: choice = %v, want %v; in trial: %v", name, got, test.want, inTrial)
		}
	}
}

func TestURLShapes(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"/p/1", "/p/kettle"}: true, {"/p/1", "/c/1"}: false, {"/p/1?a=1", "/p/2?a=2"}: true, {"/p/1?a=1", "/p/1?b=1"}: false, {"/#/a", "/"}: false,
	} {
		if (shapeOf("http://h"+pair[0]) == shapeOf("http://h"+pair[1])) != same {
			t.Errorf("%v: want the same shape: %v", pair, same)
		}
	}
}

func TestTrialsThatLoadDifferentCodeEndPlainHTTP(t *testing.T) {
	s, template := NewSite(), TemplateOf("https://shop.example/p/1", "", [32]byte{})
	for _, inputs := range []string{"/1.js", "/2.js"} {
		s.Choose(template, "app", inputs)
		s.EndTrial(template, inputs, Trial{Finding: Agreed, Inputs: inputs})
	}
	if got := s.Choose(template, "app", "another"); got != Render {
		t.Errorf("choice = %v", got)
	}
}

func TestPagesWithStateOfTheirOwnAreNotTried(t *testing.T) {
	s := NewSite()
	for page, want := range []Choice{Try, Try, Render, Render} {
		if got := s.Choose(TemplateOf("https://shop.example/p/1", "", [32]byte{byte(page)}), "app", ""); got != want {
			t.Errorf("page %d: choice = %v, want %v", page, got, want)
		}
	}
}

func TestFailedMovesLeadToClicksAndThenToLongerPauses(t *testing.T) {
	for mover, order := range map[string][]string{"": {History, Click}, "next": {"next"}} {
		s := NewSite()
		plan := s.Plan(true, mover)
		for _, pause := range []int{firstPause, 4 * firstPause} {
			for _, want := range order {
				for range failedMoves {
					if plan.Mover != want {
						t.Fatalf("mover = %q, want %q", plan.Mover, want)
					}
					s.JudgeMove(Move{Mover: want})
					plan = s.Plan(true, mover)
				}
			}
			pages := 1
			for ; plan.Mover == "" && pages <= pause; pages++ {
				plan = s.Plan(true, mover)
			}
			if pages != pause {
				t.Fatalf("moves came back after %d pages, want %d", pages, pause)
			}
		}
	}
}

func TestMovesAreJudged(t *testing.T) {
	for name, test := range map[string]struct {
		titles []string
		move   Move
		want   bool
	}{
		"redrawn and retitled":        {nil, Move{Redrew: true, Retitled: true}, true},
		"not redrawn":                 {nil, Move{Retitled: true}, false},
		"troubled":                    {nil, Move{Redrew: true, Retitled: true, Troubled: true}, false},
		"the title of every page":     {[]string{"Shop", "Shop"}, Move{Redrew: true, Title: "Shop"}, true},
		"maybe the last page's title": {[]string{"Shop", "Kettle"}, Move{Redrew: true, Title: "Shop"}, false},
	} {
		s := NewSite()
		for _, title := range test.titles {
			s.NoteTitle(title)
		}
		if got := s.JudgeMove(test.move); got != test.want {
			t.Errorf("%s: worked = %v", name, got)
		}
	}
}

func TestOnlyTimersThatNeverDrewAreSkipped(t *testing.T) {
	var timers Timers
	timers.Learn([]string{"drew"}, []string{"idle", "once"})
	timers.Learn(nil, []string{"idle", "drew"})
	timers.Learn(nil, []string{"drew"})
	if got := timers.Skippable(); !slices.Equal(got, []string{"idle"}) {
		t.Errorf("skippable = %v", got)
	}
}

func TestAGuessIsNotSettledWhileAPageIsChecked(t *testing.T) {
	guess := Guess{Site: NewSite(), Way: InApp}
	check := guess.BeginCheck(Features{}, false)
	if _, settled := guess.Stands(); check == nil || settled {
		t.Fatal("the first move is not checked, or is settled during its check")
	}
	guess.EndCheck(check, true)
	if stands, settled := guess.Stands(); !stands || !settled {
		t.Error("it does not stand after the check")
	}
	guess.Refute()
	if stands, _ := guess.Stands(); stands {
		t.Error("it stands after it was refuted")
	}
}

// Whatever the order of events, a page with a sign is never committed unless a page with that sign was confirmed.
func TestNoPageStandsOnACheckThatFailed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	type page struct {
		guess Guess
		sign  string
		check *Check
	}
	for range 200 {
		site, confirmed := NewSite(), map[string]bool{}
		var checked, held []page
		for range 60 {
			if random.IntN(2) == 0 || len(checked) == 0 {
				p := page{guess: Guess{Site: site, Way: InApp}, sign: string(rune('a' + random.IntN(4)))}
				if p.check = p.guess.BeginCheck(Features{Signs: []string{p.sign}}, false); p.check != nil {
					checked = append(checked, p)
				} else {
					held = append(held, p)
				}
			} else {
				i, agreed := random.IntN(len(checked)), random.IntN(2) == 0
				checked[i].guess.EndCheck(checked[i].check, agreed)
				confirmed[checked[i].sign] = confirmed[checked[i].sign] || agreed
				checked = slices.Delete(checked, i, i+1)
			}
			for _, p := range held {
				if stands, settled := p.guess.Stands(); stands && settled && !confirmed[p.sign] {
					t.Fatalf("a page with the sign %s stands unchecked", p.sign)
				}
			}
		}
	}
}

func TestAMoveLacksWhatOnlyALoadReads(t *testing.T) {
	s := NewSite()
	s.NoteInputs([]string{"http://h/settings?t=1700000000001", "http://h/related/1"})
	for loaded, want := range map[string]bool{"http://h/settings?t=1700000000002": false, "http://h/page?id=2&first": false, "http://h/related/2": true} {
		if got := s.MoveLacksInput([]string{"http://h/page?id=2"}, []string{loaded}); got != want {
			t.Errorf("%s is lacking: %v", loaded, got)
		}
	}
}

func TestDiscrepancies(t *testing.T) {
	served, links := content.Content{Title: "Kettle", Text: "A blue kettle"}, []content.Link{{Ref: "/lid", Place: "nav a"}}
	for want, drawn := range map[string]content.Content{
		"":                        {Title: "Kettle", Text: "A blue kettle is on offer"},
		"another title":           {Title: "Teapot", Text: served.Text},
		"other text":              {Title: "Kettle", Text: "A red teapot"},
		"another description":     {Title: "Kettle", Text: served.Text, Meta: [][2]string{{"description", "A teapot"}}},
		"other robots directives": {Title: "Kettle", Text: served.Text, Meta: [][2]string{{"robots", "none"}}},
	} {
		if got := strings.Join(Discrepancies(served, links, drawn, func(string) bool { return true }), ","); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Discrepancies(served, links, served, func(string) bool { return false }); !slices.Equal(got, []string{"no link in nav a"}) {
		t.Errorf("with no link drawn: %q", got)
	}
}

func TestTheSampleIsThePageThatWasTakenUpLast(t *testing.T) {
	random, now := rand.New(rand.NewPCG(1, 2)), time.Unix(0, 0)
	for range 50 {
		held, guess, orders := Batches[int]{}, Guess{Site: NewSite()}, random.Perm(firstBatch)
		for _, order := range orders {
			held.Hold(now, guess, order, order, 1)
		}
		if due, _ := held.Due(now, Calm); len(due) != 1 || due[0].Sample != firstBatch-1 {
			t.Fatalf("of %v, these are due: %v", orders, due)
		}
	}
}

func TestWhenABatchIsDue(t *testing.T) {
	for name, test := range map[string]struct {
		bytes   int
		after   time.Duration
		urgency Urgency
		want    int
	}{
		"fresh": {1, 0, Calm, 0}, "small while pages load": {1, 0, Starving, 0},
		"idle": {1, 0, Idle, 1}, "old": {1, longestHold, Calm, 1}, "heavy": {batchBytes, 0, Calm, 1},
	} {
		held, now := Batches[int]{}, time.Unix(0, 0)
		held.Hold(now, Guess{Site: NewSite()}, 0, 0, test.bytes)
		if due, _ := held.Due(now.Add(test.after), test.urgency); len(due) != test.want {
			t.Errorf("%s: %d batches are due", name, len(due))
		}
	}
}

func TestOneOddSampleDoesNotEndAShortcut(t *testing.T) {
	site := NewSite()
	stands := func() bool {
		guess := Guess{Site: site, Way: HTTP}
		guess.BeginCheck(Features{}, false)
		stands, _ := guess.Stands()
		return stands
	}
	guess := Guess{Site: site, Way: HTTP}
	guess.Refute()
	for range doubtWeight {
		guess.Confirm()
	}
	guess.Refute()
	if !stands() {
		t.Error("odd pages that are far apart have ended it")
	}
	guess.Refute()
	if stands() {
		t.Error("two in a row have not")
	}
}

func TestOnlyWhatVariesBetweenLoadsIsForgiven(t *testing.T) {
	for texts, want := range map[[3]string]bool{
		{"Tea $0.00", "Tea $21.99", "Tea $21.99"}:                           false,
		{"9:00 Tea $5 id a", "9:01 Tea $5 id b", "9:02 Tea $5 id c"}:        true,
		{"9:00 Tea $0 id a", "9:01 Tea $5 id b", "9:02 Tea $5 id c"}:        false,
		{"Tea Try pu-erh End", "Tea Try green tea End", "Tea Try chai End"}: true,
		{"Pot Try pu-erh End", "Tea Try green tea End", "Tea Try chai End"}: false,
	} {
		if got := SameText(texts[0], texts[1], texts[2]); got != want {
			t.Errorf("%q: %v", texts, got)
		}
	}
}
