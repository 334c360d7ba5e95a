package syntax

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
)

const (
	// maxDepth bounds the recursion of everything that walks a tree.
	maxDepth     = 1000
	parseTimeout = 20 * time.Second
)

// File is one parsed file.
type File struct {
	Path     string
	Language Language
	Source   string
	Root     *Node
	Comments []*Node
	Imports  []Dependency
	Calls    []Call

	byClass  [classes][]*Node
	bindings map[variable][]Binding
	// wildcard is the last module whose names were all imported.
	wildcard string
}

// Parse parses a file in the language that its name tells.
func Parse(name string, source []byte) (*File, error) {
	dialect, known := dialects[extension(name)]
	if !known {
		return nil, fmt.Errorf("%s is in no language that Forge parses", name)
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(dialect.grammar())
	parser.SetOperationLimit(int(parseTimeout.Microseconds()))
	// A context that can end would leave a goroutine behind that writes to the closed parser.
	parsed, err := parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		return nil, err
	}
	defer parsed.Close()
	file := &File{Path: name, Language: dialect.language, Source: string(source), bindings: map[variable][]Binding{}}
	c := converter{file: file, source: file.Source, cursor: sitter.NewTreeCursor(parsed.RootNode()), line: 1, kinds: map[sitter.Symbol]kind{}}
	defer c.cursor.Close()
	if file.Root = c.convert(nil, 0); c.tooDeep {
		return nil, errors.New("it is nested too deeply")
	}
	file.readImports()
	file.readBindings()
	file.readCalls()
	return file, nil
}

// All returns the file's nodes of a class, in source order.
func (f *File) All(class Class) []*Node { return f.byClass[class] }

// Inside returns the nodes of a class that start within a node.
func (f *File) Inside(n *Node, class Class) []*Node {
	return between(f.byClass[class], n, func(n *Node) int { return n.Start })
}

// CommentsIn returns the comments within a node, and the one that follows on its last line.
func (f *File) CommentsIn(n *Node) []*Node {
	rest, _, _ := strings.Cut(f.Source[n.End():], "\n")
	return between(f.Comments, &Node{Start: n.Start, Text: f.Source[n.Start : n.End()+len(rest)]}, func(n *Node) int { return n.Start })
}

// between returns those of the items, which are in source order, that start within a node.
func between[T any](items []T, n *Node, start func(T) int) []T {
	if n == nil {
		return nil
	}
	compare := func(item T, offset int) int { return start(item) - offset }
	from, _ := slices.BinarySearchFunc(items, n.Start, compare)
	to, _ := slices.BinarySearchFunc(items, n.End(), compare)
	return items[from:to]
}

// converter copies tree-sitter's tree into Go. Every question to that tree is a call into C, so it asks few.
type converter struct {
	file    *File
	source  string
	cursor  *sitter.TreeCursor
	kinds   map[sitter.Symbol]kind
	spare   []Node
	tooDeep bool
	// line is the number of the line at offset, which only moves on.
	line, offset int
}

type kind struct {
	name  string
	class Class
	named bool
}

// convert returns the node under the cursor, or nil for punctuation and comments.
func (c *converter) convert(parent *Node, depth int) *Node {
	from := c.cursor.CurrentNode()
	kind := c.kindOf(from)
	if !kind.named && kind.class == Other {
		return nil
	}
	role := c.cursor.CurrentFieldName()
	if !kind.named {
		if kind.class = Other; role == "" {
			return nil
		}
	}
	start := int(from.StartByte())
	c.line += strings.Count(c.source[min(c.offset, start):start], "\n")
	c.offset = start
	if len(c.spare) == 0 {
		c.spare = make([]Node, 256)
	}
	node := &c.spare[0]
	c.spare = c.spare[1:]
	*node = Node{Kind: kind.name, Role: role, Text: c.source[start:from.EndByte()], Line: c.line, Start: start, Parent: parent, class: kind.class}
	if kind.name == "comment" {
		c.file.Comments = append(c.file.Comments, node)
		return nil
	}
	if kind.class != Other {
		c.file.byClass[kind.class] = append(c.file.byClass[kind.class], node)
	}
	if c.tooDeep = c.tooDeep || depth > maxDepth; c.tooDeep || kind.class == Name || !c.cursor.GoToFirstChild() {
		return node
	}
	for more := true; more; more = c.cursor.GoToNextSibling() {
		if child := c.convert(node, depth+1); child != nil {
			node.Children = append(node.Children, child)
		}
	}
	c.cursor.GoToParent()
	return node
}

// kindOf describes a node's symbol. Of the unnamed ones, only those that may be operators get a class.
func (c *converter) kindOf(n *sitter.Node) kind {
	symbol := n.Symbol()
	k, seen := c.kinds[symbol]
	if !seen {
		k = kind{name: n.Type(), named: n.IsNamed()}
		if k.named {
			k.class = classOfKind[k.name]
		} else if len(k.name) != 1 || !strings.Contains(`(){}[].,:;"'`, k.name) {
			k.class = Binary
		}
		c.kinds[symbol] = k
	}
	return k
}
