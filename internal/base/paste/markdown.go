package paste

import (
	"regexp"
	"slices"
	"strings"

	"ptxplay/internal/base/document"
)

// A block is the text between two fences of Markdown.
type block struct {
	// line is that of the opening fence.
	line      int
	tag, text string
}

var (
	fence = regexp.MustCompile("^([ \t>]*)(```+|~~~+)[ \t{.]*([\\w+]*)[^`]*$")
	// codeTags name a language of ours, or none. A block with another tag holds a command, a script or the like.
	codeTags = regexp.MustCompile(`^(?i:|cuda|cuh?|c|cc|cpp|cxx|c\+\+|h|hpp|hlsl|` +
		`llvm|llvmir|ll|ir|ptx|asm|assembly|text|txt|plain|plaintext|diff)$`)
	// codeSign is missing from what a program printed.
	codeSign = regexp.MustCompile(`(?m)[;{}]|\w\(|^\s*[#%@!]`)
)

// fencedBlocks takes the indentation or quoting of a fence off its lines. The last block may lack its closing fence.
func fencedBlocks(source string) []block {
	var blocks []block
	var opening []string
	var text strings.Builder
	number := 0
	for line := range strings.Lines(source) {
		number++
		match := fence.FindStringSubmatch(line)
		switch {
		case opening == nil && match != nil:
			opening, blocks = match, append(blocks, block{line: number, tag: match[3]})
			text.Reset()
		case opening == nil:
		case match != nil && match[3] == "" && strings.HasPrefix(match[2], opening[2]):
			opening = nil
		default:
			margin := len(line) - len(strings.TrimLeft(line, " \t>"))
			text.WriteString(line[min(margin, len(opening[1])):])
			blocks[len(blocks)-1].text = text.String()
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return strings.TrimSpace(b.text) == "" })
}

// language is empty for a block that shows none.
func (b block) language() document.Language {
	if !codeTags.MatchString(b.tag) {
		return ""
	}
	language, _ := otherLanguage("", b.text)
	return language
}

func (b block) isIn(language document.Language) bool {
	own := b.language()
	// CUDA's sources may well have a lerp of their own.
	if own != "" {
		return own == language || own == document.HLSL && language == document.CUDA && !strings.EqualFold(b.tag, "hlsl")
	}
	return codeTags.MatchString(b.tag) && codeSign.MatchString(b.text)
}

// chosenLanguage is the given one if a block has it, or else the first that any has.
func chosenLanguage(blocks []block, given document.Language) document.Language {
	chosen := given
	for _, b := range slices.Backward(blocks) {
		if language := b.language(); language == given {
			return given
		} else if language != "" {
			chosen = language
		}
	}
	return chosen
}

// explainFence keeps every block. One that is not in the code's language stays as a comment.
func explainFence(doc document.Document) *Cause {
	blocks := fencedBlocks(doc.Source)
	if len(blocks) == 0 {
		return nil
	}
	language := chosenLanguage(blocks, doc.Language)
	comment := "// "
	if language == document.LLVM {
		comment = "; "
	}
	hasCode := slices.ContainsFunc(blocks, func(b block) bool { return b.isIn(language) })
	var texts []string
	for _, b := range blocks {
		text := strings.TrimSuffix(b.text, "\n")
		if hasCode && !b.isIn(language) {
			text = comment + strings.ReplaceAll(text, "\n", "\n"+comment)
		}
		texts = append(texts, text+"\n")
	}
	return causeAt(blocks[0].line, false, "this is Markdown, with the code between ``` lines",
		"Keep only the code", sourcePatch(doc, strings.Join(texts, "\n")))
}
