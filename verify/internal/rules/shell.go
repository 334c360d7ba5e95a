package rules

import (
	"path"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var (
	alwaysShell = text.Words(`os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell
		child_process.exec child_process.execSync shelljs.exec`)
	maybeShell = text.Words(`subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen
		asyncio.create_subprocess_exec os/exec.Command os/exec.CommandContext
		child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync`)
	shells = text.Words(`sh bash zsh dash cmd cmd.exe powershell`)
)

var shellFromStrings = Rule{
	ID: "shell-from-strings", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "a shell command is built from values",
	Fix:     "Run the program with a list of arguments, and no shell",
	needs:   []string{"system(|system as|import system|, system|os.system|popen|subprocess|child_process|shelljs|os/exec"},
	find: calls(func(s Source, call syntax.Call) bool {
		if !alwaysShell[call.Name] && !maybeShell[call.Name] {
			return false
		}
		if alwaysShell[call.Name] || call.Argument(-1, "shell").Is("true") {
			list := call.Argument(1, "")
			return s.isOpen(call.Argument(0, "args")) || list.Is("array") && s.isOpen(list)
		}
		return s.isOpen(script(call))
	}),
}

// script returns what follows `sh -c` in a call's arguments, or nil.
func script(call syntax.Call) *syntax.Node {
	var words []*syntax.Node
	for _, argument := range call.Arguments() {
		if argument.Class() == syntax.List {
			words = append(words, argument.Children...)
		} else {
			words = append(words, argument)
		}
	}
	i := slices.IndexFunc(words, func(word *syntax.Node) bool { return shells[path.Base(syntax.Unquoted(word))] })
	if i >= 0 && i+2 < len(words) && slices.Contains([]string{"-c", "-lc", "-ec", "/c", "/C", "-Command"}, syntax.Unquoted(words[i+1])) {
		return words[i+2]
	}
	return nil
}
