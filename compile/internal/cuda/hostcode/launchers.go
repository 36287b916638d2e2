package hostcode

// findLaunchers finds the kernel templates, and the host's templates and macros that lead to them.
func (s *Source) findLaunchers() {
	global := s.spread(setOf("__global__ global"))
	s.launchers, s.plainKernels, s.kernelTemplates = set{}, set{}, set{}
	for _, it := range s.items {
		if it.isFunction && it.isDevice && global.anyIn(s.head(it)) {
			if it.isTemplate {
				s.launchers[it.name], s.kernelTemplates[it.name] = true, true
			} else {
				s.plainKernels[it.name] = true
			}
		}
	}
	for i := range s.code {
		if s.word(i) == "]" && (s.word(i+1) == "<" || s.word(i+1) == "(" && (s.word(i+2) == "auto" || s.word(i+3) == "auto")) {
			s.hasGenericLambda = true
		}
	}
	users := map[string][]string{}
	for name, body := range s.macros {
		for i, token := range body {
			users[token.Text] = append(users[token.Text], name)
			if body.LaunchAt(i) && body.At(i-1).Text == ">" {
				s.launchers[name] = true
			}
		}
	}
	for _, it := range s.items {
		if !it.isFunction && !it.isDevice && typeWords[s.word(it.from)] {
			// An alias or a derived class leads to all that the class it names does.
			for _, word := range wordsOf(s.head(it)) {
				users[word] = append(users[word], s.names(it)...)
			}
		}
		if !it.isHostDefinition() || !it.isTemplate {
			continue
		}
		names := []string{it.name}
		if it.class != nil {
			names = append(names, s.names(*it.class)...)
		}
		for _, word := range wordsOf(s.code[it.body:it.to]) {
			users[word] = append(users[word], names...)
		}
		if s.launches(it.body, it.to) {
			for _, name := range names {
				s.launchers[name] = true
			}
		}
	}
	s.launchers.close(users)
}

// launches reports whether tokens can instantiate a kernel.
func (s *Source) launches(from, to int) bool {
	for i := from; i < to; i++ {
		if s.launchers[s.word(i)] || s.isRun(i, "<") && !s.plainKernels[s.word(i-1)] {
			return true
		}
	}
	return false
}
