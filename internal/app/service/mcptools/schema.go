package mcptools

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// schemaOf gives each argument one type, since some models' APIs refuse a tool that has a list of them.
func schemaOf[Input any]() *jsonschema.Schema {
	schema, _ := jsonschema.For[Input](nil) // inputs are plain data
	for _, argument := range schema.Properties {
		for _, name := range argument.Types {
			if name != "null" {
				argument.Type = name
			}
		}
		argument.Types = nil
	}
	return schema
}

// withoutNulls takes a null for an argument that is left out, as other models write it.
func withoutNulls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var arguments map[string]json.RawMessage
		if call, is := request.(*mcp.CallToolRequest); is && call.Params != nil && json.Unmarshal(call.Params.Arguments, &arguments) == nil {
			maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
			call.Params.Arguments, _ = json.Marshal(arguments) // it came from JSON
		}
		return next(ctx, method, request)
	}
}
