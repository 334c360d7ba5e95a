package syntax

import sitter "github.com/smacker/go-tree-sitter"

// Damage returns the offsets at which tree-sitter, to get through a file, made up a token or began or ceased to skip
// some. They hint at an error's cause, which a parser that stops at the first impossible token may have passed.
func Damage(name string, source []byte) []int {
	dialect, known := dialects[extension(name)]
	if !known {
		return nil
	}
	tree, err := dialect.parse(source)
	if err != nil {
		return nil
	}
	defer tree.Close()
	var offsets []int
	for pending := []*sitter.Node{tree.RootNode()}; len(pending) > 0; pending = pending[1:] {
		node := pending[0]
		if node.IsMissing() || node.IsError() {
			offsets = append(offsets, int(node.StartByte()), int(node.EndByte()))
		}
		for i := range int(node.ChildCount()) {
			if child := node.Child(i); child.HasError() {
				pending = append(pending, child)
			}
		}
	}
	return offsets
}
