package main

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

type route struct {
	method, path string
	// request is nil for a route that takes no body.
	request, answer types.Type
}

// findRoutes looks for calls such as r.Post("/run", job(s, s.run)).
func findRoutes(web *packages.Package) (routes []route) {
	for _, file := range web.Syntax {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) != 2 {
				continue
			}
			method, isMethod := call.Fun.(*ast.SelectorExpr)
			handler, isCall := call.Args[1].(*ast.CallExpr)
			path := web.TypesInfo.Types[call.Args[0]].Value
			if !isMethod || !isCall || path == nil {
				continue
			}
			adapter, ok := handler.Fun.(*ast.Ident)
			if !ok || adapter.Name != "endpoint" && adapter.Name != "job" {
				continue
			}
			arguments := slices.Collect(web.TypesInfo.Instances[adapter].TypeArgs.Types())
			found := route{method: strings.ToLower(method.Sel.Name), path: "/api/v1" + constant.StringVal(path), answer: arguments[len(arguments)-1]}
			if adapter.Name == "job" {
				found.request = arguments[0]
			}
			routes = append(routes, found)
		}
	}
	return routes
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func (r route) describe(operation object, schemas *schemas) {
	var parameters []object
	for _, match := range pathParameter.FindAllStringSubmatch(r.path, -1) {
		parameters = append(parameters, object{"name": match[1], "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	if parameters != nil {
		operation["parameters"] = parameters
	}
	if r.request != nil {
		operation["requestBody"] = object{"required": true, "content": asJSON(schemas.of(r.request))}
	}
	operation["responses"] = object{
		"200":     object{"description": "The answer.", "content": asJSON(schemas.of(r.answer))},
		"default": object{"$ref": "#/components/responses/Error"},
	}
}

func asJSON(schema object) object {
	return object{"application/json": object{"schema": schema}}
}
