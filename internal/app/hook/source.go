package hook

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

const scriptName = "script"

var (
	exportDefault     = regexp.MustCompile(`(?m)(^|;)[ \t]*export\s+default\b`)
	exportList        = regexp.MustCompile(`(?m)(^|;)[ \t]*export\s*\{[\w$\s,]*\}`)
	exportDeclaration = regexp.MustCompile(`(?m)(^|;)[ \t]*export\s+(async|function|const|let|var|class)\b`)
	namelessFunction  = regexp.MustCompile(`(?m)(?:^|;|\*/)[ \t]*((?:async\s+)?function\s*\()`)
)

// parseScript parses source. Exports and a bare function (r) {…} are not valid in a script, so it respells those.
func parseScript(source string) (*ast.Program, error) {
	source = strings.TrimPrefix(source, "\ufeff")
	script, err := parse(source)
	if err == nil {
		return script, nil
	}
	source = exportDefault.ReplaceAllString(source, "$1;module.exports =")
	source = exportList.ReplaceAllString(source, "$1")
	source = exportDeclaration.ReplaceAllString(source, "$1 $2")
	if script, err = parse(source); err == nil {
		return script, nil
	}
	// The parser stops at a nameless function, so an error further on is the script's real one.
	for _, match := range namelessFunction.FindAllStringSubmatchIndex(source, -1) {
		const assignment = ";module.exports = "
		script, laterErr := parse(source[:match[2]] + assignment + source[match[2]:])
		if laterErr == nil {
			return script, nil
		}
		if errorLine(laterErr) > errorLine(err) {
			err = laterErr
		}
	}
	return nil, err
}

type syntaxError struct {
	line    int
	message string
}

func (e syntaxError) Error() string {
	return fmt.Sprintf("SyntaxError: %s (line %d)", e.message, e.line)
}

func errorLine(err error) int {
	e, _ := errors.AsType[syntaxError](err)
	return e.line
}

func parse(source string) (*ast.Program, error) {
	script, err := parser.ParseFile(nil, scriptName, source, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		return nil, syntaxError{list[0].File.Position(list[0].Offset).Line, list[0].Message}
	}
	return script, err
}

// findFunction runs the script, and returns the first function among: what it exports, its last statement,
// the one named transform, and its declarations from the last to the first.
func findFunction(vm *goja.Runtime, script *ast.Program) (goja.Value, error) {
	program, err := goja.CompileAST(script, false)
	if err != nil {
		return nil, err
	}
	last, err := vm.RunProgram(program)
	if err != nil {
		return nil, err
	}
	if function := functionAt(vm, "module.exports", "module.exports.default", "module.exports.transform"); function != nil {
		return function, nil
	}
	if _, ok := goja.AssertFunction(last); ok && endsInExpression(script) {
		return last, nil
	}
	if function := functionAt(vm, append([]string{"transform"}, declaredLastFirst(script)...)...); function != nil {
		return function, nil
	}
	return nil, errors.New(`the script has no function; write one such as r => ({...r, label: "item"})`)
}

// functionAt returns the first of the expressions that is defined and is a function, or nil.
func functionAt(vm *goja.Runtime, expressions ...string) goja.Value {
	for _, expression := range expressions {
		value, err := vm.RunString(expression)
		if _, ok := goja.AssertFunction(value); err == nil && ok {
			return value
		}
	}
	return nil
}

func endsInExpression(script *ast.Program) bool {
	for _, statement := range slices.Backward(script.Body) {
		if _, empty := statement.(*ast.EmptyStatement); !empty {
			_, ok := statement.(*ast.ExpressionStatement)
			return ok
		}
	}
	return false
}

func declaredLastFirst(script *ast.Program) (names []string) {
	for _, statement := range script.Body {
		var bindings []*ast.Binding
		switch s := statement.(type) {
		case *ast.FunctionDeclaration:
			names = append(names, s.Function.Name.Name.String())
		case *ast.LexicalDeclaration:
			bindings = s.List
		case *ast.VariableStatement:
			bindings = s.List
		}
		for _, binding := range bindings {
			if name, ok := binding.Target.(*ast.Identifier); ok {
				names = append(names, name.Name.String())
			}
		}
	}
	slices.Reverse(names)
	return names
}
