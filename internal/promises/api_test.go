package promises

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

func breakingChanges(released, current *types.Package) (breaks []string) {
	for _, change := range apidiff.Changes(released, current).Changes {
		name, both, _ := strings.Cut(change.Message, ": changed from ")
		// A type that has moved behind an alias is written as it was.
		if before, after, _ := strings.Cut(both, " to "); before != "" && before == strings.ReplaceAll(after, module+"record.", "") {
			continue
		}
		if now := current.Scope().Lookup(name); now != nil && isAlias(now) {
			breaks = append(breaks, lostMembers(released.Scope().Lookup(name), now)...)
		} else if !change.Compatible {
			breaks = append(breaks, change.Message)
		}
	}
	// apidiff leaves out struct tags.
	now := jsonNames(current)
	for field, name := range jsonNames(released) {
		if now[field] != name {
			breaks = append(breaks, fmt.Sprintf("%s: its JSON name changed from %q to %q", field, name, now[field]))
		}
	}
	return breaks
}

func isAlias(object types.Object) bool {
	_, is := object.Type().(*types.Alias)
	_, isType := object.(*types.TypeName)
	return is && isType
}

// lostMembers compares a struct with an alias of another package's, which apidiff does not look into.
func lostMembers(released, current types.Object) (breaks []string) {
	var members []types.Object
	if fields, isStruct := released.Type().Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	}
	for method := range released.Type().(*types.Named).Methods() {
		members = append(members, method)
	}
	for _, member := range members {
		now, _, _ := types.LookupFieldOrMethod(current.Type(), true, nil, member.Name())
		if member.Exported() && (now == nil || spelling(now.Type()) != spelling(member.Type())) {
			breaks = append(breaks, fmt.Sprintf("%s.%s: removed or changed", released.Name(), member.Name()))
		}
	}
	return breaks
}

// spelling leaves out the names of packages, since the parts of a moved type have moved too.
func spelling(t types.Type) string {
	return types.TypeString(t, func(*types.Package) string { return "" })
}

// jsonNames maps each tagged field, as Type.Field, to its name in JSON.
func jsonNames(p *types.Package) map[string]string {
	names := map[string]string{}
	for _, typeName := range p.Scope().Names() {
		fields, isStruct := p.Scope().Lookup(typeName).Type().Underlying().(*types.Struct)
		for i := 0; isStruct && i < fields.NumFields(); i++ {
			if tag, found := reflect.StructTag(fields.Tag(i)).Lookup("json"); found {
				names[typeName+"."+fields.Field(i).Name()], _, _ = strings.Cut(tag, ",")
			}
		}
	}
	return names
}

func TestTheReleasedAPIIsKept(t *testing.T) {
	compiled := compiledPackages(t)
	for _, name := range publicPackages {
		current, err := compiled.Import(module + name)
		must(t, err)
		for _, change := range promised(t, breakingChanges(describedPackage(t, name, description(t, name), compiled), current)) {
			t.Errorf("%s.%s", name, change)
		}
	}
}

func TestABreakIsCaught(t *testing.T) {
	compiled, source := compiledPackages(t), description(t, "crawl")
	released := describedPackage(t, "crawl", source, compiled)
	for _, edit := range []struct{ from, to, want string }{
		{"func Join(", "func Attach(", "Join: removed"},
		{"func (*Page) URL() string", "func (*Page) URL() []byte", "URL: changed"},
		{"SaveHTML", "KeepHTML", "Options.SaveHTML: removed"},
		{"DefaultRetries = 2", "DefaultRetries = 3", "DefaultRetries: value changed"},
		{"filters.Strategy", "string", "Strategy: changed"},
		{"type DroppedLink struct {", "type DroppedLink struct { Sources []string;", "comparable"},
		{`"final_url"`, `"finalUrl"`, "Record.FinalURL: its JSON name"},
	} {
		edited := describedPackage(t, "crawl", strings.ReplaceAll(source, edit.from, edit.to), compiled)
		if got := strings.Join(breakingChanges(released, edited), "\n"); !strings.Contains(got, edit.want) {
			t.Errorf("changing %s to %s gave %q, want %q", edit.from, edit.to, got, edit.want)
		}
	}
	current, err := compiled.Import(module + "crawl")
	must(t, err)
	withPause := describedPackage(t, "crawl", strings.ReplaceAll(source, "RetryAfter", "Pause"), compiled)
	if got := fmt.Sprint(breakingChanges(withPause, current)); !strings.Contains(got, "StatusError.Pause: removed or changed") {
		t.Errorf("a field that an alias has lost gave %s", got)
	}
	if got := breakingChanges(released, describedPackage(t, "crawl", source+"func Added()", compiled)); len(got) > 0 {
		t.Errorf("a new function gave %q", got)
	}
}
