package routes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

const routesKey = "routes"

// encode names each setting as the user would, so that a refused resume can say which differs.
func encode(flags job.Follow, routes map[string]job.Route) (map[string]string, error) {
	var fields map[string]json.RawMessage
	if err := reencode(flags, &fields); err != nil {
		return nil, err
	}
	stored := map[string]string{}
	for name, value := range fields {
		stored["--"+strings.ReplaceAll(name, "_", "-")] = string(value)
	}
	if len(routes) == 0 {
		return stored, nil
	}
	var encoded json.RawMessage
	err := reencode(routes, &encoded)
	stored[routesKey] = string(encoded)
	return stored, err
}

// Restore makes the plan again from what a checkpoint keeps of it.
func Restore(stored map[string]string, messages *console.Console) (*Plan, error) {
	flags, routes, err := decode(stored)
	if err != nil {
		return nil, err
	}
	return NewPlan(flags, routes, "", messages)
}

func decode(stored map[string]string) (flags job.Follow, routes map[string]job.Route, err error) {
	fields := map[string]json.RawMessage{}
	for name, value := range stored {
		if flag, isFlag := strings.CutPrefix(name, "--"); isFlag {
			fields[strings.ReplaceAll(flag, "-", "_")] = json.RawMessage(value)
		}
	}
	if err := cmp.Or(reencode(fields, &flags), json.Unmarshal([]byte(cmp.Or(stored[routesKey], "{}")), &routes)); err != nil {
		return flags, nil, fmt.Errorf("the checkpoint's options are damaged: %w", err)
	}
	return flags, routes, nil
}

func reencode(from, into any) error {
	encoded, err := plainjson.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}
