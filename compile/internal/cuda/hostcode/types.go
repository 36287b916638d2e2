package hostcode

var specifiers = setOf("static inline friend __host__")

// addTypeSpans lets a function that launches outlive an unknown type in its head.
func (s *Source) addTypeSpans(it item) {
	start := it.from
	if s.word(start) == "template" {
		start = s.skipAngles(start+1, it.body)
	}
	for specifiers[s.word(start)] {
		start++
	}
	open := s.find(start, it.body, "(")
	if open == it.body {
		return
	}
	if start < open-1 && s.word(open-2) != ":" {
		s.spans = append(s.spans, span{start, open - 1, typeName})
	}
	for from, closer := open+1, s.partner[open]; from < closer; {
		end := s.find(from, closer, ",", "=", "<")
		for s.word(end) == "<" {
			end = s.find(s.skipAngles(end, closer), closer, ",", "=", "<")
		}
		if end-from > 1 && s.code[end-1].IsWord() {
			s.spans = append(s.spans, span{from, end - 1, typeName})
		}
		from = s.find(end, closer, ",") + 1
	}
}

// addMemberSpans does the same for the fields of the host's classes that launch.
func (s *Source) addMemberSpans() {
	launching := map[int]bool{}
	for _, it := range s.items {
		switch end := s.find(it.from, it.to, "=", "{", ";"); {
		case it.isFunction || it.isDevice:
		case it.body < it.to:
			launching[it.from] = s.launches(it.body, it.to)
		case it.class != nil && launching[it.class.from] && end-it.from > 1 && !typeWords[s.word(it.from)]:
			s.spans = append(s.spans, span{it.from, end - 1, typeName})
		}
	}
}
