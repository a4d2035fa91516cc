package sql

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// synonyms are other dialects' names for functions that SQLite has.
var synonyms = map[string]string{
	"stddev": "stddev_samp", "stdev": "stddev_samp", "variance": "var_samp", "bool_and": "every", "bool_or": "some", "nvl": "coalesce",
	"len": "length", "char_length": "length", "strpos": "instr", "listagg": "string_agg", "any_value": "min", "if": "iif",
	"substring": "substr", "ceiling": "ceil", "btrim": "trim", "truncate": "trunc", "isnull": "coalesce",
}

// functionAdvice is for functions whose meaning differs between dialects.
var functionAdvice = map[string]string{
	"age":            "write a - b for days, or timestampdiff(year, earlier, later) for full years, and likewise for months",
	"timestampdiff":  "write the unit first, as in timestampdiff(month, earlier, later)",
	"months_between": "write timestampdiff(month, earlier, later) for full months, or datediff likewise for calendar ones",
	"dayofweek":      "write extract(dow FROM day), where Sunday is 0, or extract(isodow FROM day), where Monday is 1",
	"weekday":        "write extract(dow FROM day), where Sunday is 0, or extract(isodow FROM day), where Monday is 1",
	"week":           "write extract(week FROM day) for the ISO week",
	"to_char":        "write printf('%,.2f', x) for a number, or strftime('%Y-%m', day) for a date",
	"to_date":        "write the date as '2025-03-14'; columns of dates are read that way already",
	"str_to_date":    "write the date as '2025-03-14'; columns of dates are read that way already",
	"rollup":         "add the totals with UNION ALL",
	"cube":           "add the totals with UNION ALL",
	"array_agg":      "write json_group_array(x) or string_agg(x, ', ')",
}

var (
	mathematics   = strings.Fields("sqrt cbrt pow power exp ln log log2 log10 sign")
	rankings      = strings.Fields("row_number rank dense_rank ntile")
	textFunctions = strings.Fields("lower upper trim ltrim rtrim replace substr concat concat_ws group_concat string_agg " +
		"typeof char hex quote")
)

func (s *scope) call(e *expr, u use) value {
	if v, ok := s.foreignTime(e); ok {
		return v
	}
	if hint, ok := functionAdvice[e.Name]; ok {
		refuse("there is no %s here; %s", e.Text, hint)
	}
	if _, ok := timeKinds[e.Name]; ok || e.Name == "strftime" {
		return s.builtinTime(e, u)
	}
	name := cmp.Or(synonyms[e.Name], e.Name)
	if len(e.Args) == 0 {
		return s.assemble(e, name, nil, field{kind: resultKind(name), ordinal: slices.Contains(rankings, name)})
	}
	if v, ok := s.numeric(e, name, u); ok {
		return v
	}
	if v, ok := s.choice(e, name, u); ok {
		return v
	}
	args := s.exprs(e.Args, use{whole: name == "substr" || name == "ntile", fraction: name == "printf" && !printsWhole(e)})
	switch {
	case name == "left" && len(args) == 2:
		return typed(textual, "substr(%s, 1, iif(%s < 0, max(length(%[1]s) + %[2]s, 0), %[2]s))", args[0], args[1])
	case name == "right" && len(args) == 2:
		return typed(textual, "substr(%s, iif(%s < 0, 1 - %[2]s, max(length(%[1]s) - %[2]s, 0) + 1))", args[0], args[1])
	case name == "count_if", name == "countif":
		return s.assemble(e, "count", []value{args[0].with("nullif(%s, 0)", s.condition(e.Args[0]))}, field{kind: integer, total: true})
	case name == "substr" && len(args) == 3 && args[0].kind.isTime() && args[1].sql == "1" && args[2].sql == "10":
		return s.assemble(e, name, args, field{kind: date})
	case name == "format" && (args[0].kind.isNumber() || args[0].kind.isTime()):
		refuse("format takes its pattern first; write printf('%%,.2f', x) for a number, or strftime('%%Y-%%m', day) for a date")
	case name == "printf", name == "format":
		roundForPrinting(args)
	}
	return s.assemble(e, name, args, field{kind: resultKind(name), total: name == "count"})
}

func resultKind(name string) kind {
	switch {
	case slices.Contains(textFunctions, name), name == "printf", name == "format", name == "split_part":
		return textual
	case slices.Contains(rankings, name), name == "count", name == "length", name == "instr", name == "json_array_length":
		return integer
	case name == "percent_rank", name == "cume_dist", name == "pi":
		return decimal
	case name == "every", name == "some":
		return boolean
	}
	return unknown
}

// assemble writes a call with its FILTER and OVER.
func (s *scope) assemble(e *expr, name string, args []value, result field) value {
	sql := joined(args, value.String)
	if e.Distinct {
		sql = "DISTINCT " + sql
	}
	if e.Order != nil {
		sql += " ORDER BY " + joined(e.Order, s.term)
	}
	sql = quoteName(name) + "(" + sql + ")"
	if e.Filter != nil {
		sql += " FILTER (WHERE " + s.condition(e.Filter).sql + ")"
	}
	if e.Over != nil {
		sql += " OVER " + s.over(e.Over)
	}
	return value{field: result, sql: sql}
}

// numeric translates the functions that compute with their arguments.
func (s *scope) numeric(e *expr, name string, u use) (value, bool) {
	numbers := func(u use) []value {
		args := s.exprs(e.Args, u)
		for i := range args {
			args[i] = number(args[i])
		}
		return args
	}
	switch {
	case name == "abs":
		args := numbers(u)
		return s.assemble(e, name, args, field{kind: args[0].kind, total: args[0].total}), true
	case name == "sum":
		args := numbers(use{fraction: u.fraction, duration: u.duration})
		result := field{kind: args[0].kind, total: true}
		if result.kind == boolean {
			result.kind = integer
		}
		return s.assemble(e, name, args, result), true
	case name == "mod" && len(e.Args) == 2:
		args := numbers(use{whole: true})
		return arithmetic(args[0], "%", args[1]), true
	case name == "floor", name == "ceil", name == "trunc" && len(e.Args) == 1:
		args := numbers(use{fraction: true})
		return s.assemble(e, name, args, field{kind: args[0].kind}), true
	case name == "avg", name == "total", name == "round", name == "trunc", slices.Contains(mathematics, name), isStatistic(name):
		args := numbers(use{fraction: true, duration: u.duration && name != "round"})
		result := field{kind: decimal}
		if args[0].kind == duration {
			result.kind = duration
		}
		return s.assemble(e, name, args, result), true
	}
	return value{}, false
}

// choice translates the functions that yield one of their arguments.
func (s *scope) choice(e *expr, name string, u use) (value, bool) {
	switch name {
	case "iif":
		pairs := append([]*expr{nil}, e.Args...)
		if len(e.Args)%2 == 0 {
			pairs = append(pairs, nil)
		}
		return s.cases(&expr{Args: pairs}, u), true
	case "coalesce", "ifnull":
		args := withPaddedClocks(s.exprs(e.Args, u))
		return s.assemble(e, name, args, eitherOf(args)), true
	case "nullif", "first_value", "last_value", "nth_value", "mode", "lag", "lead":
		args := s.exprs(e.Args, u)
		result := args[0].field
		if len(args) == 3 {
			result = either(result, args[2].field)
		}
		if name == "nullif" && result.kind == textual && result.origin != nil { // it may take out the one odd value
			result.origin = nil
		}
		return s.assemble(e, name, args, result), true
	case "min", "max", "least", "greatest":
		return s.extreme(e, name, u), true
	}
	return value{}, false
}

func (s *scope) extreme(e *expr, name string, u use) value {
	args := withPaddedClocks(s.exprs(e.Args, u))
	hasNumber := slices.ContainsFunc(args, func(v value) bool { return v.kind.isNumber() })
	for i, arg := range args {
		refuseTextFigures(arg)
		if hasNumber || arg.kind == mixed {
			args[i] = number(arg)
		}
	}
	result := eitherOf(args)
	for i := range args {
		args[i].kind = result.kind
	}
	if name == "least" || name == "greatest" { // they pass over NULL, unlike min and max of several arguments
		all := joined(args, value.String)
		for i, arg := range args {
			args[i] = arg.with("coalesce(%s, %s)", arg, all)
		}
		name = map[string]string{"least": "min", "greatest": "max"}[name]
	}
	args[0] = collated(args[0])
	return s.assemble(e, name, args, result)
}

var conversion = regexp.MustCompile(`%[-+ 0#,!\d]*(?:\.(\d+))?([a-zA-Z%*])`)

func printsWhole(e *expr) bool { return !strings.Contains(e.Args[0].Name, "f") }

// roundForPrinting makes %.2f round as round does.
func roundForPrinting(args []value) {
	if !args[0].isString() || strings.Contains(args[0].sql, "*") {
		return
	}
	at := 0
	for _, match := range conversion.FindAllStringSubmatch(args[0].literal.Name, -1) {
		if match[2] == "%" {
			continue
		}
		at++
		if at < len(args) && match[2] == "f" {
			args[at] = typed(decimal, "round(%s, %s)", number(args[at]), cmp.Or(match[1], "6"))
		}
	}
}
