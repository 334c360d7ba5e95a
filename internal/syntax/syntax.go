// Package syntax parses Python, Go, JavaScript and TypeScript into trees for rules to query. The trees never decide
// whether a file is valid: tree-sitter accepts some broken code and rejects some good code, so that is left to each
// language's own parser.
package syntax

import (
	"iter"
	"slices"
)

// Node is a piece of syntax. Trees are plain Go values that never change, so any number of goroutines may read one.
// The methods accept a nil Node, which lets a rule follow a path and test only its end.
type Node struct {
	Kind string
	// Role is the grammar's name for the node's place in its parent, such as "body", or empty.
	Role     string
	Text     string
	Line     int
	Start    int // in bytes
	Parent   *Node
	Children []*Node // the named ones and those with a role, without comments
	class    Class
}

// Is reports whether the node is of one of these kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Class returns what the node is in any language.
func (n *Node) Class() Class {
	if n == nil {
		return Other
	}
	return n.class
}

// Source returns the node's text.
func (n *Node) Source() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// End returns the offset just past the node.
func (n *Node) End() int { return n.Start + len(n.Text) }

// Holds reports whether other lies within the node.
func (n *Node) Holds(other *Node) bool {
	return n != nil && other != nil && n.Start <= other.Start && other.End() <= n.End()
}

// Parts returns the node's children.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Child returns the first child in this role, or nil.
func (n *Node) Child(role string) *Node {
	for _, child := range n.Parts() {
		if child.Role == role {
			return child
		}
	}
	return nil
}

// At returns the child at a position, counted from the end if negative, or nil.
func (n *Node) At(position int) *Node {
	if position < 0 {
		position += len(n.Parts())
	}
	if position < 0 || position >= len(n.Parts()) {
		return nil
	}
	return n.Children[position]
}

// Bare returns the expression inside any brackets, casts and awaits.
func (n *Node) Bare() *Node {
	for n.Class() == Wrapper || n.Is("expression_list") && len(n.Children) == 1 {
		n = n.At(0)
	}
	return n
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

// Within returns the nearest ancestor of a class, or nil.
func (n *Node) Within(class Class) *Node {
	for n != nil {
		if n = n.Parent; n.Class() == class {
			break
		}
	}
	return n
}

// Find yields the nodes of these kinds at or under n, in source order.
func (n *Node) Find(kinds ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.find(kinds, yield) }
}

// Has reports whether n is, or holds, a node of one of these kinds.
func (n *Node) Has(kinds ...string) bool {
	return !n.find(kinds, func(*Node) bool { return false })
}

func (n *Node) find(kinds []string, yield func(*Node) bool) bool {
	if n.Is(kinds...) && !yield(n) {
		return false
	}
	for _, child := range n.Parts() {
		if !child.find(kinds, yield) {
			return false
		}
	}
	return true
}
