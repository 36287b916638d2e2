package ptx

import "slices"

var targetOptions = []string{"texmode_unified", "texmode_independent", "debug"}

func (p *parser) module() *Module {
	module := &Module{AddressBits: 32}
	if !p.accept(".version") {
		fail(p.token.Span, "a PTX module starts with .version and .target, such as: .version 8.6 .target sm_90 .address_size 64")
	}
	written := p.take(numeral, "a version such as 8.6")
	version, ok := ParseVersion(written.text)
	if !ok || version < 10 || version > LatestVersion {
		fail(written.Span, "%.40s is not a PTX version that the playground knows; the newest is %s", written.text, LatestVersion)
	}
	module.Version = version
	p.expect(".target")
	p.target(module)
	for p.token.kind != endOfFile {
		p.moduleStatement(module)
	}
	return module
}

func (p *parser) target(module *Module) {
	for _, word := range separated(p, func() token { return p.take(identifier, "a target such as sm_90") }) {
		if arch, ok := ParseArch(word.text); ok {
			module.Target, module.TargetSpan = arch, word.Span
		} else if !slices.Contains(targetOptions, word.text) {
			fail(word.Span, "%.40s is not a target that the playground knows; write one such as sm_90", word.text)
		}
	}
	if module.Target.SM < 20 {
		fail(p.previous.Span, ".target needs an architecture of sm_20 or later")
	}
}

func (p *parser) moduleStatement(module *Module) {
	switch {
	case p.skipAnnotation():
	case p.accept(".target"):
		p.target(module)
	case p.accept(".address_size"):
		if module.AddressBits = p.count(); module.AddressBits != 32 && module.AddressBits != 64 {
			fail(p.previous.Span, ".address_size is 32 or 64")
		}
	case p.accept(".alias"):
		alias := &Alias{Span: p.token.Span, Name: p.name()}
		p.expect(",")
		alias.Aliasee = p.name()
		p.expect(";")
		module.Declarations = append(module.Declarations, alias)
	default:
		module.Declarations = append(module.Declarations, p.declaration("a function or a variable")...)
	}
}

// skipAnnotation passes over debug information and pragmas, which never change a result.
func (p *parser) skipAnnotation() bool {
	switch {
	case p.accept(".pragma"):
		separated(p, func() token { return p.take(quoted, "a string") })
		p.expect(";")
	case p.accept(".file"):
		p.count()
		p.take(quoted, "a file name")
		for p.token.kind == quoted || p.token.kind == numeral || p.at(",") {
			p.advance()
		}
	case p.accept(".loc"):
		p.skipLocation()
	case p.accept(".section"):
		for !p.accept("}") {
			if p.advance().kind == endOfFile {
				p.unexpected(`"}" to close the section`)
			}
		}
	default:
		return false
	}
	return true
}

func (p *parser) skipLocation() {
	for {
		switch {
		case p.token.kind == numeral, p.at(","), p.at("+"), p.at("inlined_at"):
			p.advance()
		case p.accept("function_name"):
			p.advance()
		default:
			return
		}
	}
}

func (p *parser) declaration(wanted string) []Statement {
	extern := p.at(".extern")
	if extern || p.at(".visible") || p.at(".weak") || p.at(".common") {
		p.advance()
	}
	if p.at(".entry") || p.at(".func") {
		return []Statement{p.function(extern)}
	}
	if !slices.Contains(spaces, p.token.text) {
		p.unexpected(wanted)
	}
	common := p.variableHead()
	common.Extern = extern
	variables := separated(p, func() Statement { return p.declarator(common) })
	p.expect(";")
	return variables
}

var tuningDirectives = []string{
	".maxntid", ".reqntid", ".minnctapersm", ".maxnctapersm", ".maxnreg", ".noreturn", ".explicitcluster",
	".reqnctapercluster", ".maxclusterrank", ".blocksareclusters", ".abi_preserve", ".abi_preserve_control",
}

func (p *parser) function(extern bool) *Function {
	function := p.signature(p.advance().text == ".entry")
	function.Extern = extern
	if !p.accept(";") && (p.at("{") || !extern) {
		function.Body = p.block()
	}
	return function
}

// signature reads what functions and call prototypes have in common.
func (p *parser) signature(kernel bool) *Function {
	function := &Function{Kernel: kernel, Tuning: map[string][]int{}}
	p.skipAttribute()
	if !kernel && p.accept("(") {
		function.Results = enclosed(p, ")", p.parameter)
	}
	function.Span = p.token.Span
	function.Name = p.name()
	if p.accept("(") {
		function.Params = enclosed(p, ")", p.parameter)
	}
	for {
		switch {
		case p.at(".pragma"):
			p.skipAnnotation()
		case slices.Contains(tuningDirectives, p.token.text):
			name := p.advance().text[1:]
			function.Tuning[name] = nil
			if p.token.kind == numeral {
				function.Tuning[name] = separated(p, p.count)
			}
		default:
			return function
		}
	}
}
