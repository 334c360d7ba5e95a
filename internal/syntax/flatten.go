package syntax

/*
#include <stdbool.h>
#include <stdint.h>

// These are declared in tree-sitter's api.h, and linked from the sitter package.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);

typedef struct { uint32_t start, end, depth; uint16_t symbol, field; } flat_node;

// flatten lists the nodes that are named or have a field, in source order, and returns how many there are.
static uint32_t flatten(TSNode root, flat_node *out, uint32_t room) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	uint32_t count = 0, depth = 0;
	while (count < room) {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		uint16_t field = ts_tree_cursor_current_field_id(&cursor);
		if (field != 0 || ts_node_is_named(node)) {
			out[count++] = (flat_node){ts_node_start_byte(node), ts_node_end_byte(node), depth, ts_node_symbol(node), field};
			if (ts_tree_cursor_goto_first_child(&cursor)) {
				depth++;
				continue;
			}
		}
		while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
			if (!ts_tree_cursor_goto_parent(&cursor)) {
				room = 0;
				break;
			}
			depth--;
		}
	}
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// flatNode is C's flat_node.
type flatNode struct {
	start, end, depth uint32
	symbol, field     uint16
}

// flatten reads a whole tree in one call into C. Through the sitter package that takes ten calls for each node, which
// cost more than parsing does.
func flatten(root *sitter.Node) []flatNode {
	node := *(*C.TSNode)(unsafe.Pointer(root)) // a sitter.Node starts with its TSNode
	flat := make([]flatNode, C.ts_node_descendant_count(node))
	return flat[:C.flatten(node, (*C.flat_node)(unsafe.Pointer(&flat[0])), C.uint32_t(len(flat)))]
}
