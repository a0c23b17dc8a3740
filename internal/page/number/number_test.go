package number

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func TestNumbers(t *testing.T) {
	// Each key is a language and a text. "" is no number.
	for input, want := range map[string]string{
		"|$1,299.50": "1299.5", "en|1.299,00 €": "1299", "|1\u202f299,5": "1299.5", "de|1.299": "1299", "en|1.299": "1.299", "|1.299": "",
		"pt_BR|R$ 1.299": "1299", "es-MX|1,299": "1299", "|0,125": "0.125", "|1234.567": "1234.567", "|−3,5 %": "-3.5", "|-$5": "-5",
		"|K-77": "77", "|$.99": "0.99", "|Rs.99": "99", "|₹1,23,456": "123456", "|CHF 1’299.–": "1299", "de|1.299,-": "1299", "|19€99": "19.99",
		"|4.5 out of 5": "4.5", "|$10-$20": "10", "|1.234.567": "1234567", "|1.2.3": "", "|12.03.2024": "", "|1.2k": "", "|5kg": "5",
		"|１２０円": "120", "|auf Anfrage": "", "|5 2024": "5", "|1 299kr": "1299", "|1,234.567": "1234.567",
		"|199Kč": "199", "|19€99Kč": "19.99", "|19 ,99": "19.99", "|19 . 99": "19.99", "|10, 12": "10", "|5 m": "5", "|5 miles": "5", "|3 millimetres": "3",
		"|118, 99 €": "118.99", "|€ 118, 99": "118.99", "|Tailles 38, 40 et 42": "38", "|2 pairs from $349": "349", "|2 for 1 299 kr": "1299",
		"|3 $5": "5", "|2 x -$5": "-5", "|$10, 20 left": "10", "|10-20 €": "10", "|10 – 20 €": "10", "|3 for $.99": "0.99", "|2 at $1.2 million": "",
		"|6 bottles, EUR 45": "45", "|2 pairs left": "2", "|2 for $1.5m": "",
		"|£1.5m": "", "|$1.2 million": "", "|1,2 Mio. €": "", "|1.5万": "", "|2 millones": "", "|3 Milliarden": "",
	} {
		lang, text, _ := strings.Cut(input, "|")
		if got, err := Parse(text, DecimalSign(lang)); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", input, got, err, want)
		}
	}
}

func TestANumberIsReadAsItsLanguageWroteIt(t *testing.T) {
	languages := strings.Fields("en de fr de-CH en-IN pt-BR sv pl ja tr es ru ar fa bn")
	frames := []string{"%s", "$%s", "%s €", "Price: %s kr.", "(%s)"}
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		lang, places := languages[random.IntN(len(languages))], random.IntN(4)
		want, _ := strconv.ParseFloat(fmt.Sprintf("%de-%d", (random.Int64N(2e10)-1e10)>>random.IntN(32), places), 64)
		text := fmt.Sprintf(frames[random.IntN(len(frames))], message.NewPrinter(language.Make(lang)).Sprintf(fmt.Sprintf("%%.%df", places), want))
		number, err := Parse(text, DecimalSign(lang))
		if got, _ := number.Float64(); err != nil || got != want {
			t.Fatalf("%s %q: got %v, %v; want %v", lang, text, number, err, want)
		}
		if guess, err := Parse(text, 0); err == nil && guess != number {
			t.Fatalf("%q with no language: got %v, want %v or an error", text, guess, number)
		}
	}
}
