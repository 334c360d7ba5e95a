package edit

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// file is a file's text with LF line ends and no byte order mark, and what it takes to save it as it was.
type file struct {
	text  string
	saved string            // with the file's own line ends and mark
	wide  encoding.Encoding // for UTF-16
}

func open(saved string) file {
	f := file{saved: saved}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if strings.HasPrefix(saved, mark) {
			f.wide = unicode.UTF16(order, unicode.IgnoreBOM)
			f.saved, _ = f.wide.NewDecoder().String(saved) // it replaces what it cannot decode
		}
	}
	f.text = plain(f.saved)
	return f
}

func plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
}

// save returns new text in the file's own form, unless it leaves out code.
func (f file) save(path, text string) (string, error) {
	if err := checkElisions(path, f.text, text); err != nil {
		return "", err
	}
	saved, marked := strings.CutPrefix(f.saved, byteOrderMark)
	if strings.Contains(saved, "\r\n") {
		text = withLineEnds(saved, text)
	}
	if marked {
		text = byteOrderMark + text
	}
	if f.wide != nil {
		return f.wide.NewEncoder().String(text)
	}
	return text, nil
}

// withLineEnds gives each line that a file had the end that it had, and a new line the end that most have.
func withLineEnds(saved, text string) string {
	usual := "\n"
	if 2*strings.Count(saved, "\r\n") >= strings.Count(saved, "\n") {
		usual = "\r\n"
	}
	olds, news := strings.SplitAfter(saved, "\n"), strings.SplitAfter(text, "\n")
	// Lines after the change pair up from the end, and the others in order, so that equal lines do not swap ends.
	o, n := len(olds), len(news)
	for ; o > 0 && n > 0 && strings.Replace(olds[o-1], "\r\n", "\n", 1) == news[n-1]; o, n = o-1, n-1 {
		news[n-1] = olds[o-1]
	}
	known := map[string][]string{}
	for _, line := range olds[:o] {
		key := strings.Replace(line, "\r\n", "\n", 1)
		known[key] = append(known[key], line)
	}
	for i, line := range news[:n] {
		if same := known[line]; len(same) > 0 {
			news[i], known[line] = same[0], same[1:]
		} else {
			news[i] = strings.Replace(line, "\n", usual, 1)
		}
	}
	return strings.Join(news, "")
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func filled(lines []string) []string {
	var kept []string
	for _, line := range lines {
		if !isBlank(line) {
			kept = append(kept, line)
		}
	}
	return kept
}

// squeezed is a line without regard to its white space.
func squeezed(line string) string { return strings.Join(strings.Fields(line), " ") }
