// Package firecrawl turns the requests of Firecrawl's API into crawl.Options, and records into its documents.
package firecrawl

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// hints are accepted and ignored, since every page is loaded afresh and in one way.
var hints = []string{
	"origin", "integration", "maxAge", "minAge", "storeInCache", "ignoreCache", "useIndex", "blockAds", "fastMode",
	"removeBase64Images", "parsers", "proxy",
}

var proxyKinds = []any{nil, "auto", "basic", "stealth", "enhanced"}

const needsModel, notBuilt = "needs a language model, which this service does not have", "is not supported"

// unsupported options are refused, unless they are turned off.
var unsupported = map[string]string{
	"prompt": needsModel, "agent": needsModel, "jsonOptions": needsModel, "extract": needsModel, "onlyCleanContent": needsModel, "redactPII": needsModel,
	"mobile": notBuilt, "zeroDataRetention": notBuilt, "appendToId": notBuilt,
	"ignoreRobotsTxt": notBuilt, "robotsUserAgent": notBuilt, "profile": notBuilt, "lockdown": notBuilt, "useMock": notBuilt,
}

// Decode reads a request's body. It drops the hints, and names any other option that the request does not have.
func Decode(body []byte, request any) error { return decode(body, request, func(map[string]any) {}) }

func decode(body []byte, request any, upgrade func(options map[string]any)) error {
	var options map[string]any
	if err := json.Unmarshal(body, &options); err != nil || options == nil {
		return problem.BadRequest("the body is not a JSON object")
	}
	upgrade(options)
	nested, _ := options["scrapeOptions"].(map[string]any)
	if err := errors.Join(dropHints(options), dropHints(nested)); err != nil {
		return err
	}
	body, _ = json.Marshal(options) // it came from JSON
	return DecodeExactly(body, request)
}

func dropHints(options map[string]any) error {
	if kind := options["proxy"]; !slices.ContainsFunc(proxyKinds, func(known any) bool { return reflect.DeepEqual(known, kind) }) {
		return problem.BadRequest("proxy takes auto, basic, stealth or enhanced, and has no effect: a request can't name a proxy")
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		value := options[name]
		why, refused := unsupported[name]
		if refused && value != nil && value != false && value != "" {
			return problem.BadRequest("%s %s", name, why)
		}
		if refused || value == nil || name == "webhook" && value == "" || slices.Contains(hints, name) {
			delete(options, name)
		}
	}
	return nil
}

// DecodeExactly reads JSON that may have no other keys than into's.
func DecodeExactly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, explained := errors.AsType[*problem.Error](err); explained || err == nil {
		return err
	}
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
		return problem.BadRequest("%s has the wrong type (%s): /openapi.json has the right one", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value)
	}
	// encoding/json has no type for this error.
	if name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return problem.BadRequest("the option %.100s %s", name, notBuilt)
	}
	return problem.BadRequest("the body is not a JSON object: %v", err)
}

// within refuses a number that is given and out of range.
func within[N int | float64](name string, value *N, least, most N) error {
	if value != nil && (*value < least || *value > most) {
		return problem.BadRequest("%s is %v: it must be from %v to %v", name, *value, least, most)
	}
	return nil
}

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
