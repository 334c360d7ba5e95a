package main

import (
	"context"
	"path/filepath"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"forge/internal/text"
)

var (
	grammars = map[string]*sitter.Language{
		".py": python.GetLanguage(), ".go": golang.GetLanguage(), ".ts": typescript.GetLanguage(), ".tsx": tsx.GetLanguage(),
	}
	// wholes are the nodes that count as one token, whatever they hold.
	wholes = text.Words("string template_string regex interpreted_string_literal raw_string_literal predefined_type")
)

// token is a leaf of a tree. A name or a literal is an operand; the rest is punctuation, operators and keywords.
type token struct {
	start, end int
	isOperand  bool
}

// tree is a file as tree-sitter reads it, which owes nothing to the scanner that guides the repair.
type tree struct {
	// shape has every node and token, but for comments and the commas and semicolons that the nodes imply.
	shape   string
	tokens  []token
	isSound bool
}

func readTree(ctx context.Context, name, source string) (tree, error) {
	root, err := sitter.ParseCtx(ctx, []byte(source), grammars[filepath.Ext(name)])
	if err != nil {
		return tree{}, err
	}
	t := tree{isSound: !root.HasError()}
	var shape strings.Builder
	var walk func(*sitter.Node)
	walk = func(n *sitter.Node) {
		switch kind, content := n.Type(), strings.TrimSpace(source[n.StartByte():n.EndByte()]); {
		case kind == "comment" || content == "":
		case n.ChildCount() == 0 || wholes[kind]:
			t.tokens = append(t.tokens, token{int(n.StartByte()), int(n.EndByte()), n.IsNamed()})
			if content != "," && content != ";" {
				shape.WriteString(content + " ")
			}
		default:
			shape.WriteString("(" + kind + " ")
			for i := range int(n.ChildCount()) {
				walk(n.Child(i))
			}
			shape.WriteString(")")
		}
	}
	walk(root)
	t.shape = shape.String()
	return t, nil
}
