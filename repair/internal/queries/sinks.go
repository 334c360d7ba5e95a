package queries

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
)

// sink is a call that may run SQL, and the way in which it takes values.
type sink struct {
	sql    *syntax.Node
	driver *driver // nil if it is not known
	// isPart tells that it takes a condition, and not a statement.
	isPart bool
	// refusal says why it can take no values.
	refusal string

	// holder is the call that takes the values, and given those that it has.
	holder syntax.Call
	given  []*syntax.Node
	// If it has none, new ones go in at an offset between two texts.
	at            int
	before, after string
	isVariadic    bool
	// also has the edits that go with them.
	also []rewrite.Edit
}

var methods = map[syntax.Language]text.Set{
	syntax.Python: text.Words(`execute executemany executescript exec_driver_sql execute_fetchall execute_insert raw RawSQL text read_sql
		read_sql_query fetch fetchrow fetchval fetch_all fetch_one fetch_val`),
	syntax.JavaScript: text.Words(`query execute exec run all get each prepare raw whereRaw andWhereRaw orWhereRaw havingRaw orderByRaw joinRaw
		any one many none oneOrNone manyOrNone queryRawUnsafe executeRawUnsafe unsafe`),
	syntax.Go: text.Words(`Query QueryRow QueryContext QueryRowContext Exec ExecContext Prepare PrepareContext Queryx QueryRowx QueryxContext
		QueryRowxContext MustExec MustExecContext Get Select GetContext SelectContext Raw Where Or Not Having Order`),
}

var (
	partMethod = regexp.MustCompile(`.Raw$|^(Where|Or|Not|Having|Order|RawSQL|text)$`)
	connection = regexp.MustCompile(`(?i)(cursor(\(\))?|cur|conn|connection|pool|client|tx)$`)
	promised   = regexp.MustCompile(`promisify\(.*\.(all|get|run|query)\b`)
	contextual = regexp.MustCompile(`(?i)^(c|[\w.]*(ctx|context)[\w.]*(\(\))?)$`)
)

func (s *survey) sinksIn(file *syntax.File) (found []*sink) {
	known := s.driversOf(file)
	for _, call := range file.Calls {
		if len(call.Arguments()) == 0 {
			continue
		}
		d := agreed(known)
		own := owners(file.Language, []string{call.Name})
		if len(own) > 0 && !own[0].isLayer {
			d = own[0]
		}
		name := origins.LastWord(call.At(0))
		var k *sink
		if h := s.helpers[helperName{file.Language, name}]; h != nil && len(own) == 0 && h.isCalledBy(file, call) {
			k = h.sink(file, call, name)
		} else if isDriverCall(file, call) {
			k = driverSink(file, call, layered(call, known, d))
		}
		if k != nil && k.sql != nil && k.sql.Class() != syntax.Pair {
			found = append(found, k)
		}
	}
	return found
}

func isDriverCall(file *syntax.File, call syntax.Call) bool {
	switch {
	case file.Language == syntax.Python && call.Method == "text":
		return sqlAlchemy.owns(call.Name) || strings.HasSuffix(call.Receiver().Source(), "db")
	case call.Receiver() == nil && promised.MatchString(origins.Value(file, call.At(0)).Source()):
		return true
	}
	return methods[file.Language][call.Method] && (call.Receiver() != nil || strings.Contains(call.Name, "."))
}

// layered returns the layer whose own method is called, and else the driver beneath.
func layered(call syntax.Call, known []*driver, beneath *driver) *driver {
	receiver := strings.ToLower(call.Receiver().Source())
	switch method := call.Method; {
	case method == "text", method == "fetch_all", method == "fetch_one", method == "fetch_val",
		slices.Contains(known, sqlAlchemy) && method == "execute" && (strings.HasSuffix(receiver, "session") || strings.HasPrefix(call.Name, "databases.")):
		return sqlAlchemy
	case beneath == sqlAlchemy && (method != "execute" || strings.Contains(receiver, "cur")):
		return nil // these go straight to a driver that only a URL names
	case django.owns(call.Name), slices.Contains(known, django) && (method == "raw" || method == "RawSQL"):
		return django
	case slices.Contains(known, gorm) && (!strings.Contains(call.Name, "sql") && method == "Exec" || method == "Raw" || partMethod.MatchString(method)):
		return gorm
	case slices.Contains(known, knex) && strings.HasSuffix(strings.ToLower(method), "raw"):
		return knex
	case slices.Contains(known, sequelize) && (strings.Contains(receiver, "sequelize") || sequelize.owns(call.Name)):
		return sequelize
	}
	return beneath
}

func driverSink(file *syntax.File, call syntax.Call, d *driver) *sink {
	position := 0
	if file.Language == syntax.Go {
		if strings.HasSuffix(call.Method, "Context") || contextual.MatchString(call.Arguments()[0].Text) {
			position++
		}
		if strings.HasPrefix(call.Method, "Get") || strings.HasPrefix(call.Method, "Select") {
			position++
		}
	}
	k := newSink(call, position, d)
	if k == nil {
		return nil
	}
	k.isPart = partMethod.MatchString(call.Method) && (d != nil && d.isLayer || file.Language != syntax.Go)
	k.isVariadic = d != nil && d.isVariadic
	switch rest := call.Arguments()[position+1:]; file.Language {
	case syntax.Python:
		k.takePython(call, rest)
	case syntax.JavaScript:
		k.takeJavaScript(file, call, rest)
	case syntax.Go:
		if k.given = rest; strings.HasPrefix(call.Method, "Prepare") {
			k.takePrepared(file, call)
		}
	}
	return k
}

func newSink(call syntax.Call, position int, d *driver) *sink {
	if position >= len(call.Arguments()) {
		return nil
	}
	sql := call.Arguments()[position]
	return &sink{sql: sql, driver: d, holder: call, at: sql.End(), before: ", "}
}

func (k *sink) takePython(call syntax.Call, rest []*syntax.Node) {
	switch outer := call.Parent.Parent; {
	case call.Method == "executemany", call.Method == "executescript":
		k.refusal = call.Method + " takes no single set of values; use execute"
	case call.Method == "text" && outer.Is("call") && call.Parent.At(0) == call.Node && takesText[origins.LastWord(outer.At(0))]:
		k.holder, k.at = syntax.Call{Node: outer}, call.End()
		k.takeList(call.Parent.Children[1:])
	case call.Method == "text":
		k.at, k.before, k.after, k.isVariadic = call.End(), ".bindparams(", ")", true
	case strings.HasPrefix(call.Method, "read_sql"):
		k.takeKeyword(call, "params")
	case k.isVariadic:
		k.given = slices.DeleteFunc(slices.Clone(rest), func(n *syntax.Node) bool { return n.Class() == syntax.Pair })
	default:
		k.takeList(rest)
	}
}

var (
	takesText     = text.Words(`execute scalar scalars`)
	valueKeywords = text.Words(`params parameters vars args values`)
)

func (k *sink) takeList(rest []*syntax.Node) {
	for i, n := range rest {
		switch {
		case n.Is("list_splat", "dictionary_splat"):
			k.refusal = "the call's other arguments are not spelt out"
		case n.Class() == syntax.Pair && valueKeywords[syntax.Key(n)]:
			k.given = []*syntax.Node{n.At(-1)}
		case i == 0 && n.Class() != syntax.Pair:
			k.given = rest[:1]
		}
	}
}

func (k *sink) takeKeyword(call syntax.Call, keyword string) {
	if given := call.Argument(-1, keyword); given != nil {
		k.given = []*syntax.Node{given}
	}
	k.at, k.before = call.Child("arguments").At(-1).End(), ", "+keyword+"="
}

func (k *sink) takeJavaScript(file *syntax.File, call syntax.Call, rest []*syntax.Node) {
	prepares := k.driver != nil && k.driver.prepares
	switch {
	case strings.HasSuffix(strings.ToLower(call.Method), "unsafe"):
		k.refusal = "use the tagged template in place of " + call.Method
	case call.Method == "prepare", call.Method == "query" && prepares:
		k.takePrepared(file, call)
	case call.Method == "exec" && prepares && call.Parent.Is("expression_statement"):
		k.also = []rewrite.Edit{rewrite.Replace(call.At(0).At(-1), "prepare")}
		k.at, k.before, k.after = call.End(), ".run(", ")"
	case call.Method == "exec":
		k.refusal = "exec takes no values; use a method that does"
	case k.driver == sequelize:
		k.takeOption(call, rest, "replacements")
	case k.sql.Is("object"):
		k.sql = cmp.Or(call.Argument(-1, "text"), call.Argument(-1, "sql"))
		if values := call.Argument(-1, "values"); values != nil {
			rest = []*syntax.Node{values}
		} else if strings.Contains(call.Arguments()[0].Text, "values") {
			k.refusal = "the query's values are not spelt out"
		}
		fallthrough
	default:
		k.takeBeforeCallback(file, rest)
	}
}

var callbackName = regexp.MustCompile(`(?i)^(cb|done|next|resolve|fn)$|callback|handler|^(on|handle)[A-Z]`)

func (k *sink) takeBeforeCallback(file *syntax.File, rest []*syntax.Node) {
	if len(rest) > 0 {
		if last := rest[len(rest)-1]; origins.Value(file, last).Class() == syntax.Function || callbackName.MatchString(origins.LastWord(last)) ||
			slices.ContainsFunc(file.Bindings(last), func(b syntax.Binding) bool { return b.Value.Class() == syntax.Function }) {
			k.takeBeforeCallback(file, rest[:len(rest)-1])
			return
		}
	}
	k.given, k.isVariadic = rest, k.isVariadic || len(rest) > 1
}

func (k *sink) takeOption(call syntax.Call, rest []*syntax.Node, key string) {
	switch given := call.Argument(-1, key); {
	case given != nil:
		k.given = []*syntax.Node{given}
	case len(rest) == 0:
		k.before, k.after = ", { "+key+": ", " }"
	case rest[0].Is("object") && rest[0].At(0) != nil && !strings.Contains(rest[0].Text, key) && !strings.Contains(rest[0].Text, "bind"):
		k.at, k.before = rest[0].At(-1).End(), ", "+key+": "
	default:
		k.refusal = "the query's options are not spelt out"
	}
}

var (
	runners = text.Words(`get all run each iterate execute Query QueryRow Exec QueryContext QueryRowContext ExecContext`)
	modes   = text.Words(`pluck raw expand safeIntegers`)
)

// takePrepared finds the one call that runs a prepared statement.
func (k *sink) takePrepared(file *syntax.File, call syntax.Call) {
	k.refusal = "the prepared statement is not run in exactly one place beside it; pass the values where it is run"
	statements := []*syntax.Node{call.Node}
	if site := call.Within(syntax.Assignment); site != nil && cmp.Or(site.Child("value"), site.Child("right")).Bare() == call.Node {
		name := site.At(0)
		if name.Is("expression_list") {
			name = name.At(0)
		}
		statements = slices.DeleteFunc(origins.Uses(file, name.Source(), site), func(n *syntax.Node) bool {
			return n.Parent.At(-1).Source() == "Close" || n.Parent.At(-1).Source() == "finalize"
		})
	}
	if len(statements) != 1 {
		return
	}
	n := statements[0]
	for n.Parent.Class() == syntax.Member && modes[n.Parent.At(-1).Source()] && n.Parent.Role == "function" {
		n = n.Parent.Parent
	}
	if n.Parent.Class() != syntax.Member || !runners[n.Parent.At(-1).Source()] || n.Parent.Role != "function" {
		return
	}
	k.holder, k.refusal, k.isVariadic = file.Call(n.Parent.Parent), "", true
	rest := k.holder.Arguments()
	k.at, k.before = k.holder.Child("arguments").Start+1, ""
	if strings.HasSuffix(k.holder.Method, "Context") && len(rest) > 0 {
		k.at, k.before, rest = rest[0].End(), ", ", rest[1:]
	} else if len(rest) > 0 {
		k.after = ", "
	}
	if k.given = rest; file.Language == syntax.JavaScript {
		k.takeBeforeCallback(file, rest)
	}
}

func (h *helper) isCalledBy(file *syntax.File, call syntax.Call) bool {
	receiver := call.Receiver()
	if h.isMethod {
		return receiver != nil && !connection.MatchString(receiver.Text)
	}
	return receiver == nil || !strings.ContainsAny(file.Resolve(receiver), "$(?") && !connection.MatchString(receiver.Text)
}

func (h *helper) sink(file *syntax.File, call syntax.Call, name string) *sink {
	k := newSink(call, h.sql, h.driver)
	if k == nil {
		return nil
	}
	switch rest := call.Arguments()[h.sql+1:]; {
	case h.values < 0:
		k.refusal = name + " takes no values; give it a parameter for them, and hand that to the driver"
	case h.values == h.sql+1 && h.isVariadic:
		k.given, k.isVariadic = slices.DeleteFunc(slices.Clone(rest), func(n *syntax.Node) bool { return n.Class() == syntax.Pair }), true
	case h.values == h.sql+1 && len(rest) > 0 && rest[0].Class() != syntax.Pair:
		k.given = rest[:1]
	case h.values == h.sql+1 && len(rest) == 0:
	case file.Language == syntax.Python && call.Argument(h.values, "") == nil:
		k.takeKeyword(call, h.keyword)
	default:
		k.refusal = name + " does not take its values right after the SQL"
	}
	return k
}
