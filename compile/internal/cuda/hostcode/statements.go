package hostcode

// A node is a statement.
type node struct {
	from, to int
	// conditions are what the parentheses of an if, a loop or a switch hold.
	conditions []span
	// children is nil for a simple statement.
	children []node
	isLabel  bool
}

var controlWords = setOf("if for while switch catch")

func (s *Source) readBlock(open int) node {
	whole := node{from: open, to: s.skip(open), children: []node{}}
	for at := open + 1; at < whole.to-1; {
		child := s.readStatement(at, whole.to-1)
		whole.children, at = append(whole.children, child), child.to
	}
	return whole
}

func (s *Source) readStatement(from, limit int) node {
	n := node{from: from, to: from + 1}
	condition := func() {
		if open := s.find(n.to, min(n.to+2, limit), "("); s.word(open) == "(" {
			n.conditions, n.to = append(n.conditions, span{open + 1, s.partner[open], value}), s.skip(open)
		}
	}
	child := func() {
		if n.to < limit {
			n.children = append(n.children, s.readStatement(n.to, limit))
			n.to = n.children[len(n.children)-1].to
		}
	}
	switch first := s.word(from); {
	case first == "{":
		return s.readBlock(from)
	case controlWords[first]:
		condition()
		child()
		if first == "if" && s.word(n.to) == "else" {
			n.to++
			child()
		}
	case first == "do":
		child()
		n.to++
		condition()
		n.to++
	case first == "try":
		for child(); s.word(n.to) == "catch"; child() {
			n.to++
			condition()
		}
	case first == "case" || s.isColon(from+1):
		for n.isLabel = true; n.to < limit && !s.isColon(n.to); {
			n.to++
		}
		n.to++
	case s.endOfWholeMacro(from) > from && s.word(s.endOfWholeMacro(from)) != ";":
		n.to = s.endOfWholeMacro(from)
	default:
		n.to = s.find(from, limit, ";") + 1
	}
	n.to = min(n.to, limit)
	return n
}

// endOfWholeMacro is the index after the use of a macro that expands to whole statements or declarations, or else i.
func (s *Source) endOfWholeMacro(i int) int {
	switch body := s.macros[s.word(i)]; {
	case !wholeEndings[body.At(len(body)-1).Text]:
		return i
	case s.word(i+1) == "(":
		return s.skip(i + 1)
	}
	return i + 1
}
