package httpapi

import (
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
)

type object = map[string]any

// openAPI describes the routes. Its schemas come from the types that they read and write.
func openAPI(routes []route, version string) (object, error) {
	format, err := jsonschema.For[firecrawl.Format](nil)
	webhook, _ := jsonschema.For[firecrawl.Webhook](nil) // plain data
	// These types have a JSON form of their own.
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[firecrawl.Format]():  {AnyOf: []*jsonschema.Schema{{Type: "string"}, format}},
		reflect.TypeFor[firecrawl.Webhook](): {AnyOf: []*jsonschema.Schema{{Type: "string"}, webhook}},
		reflect.TypeFor[fields.Field]():      {Description: "a selector, or a field as a job file has it"},
		reflect.TypeFor[json.RawMessage]():   {},
		reflect.TypeFor[extract.Request]():   {Type: "object", Required: []string{"url", "unique_key"}, Description: "a Request, as extract -f jsonl writes it"},
	}}
	content := func(description string, t reflect.Type) object {
		schema, failure := jsonschema.ForType(t, options)
		if err = errors.Join(err, failure); failure == nil {
			schema.AdditionalProperties = nil // hints are accepted too
		}
		return object{"description": description, "content": object{"application/json": object{"schema": schema}}}
	}
	parameter := func(name, in, kind string) object {
		return object{"name": name, "in": in, "required": in == "path", "schema": object{"type": kind}}
	}
	paths := map[string]object{}
	for _, r := range routes {
		operation := object{"summary": r.summary, "responses": object{"200": content("Success", r.answer), "default": content("An error", reflect.TypeFor[failure]())}}
		switch id := parameter("id", "path", "string"); {
		case r.body != nil:
			operation["requestBody"] = content("The options", r.body)
		case r.method == http.MethodGet && strings.HasSuffix(r.path, "{id}"):
			operation["parameters"] = []object{id, parameter("skip", "query", "integer"), parameter("limit", "query", "integer")}
		case strings.Contains(r.path, "{id}"):
			operation["parameters"] = []object{id}
		}
		if paths[r.path] == nil {
			paths[r.path] = object{}
		}
		paths[r.path][strings.ToLower(r.method)] = operation
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "yoink-browser", "version": version}, "paths": paths,
		"components": object{"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
		"security":   []object{{"token": []string{}}, {}},
	}, err
}
