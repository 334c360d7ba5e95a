package rules

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
)

// A block counts from this many lines and characters of code, without comments and indentation.
const (
	minBlockLines      = 8
	minBlockCharacters = 160
)

// DuplicateBlock spans files, so it has Blocks and Duplicates for a find function.
var DuplicateBlock = Rule{
	ID: "duplicate-block", Check: task.Lint, Severity: task.SeverityWarning, Confidence: high,
	Message: "these lines repeat other ones",
	Fix:     "Move them into one function, and call it from both places",
}

// Block is a run of whole statements in a function, known by the hash of its code.
type Block struct {
	hash        uint64
	first, last int32
}

// Blocks returns, from each statement on, the shortest run that is long enough to count.
func Blocks(file *syntax.File) (blocks []Block) {
	lines := codeLines(file)
	for _, body := range file.All(syntax.Block) {
		if body.Within(syntax.Function) == nil {
			continue
		}
		statements := slices.DeleteFunc(slices.Clone(body.Children), func(n *syntax.Node) bool { return n.Role != "" || isDocstring(n) })
		for i, first := range statements {
			if block, ok := shortestBlock(lines, first.Line, statements[i:]); ok {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

func shortestBlock(lines []string, first int, statements []*syntax.Node) (Block, bool) {
	hash, count, characters, next := fnv.New64a(), 0, 0, first
	for _, statement := range statements[:min(len(statements), 4*minBlockLines)] {
		for last := statement.Line + strings.Count(statement.Text, "\n"); next <= min(last, len(lines)); next++ {
			line := lines[next-1]
			hash.Write([]byte(line))
			if characters += len(line); len(line) > 2 { // a closing bracket is no line of code
				count++
			}
		}
		if count >= minBlockLines && characters >= minBlockCharacters {
			return Block{hash.Sum64(), int32(first), int32(next - 1)}, true
		}
	}
	return Block{}, false
}

// codeLines returns a file's lines without comments and the space around them.
func codeLines(file *syntax.File) []string {
	code := []byte(file.Source)
	for _, comment := range file.Comments {
		for i := comment.Start; i < comment.End(); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	lines := strings.Split(string(code), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

// Duplicates reports each later copy of a block. The files are in the order in which they count as earlier.
func Duplicates(files []string, blocksOf func(file string) []Block) (findings []task.Finding) {
	type place struct{ file, first, last int32 }
	originals := map[uint64]place{}
	for i, file := range files {
		blocks := slices.SortedFunc(slices.Values(blocksOf(file)), func(a, b Block) int { return cmp.Compare(a.first, b.first) })
		reportedTo := int32(0)
		for _, block := range blocks {
			original, seen := originals[block.hash]
			if !seen {
				originals[block.hash] = place{int32(i), block.first, block.last}
			}
			if !seen || original.file == int32(i) && original.last >= block.first {
				continue
			}
			if block.first > reportedTo {
				finding := DuplicateBlock.findingAt(file, int(block.first))
				finding.Message = fmt.Sprintf("these lines repeat those at %s:%d", files[original.file], original.first)
				findings = append(findings, finding)
			}
			reportedTo = max(reportedTo, block.last)
		}
	}
	return findings
}
