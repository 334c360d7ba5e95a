// Package pages reads HTML and CSS: what they refer to, and what is wrong with them.
package pages

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"forge/internal/task"
	"forge/internal/text"
)

var (
	voidElements = text.Words(`area base br col embed hr img input link meta param source track wbr`)
	// optionalEnds are the elements whose end tag HTML lets one leave out.
	optionalEnds = text.Words(`html head body p li dt dd option optgroup thead tbody tfoot tr td th colgroup caption rt rp`)
	// endsParagraph are the elements before which a browser closes an open <p>.
	endsParagraph = text.Words(`address article aside blockquote details div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr main nav ol p pre section table ul`)

	templateSyntax = regexp.MustCompile(`\{\{|\{%|<%|<\?(php|=)|\bth:\w+=`)
	documentStart  = regexp.MustCompile(`(?i)<(!doctype|html|head|body)[\s>]`)
)

// Page is an HTML file, as its tags come.
type Page struct {
	Path     string
	Elements []*Element
	// IsDocument tells a page from a fragment. IsTemplate says that a server fills it in, so its tags may not pair up.
	IsDocument, IsTemplate bool
	hasDoctype             bool
	faults                 []task.Finding
}

// Element is a start tag, with the text up to its end.
type Element struct {
	Name, Tag  string
	Attributes map[string]string
	Line       int
	Parent     *Element
	// Code is the text of a script or a style sheet, which starts on CodeLine.
	Code     string
	CodeLine int
	hasText  bool
}

// Read reads a page.
func Read(path, source string) *Page {
	p := &Page{Path: path, IsDocument: documentStart.MatchString(source)}
	tokens := html.NewTokenizer(strings.NewReader(source))
	var open *Element
	for line := 1; tokens.Next() != html.ErrorToken; {
		raw := string(tokens.Raw())
		token := tokens.Token()
		isCode := token.Type == html.TextToken && open.is("script", "style")
		p.IsTemplate = p.IsTemplate || !isCode && !open.within("code", "pre") && templateSyntax.MatchString(raw)
		switch token.Type {
		case html.DoctypeToken:
			p.hasDoctype = true
		case html.StartTagToken, html.SelfClosingTagToken:
			open = p.start(token, raw, line, open)
		case html.EndTagToken:
			open = p.end(token.Data, line, open)
		case html.TextToken:
			if isCode {
				open.Code, open.CodeLine = raw, line
			} else if strings.TrimSpace(token.Data) != "" {
				open.markText()
			}
		}
		line += strings.Count(raw, "\n")
	}
	p.closeUpTo(open, nil)
	return p
}

func (p *Page) start(token html.Token, raw string, line int, open *Element) *Element {
	if open.is("p") && endsParagraph[token.Data] || open.is(token.Data) && optionalEnds[token.Data] {
		open = open.Parent
	}
	element := &Element{Name: token.Data, Tag: raw, Attributes: map[string]string{}, Line: line, Parent: open}
	for _, attribute := range slices.Backward(token.Attr) { // of two with one name, the first counts
		element.Attributes[attribute.Key] = attribute.Val
		if strings.ContainsAny(attribute.Key, `<"'`) {
			p.malformed(line, "the tag <%s> lacks a closing > or a quote", token.Data)
		}
	}
	p.Elements = append(p.Elements, element)
	if element.Attributes["alt"]+element.Attributes["aria-label"] != "" {
		open.markText()
	}
	if voidElements[token.Data] || token.Type == html.SelfClosingTagToken && element.within("svg", "math") {
		return open
	}
	return element
}

func (p *Page) end(name string, line int, open *Element) *Element {
	switch match := open.nearest(func(e *Element) bool { return e.Name == name }); {
	case match != nil:
		p.closeUpTo(open, match)
		return match.Parent
	case name == "p":
		p.malformed(line, "</p> has no open <p>; a block inside a paragraph ends it")
	case !optionalEnds[name] && !voidElements[name]:
		p.malformed(line, "</%s> closes nothing", name)
	}
	return open
}

func (p *Page) closeUpTo(open, outer *Element) {
	for ; open != outer; open = open.Parent {
		if !optionalEnds[open.Name] {
			p.malformed(open.Line, "<%s> is not closed", open.Name)
		}
	}
}

func (p *Page) malformed(line int, format string, args ...any) {
	p.faults = append(p.faults, task.Fault("malformed-html", p.Path, line, fmt.Sprintf(format, args...)))
}

func (p *Page) first(names ...string) *Element {
	if i := slices.IndexFunc(p.Elements, func(e *Element) bool { return e.is(names...) }); i >= 0 {
		return p.Elements[i]
	}
	return nil
}

func (e *Element) is(names ...string) bool { return e != nil && slices.Contains(names, e.Name) }

// maxNesting bounds the walk up from an element. Browsers nest no deeper.
const maxNesting = 512

// nearest returns the element itself, or the innermost one around it, that passes a test; or nil.
func (e *Element) nearest(test func(*Element) bool) *Element {
	for depth := 0; e != nil && depth < maxNesting; e, depth = e.Parent, depth+1 {
		if test(e) {
			return e
		}
	}
	return nil
}

func (e *Element) within(names ...string) bool {
	return e.nearest(func(outer *Element) bool { return outer.is(names...) }) != nil
}

func (e *Element) has(attribute string) bool {
	_, present := e.Attributes[attribute]
	return present
}

func (e *Element) markText() {
	for ; e != nil && !e.hasText; e = e.Parent {
		if e.hasText = true; e.is("noscript", "template") {
			return
		}
	}
}
