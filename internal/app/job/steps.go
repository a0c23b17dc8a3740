package job

import (
	"slices"

	"github.com/yoink-browser/yoink/crawl"
)

func (d *document) steps(e entry) (steps []crawl.Step, err error) {
	if isNull(e.value) {
		return nil, nil
	}
	for _, item := range items(e) {
		var s crawl.Step
		err := d.readKeys(item.value, "a step", map[string]func(entry) error{
			"click": into(&s.Click, d.selector), "fill": into(&s.Fill, d.selector), "select": into(&s.Select, d.selector),
			"with": into(&s.With, d.scalar), "press": into(&s.Press, d.scalar), "wait-for": into(&s.WaitFor, d.selector),
			"scroll": into(&s.Scroll, d.selector), "script": into(&s.Script, d.scalar),
		})
		if err != nil {
			return nil, err
		}
		if err := s.Validate(); err != nil {
			return nil, d.errorAt(item.line, "%v", err)
		}
		keys, _ := d.options(item.value, "") // they have just been read
		if s.Fill+s.Select != "" && !slices.ContainsFunc(keys, func(e entry) bool { return e.key == "with" }) {
			return nil, d.errorAt(item.line, `this step needs a value, as in {fill: "#query", with: tea}`)
		}
		steps = append(steps, s)
	}
	return steps, nil
}
