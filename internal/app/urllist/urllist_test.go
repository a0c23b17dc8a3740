package urllist

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// expand spells out the two URLs that the cases abbreviate.
var expand = strings.NewReplacer("$A", "https://a.test/1", "$B", "https://b.test/2").Replace

func TestRead(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand("Name\tURL\r\nx\t$A\r\n"))
	for input, want := range map[string]string{
		"":                                         "",
		"\ufeff$A\r\n\r\n  # note, a\r\n $B ":      "$A|$B",
		"$A#top\r\t$B\t# note, b\r":                "$A#top|$B",
		utf16:                                      "$A",
		"a.test\nlocalhost:81\nmy, page.html":      "a.test|localhost:81|my, page.html",
		"site\npage.html\nC:\\a b\\c.htm":          "site|page.html|C:\\a b\\c.htm",
		"$A/w_2,h_3/l.png\n$B/@1.5,2.5;z=1":        "$A/w_2,h_3/l.png|$B/@1.5,2.5;z=1",
		"```text\n$A\n```":                         "$A",
		"$A?u=1,$B":                                "$A?u=1,$B",
		"Page URL\n\"$A,x\"\n$B":                   "$A,x|$B",
		"url,title\n$A,Home\n,\n\"$B,x\",\"a\nb\"": "$A|$B,x",
		"sep=;\nNr;Adresse;Preis\n1;$A;1,50\n2;;\n3;$B,x;2,50": "$A|$B,x",
		"$A\tHome\n$B\t\t200":        "$A|$B",
		"$A,Home page\n$B,About":     "$A|$B",
		"$A,,\n$B,,":                 "$A|$B",
		"Home, $A\nAbout, $B":        "$A|$B",
		"1,a.test\n2,b.test":         "a.test|b.test",
		"Referrer,URL\n$B,$A":        "$A",
		"Image,Landing page\n$B,$A":  "$A",
		"name,path\nx,dist\ny,build": "dist|build",
	} {
		got, err := Read(strings.NewReader(expand(input)))
		if err != nil || strings.Join(got, "|") != expand(want) {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func TestATitleAboveTheHeaderIsSkipped(t *testing.T) {
	for _, title := range []string{"", "Report\n", "Product links\n\n", "Product links,\n,\n", "Links, March 2025\nExported by Ann\n", "\"Pages; all\"\n"} {
		for _, table := range []string{"url,title\n$A,a\n$B,b", "Nr;Page;Note\n1;$A;a\n2;$B;b", "Name\tURL\na\t$A\nHome page\t\nb\t$B", "URL\n$A\n$B"} {
			if got, err := Read(strings.NewReader(expand(title + table))); err != nil || strings.Join(got, "|") != expand("$A|$B") {
				t.Errorf("%q: got %q, %v", title+table, got, err)
			}
		}
	}
	for input, want := range map[string]string{
		"Site,a.test\nurl,title\n$A,a": "$A", "Bericht;\nNr;Adresse\n1;$A": "$A", "Report,\n$A,a b\n$B,c": "$A|$B",
		"Report\nname,path\nx,dist": "dist", "dist\nsite\n$A": "dist|site|$A",
	} {
		if got, err := Read(strings.NewReader(expand(input))); err != nil || strings.Join(got, "|") != expand(want) {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func TestAmbiguousInputNamesTheLine(t *testing.T) {
	for input, want := range map[string]string{
		"$A\n$A,$B":                  "line 2 seems to have several",
		"\n\n$A $B":                  "line 3 seems to have several",
		"# note\nfrom,to\n\"$A\",$B": "line 2: cannot tell",
		"url,title\n$A,x,Home":       "line 2 has 3 columns",
		"$A,Home page\n$B":           "line 2 has 1 columns",
		"n,url\n1,\"$A\n2,$B\n":      "line 2 has a quote",
		"$A\n$B/caf\xe9":             "line 2 is not UTF-8",
	} {
		if got, err := Read(strings.NewReader(expand(input))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(expand("url,title\n\"$A\",a\n"))
	f.Add(expand("$A\t1\r\n# a\n$B;"))
	f.Fuzz(func(t *testing.T, input string) {
		targets, _ := Read(strings.NewReader(input))
		for _, target := range targets {
			if target == "" || strings.ContainsAny(target, "\r\n") {
				t.Fatalf("got %q", targets)
			}
		}
	})
}
