package shortcut

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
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
		"one disagreed":        {2, []Finding{Differed}, Render},
		"the last disagreed":   {2, []Finding{Agreed, Differed}, Render},
	} {
		s := NewSite()
		for range test.started {
			s.Choose(template, "app")
		}
		for _, finding := range test.ended {
			s.EndTrial(template, "app", nil, finding)
		}
		if inTrial, got := s.InTrial(template), s.Choose(template, "app"); got != test.want || inTrial != (got == Wait) {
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

func TestFailedMovesLeadToClicksAndThenToNone(t *testing.T) {
	s := NewSite()
	for _, want := range []Plan{{Move: true}, {Move: true, ByClick: true}} {
		for range failedMoves {
			if got := s.Plan(true); got.Move != want.Move || got.ByClick != want.ByClick {
				t.Fatalf("plan = %+v, want %+v", got, want)
			}
			s.JudgeMove(Move{ByClick: want.ByClick})
		}
	}
	if s.Plan(true).Move {
		t.Error("the app is still moved")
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
	if !guess.BeginCheck([]string{"nav"}, false) {
		t.Fatal("the first move is not checked")
	}
	if _, settled := guess.Stands(); settled {
		t.Error("it is settled during the check")
	}
	guess.EndCheck(nil, true)
	if stands, settled := guess.Stands(); !stands || !settled {
		t.Error("it does not stand after the check")
	}
	guess.Refute()
	if stands, _ := guess.Stands(); stands {
		t.Error("it stands after it was refuted")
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
