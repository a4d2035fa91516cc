package sandbox

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// The wrapper gives a cell `await` and `return`. It adds no line before the code.
// Its semicolon disarms "use strict", under which assigning creates no globals.
const (
	opening = "(async function(){;"
	closing = "\n})()"
)

type syntaxError struct {
	message string
	line    int
}

func (e *syntaxError) Error() string { return e.message }

// parsed is a cell in its wrapper.
type parsed struct {
	program  *ast.Program
	function *ast.FunctionLiteral
}

// compile makes a program that runs the cell and gives the promise of its value.
// It rewrites the tree rather than the text, so positions stay the cell's own.
func compile(name, code string) (*goja.Program, error) {
	cell, err := parse(name, code)
	if literal, ok := parseEndingInObject(name, code, cell, err); ok {
		cell = literal
	} else if err != nil {
		return nil, err
	}
	body := cell.function.Body
	if strings.Contains(code, "throw") {
		rewrite(reflect.ValueOf(body), markThrow)
	}
	if strings.Contains(code, "**") {
		rewrite(reflect.ValueOf(body), callPower)
	}
	returnLast(body.List)
	body.List = globalise(body.List)
	// `var` is declared for the whole function, from any depth: move it out.
	cell.program.DeclarationList, cell.function.DeclarationList = cell.function.DeclarationList, nil
	program, failure := goja.CompileAST(cell.program, false)
	if failure == nil {
		return program, nil
	}
	if bad, ok := errors.AsType[*goja.CompilerSyntaxError](failure); ok && bad.File != nil {
		return nil, &syntaxError{bad.Message, bad.File.Position(bad.Offset).Line}
	}
	return nil, &syntaxError{message: failure.Error()}
}

func parse(name, code string) (parsed, *syntaxError) {
	program, err := parser.ParseFile(nil, name, opening+code+closing, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		return parsed{}, &syntaxError{list[0].Message, list[0].File.Position(list[0].Offset).Line}
	}
	if err != nil {
		return parsed{}, &syntaxError{message: err.Error()}
	}
	if statement, ok := program.Body[0].(*ast.ExpressionStatement); ok && len(program.Body) == 1 {
		if call, ok := statement.Expression.(*ast.CallExpression); ok && len(call.ArgumentList) == 0 {
			if function, ok := call.Callee.(*ast.FunctionLiteral); ok {
				return parsed{program, function}, nil
			}
		}
	}
	return parsed{}, &syntaxError{message: "Unexpected token }"}
}

var statementBrace = regexp.MustCompile(`(?m)(?:^|[;}])[ \t]*\{`)

// parseEndingInObject reads a final `{a: 1}` as the object that was meant, where
// the grammar has a block or an error.
func parseEndingInObject(name, code string, cell parsed, failure *syntaxError) (parsed, bool) {
	end := strings.LastIndexByte(code, '}') + 1
	var starts []int
	if failure != nil {
		for _, match := range statementBrace.FindAllStringIndex(code[:min(end, endOfLine(code, failure.line))], -1) {
			starts = append(starts, match[1]-1)
		}
	} else if block, ok := last(cell.function.Body.List).(*ast.BlockStatement); ok && looksLikeObject(block) {
		starts, end = []int{int(block.LeftBrace) - 1 - len(opening)}, int(block.RightBrace)-len(opening)
	}
	const attempts = 8
	for _, start := range slices.Backward(starts[max(0, len(starts)-attempts):]) {
		if cell, err := parse(name, code[:start]+";("+code[start:end]+")"+code[end:]); err == nil {
			return cell, true
		}
	}
	return parsed{}, false
}

func endOfLine(code string, line int) (end int) {
	for text := range strings.Lines(code) {
		line--
		if line < 0 {
			break
		}
		end += len(text)
	}
	return end
}

func looksLikeObject(block *ast.BlockStatement) bool {
	switch only := last(block.List).(type) {
	case nil, *ast.LabelledStatement:
		return true
	case *ast.ExpressionStatement:
		switch only.Expression.(type) {
		case *ast.Identifier, *ast.SequenceExpression:
			return true
		}
	}
	return false
}

func lastIndex(list []ast.Statement) int {
	for i, statement := range slices.Backward(list) {
		if _, empty := statement.(*ast.EmptyStatement); !empty {
			return i
		}
	}
	return -1
}

func last(list []ast.Statement) ast.Statement {
	if i := lastIndex(list); i >= 0 {
		return list[i]
	}
	return nil
}

func returnLast(list []ast.Statement) {
	if i := lastIndex(list); i >= 0 {
		list[i] = returning(list[i])
	}
}

// returning makes a statement return the value of the expression it ends in.
func returning(statement ast.Statement) ast.Statement {
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		return &ast.ReturnStatement{Return: s.Idx0(), Argument: s.Expression}
	case *ast.BlockStatement:
		returnLast(s.List)
	case *ast.IfStatement:
		s.Consequent, s.Alternate = returning(s.Consequent), returning(s.Alternate)
	case *ast.TryStatement:
		returnLast(s.Body.List)
		if s.Catch != nil {
			returnLast(s.Catch.Body.List)
		}
	}
	return statement
}

// globalise turns top-level declarations into assignments to globals, which
// outlast the cell and can be declared again.
func globalise(list []ast.Statement) []ast.Statement {
	var functions, rest []ast.Statement
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.FunctionDeclaration:
			name := s.Function.Name
			s.Function.Name = nil // inside, too, the name must mean the global
			functions = append(functions, assign(name, s.Function))
		case *ast.ClassDeclaration:
			rest = append(rest, assign(s.Class.Name, s.Class))
		case *ast.LexicalDeclaration:
			for _, binding := range s.List {
				value := binding.Initializer
				if value == nil {
					value = &ast.Identifier{Name: "undefined", Idx: s.Idx}
				}
				rest = append(rest, assign(binding.Target, value))
			}
		default:
			rest = append(rest, statement)
		}
	}
	return append(functions, rest...)
}

func assign(target, value ast.Expression) ast.Statement {
	return &ast.ExpressionStatement{Expression: &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value}}
}

// rewrite replaces each node by what change makes of it, from the leaves up.
// goja has no walker for its tree, hence the reflection.
func rewrite(node reflect.Value, change func(ast.Node) ast.Node) {
	switch node.Kind() {
	case reflect.Pointer:
		rewrite(node.Elem(), change)
	case reflect.Interface:
		rewrite(node.Elem(), change)
		if old, ok := node.Interface().(ast.Node); ok && node.CanSet() {
			node.Set(reflect.ValueOf(change(old)))
		}
	case reflect.Slice:
		for i := range node.Len() {
			rewrite(node.Index(i), change)
		}
	case reflect.Struct:
		for field, value := range node.Fields() {
			if field.IsExported() && field.Name != "DeclarationList" { // which repeats nodes
				rewrite(value, change)
			}
		}
	}
}

// markThrow passes what is thrown through throwHook, because only an Error knows its line.
func markThrow(node ast.Node) ast.Node {
	if s, ok := node.(*ast.ThrowStatement); ok {
		s.Argument = hookCall(throwHook, s.Throw, s.Argument)
	}
	return node
}

// callPower hands ** to powerHook.
func callPower(node ast.Node) ast.Node {
	switch e := node.(type) {
	case *ast.BinaryExpression:
		if e.Operator == token.EXPONENT {
			return hookCall(powerHook, e.Idx0(), e.Left, e.Right)
		}
	case *ast.AssignExpression:
		// Any other target could have an effect, which must not happen twice.
		if name, ok := e.Left.(*ast.Identifier); ok && e.Operator == token.EXPONENT {
			e.Operator, e.Right = token.ASSIGN, hookCall(powerHook, e.Idx0(), name, e.Right)
		}
	}
	return node
}

func hookCall(hook unistring.String, at file.Idx, arguments ...ast.Expression) ast.Expression {
	callee := &ast.Identifier{Name: hook, Idx: at}
	return &ast.CallExpression{Callee: callee, ArgumentList: arguments, LeftParenthesis: at, RightParenthesis: at}
}
