// Package syntax parses source into trees for rules to query. It never decides whether a file is valid: tree-sitter
// accepts some broken code and rejects some good code, so that is left to each language's own parser.
package syntax

import (
	"context"
	"iter"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

// Node is a piece of syntax. Trees are plain Go values that never change, so any number of goroutines may read one.
// The methods accept a nil Node, which lets a rule follow a path and test only its end.
type Node struct {
	Kind string
	// Role is the grammar's name for the node's place in its parent, such as "body", or empty.
	Role     string
	Text     string
	Line     int
	Parent   *Node
	Children []*Node // the named ones and those with a role, without comments
}

// Tree is one parsed file.
type Tree struct {
	Root     *Node
	Comments []*Node
}

func parse(source []byte, language *sitter.Language) (*Tree, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(language)
	// A context that can end would leave a goroutine behind that writes to the closed parser.
	parsed, err := parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		return nil, err
	}
	defer parsed.Close()
	cursor := sitter.NewTreeCursor(parsed.RootNode())
	defer cursor.Close()
	tree := &Tree{}
	tree.Root = tree.convert(cursor, string(source), nil)
	return tree, nil
}

func (t *Tree) convert(cursor *sitter.TreeCursor, source string, parent *Node) *Node {
	from := cursor.CurrentNode()
	node := &Node{
		Kind: from.Type(), Role: cursor.CurrentFieldName(), Parent: parent,
		Text: source[from.StartByte():from.EndByte()], Line: int(from.StartPoint().Row) + 1,
	}
	if !cursor.GoToFirstChild() {
		return node
	}
	for more := true; more; more = cursor.GoToNextSibling() {
		if !cursor.CurrentNode().IsNamed() && cursor.CurrentFieldName() == "" {
			continue
		}
		if child := t.convert(cursor, source, node); child.Kind == "comment" {
			t.Comments = append(t.Comments, child)
		} else {
			node.Children = append(node.Children, child)
		}
	}
	cursor.GoToParent()
	return node
}

// Is reports whether the node is of one of these kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Source returns the node's text.
func (n *Node) Source() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Child returns the first child in this role, or nil.
func (n *Node) Child(role string) *Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Role == role {
				return child
			}
		}
	}
	return nil
}

// Enclosing returns the nearest ancestor of one of these kinds, or nil.
func (n *Node) Enclosing(kinds ...string) *Node {
	for n != nil {
		if n = n.Parent; n.Is(kinds...) {
			break
		}
	}
	return n
}

// Find yields the nodes of these kinds at or under n, in source order.
func (n *Node) Find(kinds ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.find(kinds, yield) }
}

func (n *Node) find(kinds []string, yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if n.Is(kinds...) && !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.find(kinds, yield) {
			return false
		}
	}
	return true
}
