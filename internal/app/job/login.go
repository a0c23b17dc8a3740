package job

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/yoink-browser/yoink/crawl"
)

func (d *document) login(e entry) (*crawl.Login, error) {
	login := new(crawl.Login)
	err := d.readKeys(e.value, "login", map[string]func(entry) error{
		"url": into(&login.URL, d.scalar), "steps": into(&login.Steps, d.steps), "until": into(&login.Until, d.selector),
	})
	if err == nil && (login.URL == "" || len(login.Steps) == 0 || login.Until == "") {
		err = d.errorAt(e.line, "login needs url, steps, and until: a selector that matches only when signed in")
	}
	return login, err
}

// variable matches ${NAME}, and $${NAME}, which stands for the text ${NAME}.
var variable = regexp.MustCompile(`\$?\$\{[A-Za-z_]\w*\}`)

// Login returns the file's login, or nil, with each ${VARIABLE} in its url and values filled in.
// A command that does not sign in never calls it, and so needs no secret.
func (f *File) Login(lookupEnv func(string) (string, bool)) (_ *crawl.Login, err error) {
	if f.login == nil {
		return nil, nil
	}
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(match string) string {
			if match[1] == '$' {
				return match[1:]
			}
			name := match[2 : len(match)-1]
			value, _ := lookupEnv(name)
			if value == "" {
				err = cmp.Or(err, fmt.Errorf("the job file's login needs the variable %s, which is not set", name))
			}
			return value
		})
	}
	login := crawl.Login{URL: expand(f.login.URL), Steps: slices.Clone(f.login.Steps), Until: f.login.Until}
	for i, step := range login.Steps {
		login.Steps[i].With = expand(step.With)
	}
	return &login, err
}
