package stub

import (
	"slices"

	"forge/internal/syntax"
)

// restorer gives old text back, with what it uses and the model removed.
type restorer struct {
	before, after *module
	definitions   map[string][]lost         // by name: what only the old module binds
	methods       map[[2]string][]function  // by scope and name: what only the old classes have
	actions       map[string][]*syntax.Node // by actKey: what only the old module does
	needed        []splice
}

type lost struct {
	source    string
	statement *syntax.Node
}

func newRestorer(before, after *module) *restorer {
	r := &restorer{before: before, after: after, definitions: map[string][]lost{}, methods: map[[2]string][]function{}, actions: map[string][]*syntax.Node{}}
	for _, statement := range before.statements {
		for _, d := range before.definitions(statement) {
			r.definitions[d.name] = append(r.definitions[d.name], lost{d.source, statement})
		}
		if before.role(statement) == acts && !after.sources[statement.Text] {
			r.actions[actKey(statement)] = append(r.actions[actKey(statement)], statement)
		}
	}
	for _, statement := range after.statements {
		for _, d := range after.definitions(statement) {
			delete(r.definitions, d.name)
		}
	}
	for _, f := range before.functions {
		if key := [2]string{f.scope, f.name}; after.byKey[f.key] == nil && isMethod(f.Node) {
			r.methods[key] = append(r.methods[key], f)
		}
	}
	return r
}

func isMethod(n *syntax.Node) bool {
	return n.Is("method_definition") && n.Parent.Is("class_body") || n.Is("function_definition") && n.Enclosing("class_definition") != nil
}

// action returns the old version of a changed action, and mutes a new one.
func (r *restorer) action(statement *syntax.Node) splice {
	key := actKey(statement)
	if len(r.actions[key]) == 0 {
		return r.after.mute(statement)
	}
	old := r.actions[key][0]
	r.actions[key] = r.actions[key][1:]
	r.need(old, function{statement: statement})
	return r.after.restore(r.before, r.after, old, statement)
}

func (r *restorer) function(old *syntax.Node, f function) splice {
	r.need(decorated(old), f)
	return r.after.restore(r.before, r.after, old, f.Node)
}

// need brings back, above the function that uses them, the names in old text that are gone, and those that they use.
func (r *restorer) need(old *syntax.Node, user function) {
	for n := range old.Find("identifier", "type_identifier", "shorthand_property_identifier", "property_identifier", "private_property_identifier") {
		if key := [2]string{user.scope, n.Text}; isMethod(user.Node) {
			methods := r.methods[key]
			delete(r.methods, key)
			for _, method := range methods {
				r.need(decorated(method.Node), user)
				r.needed = append(r.needed, r.after.above(r.after, decorated(user.Node), r.after.method(r.before, r.after, method.Node, user.Node)))
			}
		}
		if n.Is("property_identifier") || n.Role == "attribute" {
			continue
		}
		found := r.definitions[n.Text]
		delete(r.definitions, n.Text)
		for _, d := range found {
			r.bringBack(d, user)
		}
	}
}

func (r *restorer) bringBack(d lost, user function) {
	if d.source == d.statement.Text { // it binds its other names too, and may not do so twice
		for _, other := range r.before.definitions(d.statement) {
			r.definitions[other.name] = slices.DeleteFunc(r.definitions[other.name], func(l lost) bool { return l.statement == d.statement })
		}
		r.need(d.statement, function{statement: user.statement})
	}
	top := user.statement
	for top.Parent.Parent != nil {
		top = top.Parent
	}
	r.needed = append(r.needed, r.after.above(r.after, top, d.source))
}
