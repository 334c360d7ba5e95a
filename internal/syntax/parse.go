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
	parsed, err := dialect.parse(source)
	if err != nil {
		return nil, err
	}
	defer parsed.Close()
	file := &File{Path: name, Language: dialect.language, Source: string(source), bindings: map[variable][]Binding{}}
	if err := file.build(flatten(parsed.RootNode()), dialect.grammar()); err != nil {
		return nil, err
	}
	file.readImports()
	file.readBindings()
	file.readCalls()
	return file, nil
}

// parse returns a tree for the caller to close.
func (d dialect) parse(source []byte) (*sitter.Tree, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(d.grammar().language)
	parser.SetOperationLimit(int(parseTimeout.Microseconds()))
	// A context that can end would leave a goroutine behind that writes to the closed parser.
	return parser.ParseCtx(context.Background(), nil, source)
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

// build makes the file's tree from a list of its nodes.
func (f *File) build(flat []flatNode, grammar *grammar) error {
	nodes, children := make([]Node, len(flat)), make([]*Node, len(flat))
	// counts holds how many children each node has, so that they can share one array.
	counts, path := make([]int, len(flat)), make([]int, maxDepth+1)
	for i, from := range flat {
		if from.depth > maxDepth {
			return errors.New("it is nested too deeply")
		}
		if path[from.depth] = i; from.depth > 0 {
			counts[path[from.depth-1]]++
		}
	}
	line, offset := 1, 0 // the number of the line at an offset, which only moves on
	for i, from := range flat {
		start, node, kind := int(from.start), &nodes[i], grammar.kind(from.symbol)
		line, offset = line+strings.Count(f.Source[min(offset, start):start], "\n"), start
		*node = Node{Kind: kind.name, Role: grammar.fields[from.field], Text: f.Source[start:from.end], Line: line, Start: start, class: kind.class}
		node.Children, children = children[:0:counts[i]], children[counts[i]:]
		if path[from.depth] = i; from.depth > 0 {
			node.Parent = &nodes[path[from.depth-1]]
		}
		switch {
		case kind.name == "comment":
			f.Comments = append(f.Comments, node)
		case node.Parent != nil:
			node.Parent.Children = append(node.Parent.Children, node)
		}
		if kind.class != Other {
			f.byClass[kind.class] = append(f.byClass[kind.class], node)
		}
	}
	f.Root = &nodes[0]
	return nil
}
