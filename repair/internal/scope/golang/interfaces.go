package golang

import (
	"go/types"
	"slices"
	"strings"
)

// Contract is a method of an interface, and the method by which some type satisfies it.
type Contract struct {
	Declared, Given types.Object
	// Interface is the interface's name, with its package.
	Interface string
}

// Contracts returns each way in which a method of this name satisfies an interface of the project or of the library.
func (p *Program) Contracts(name string) (all []Contract) {
	interfaces, holders := p.typesWith(name)
	for _, wanted := range interfaces {
		for _, holder := range holders {
			if satisfies(holder, wanted) {
				all = append(all, Contract{method(wanted, name), method(holder, name), types.TypeString(wanted, (*types.Package).Name)})
			}
		}
	}
	return all
}

// typesWith returns the interfaces that have a method, and the project's types that do.
func (p *Program) typesWith(name string) (interfaces, holders []types.Type) {
	note := func(t types.Type, isOwn bool) {
		if method(t, name) == nil {
			return
		} else if types.IsInterface(t) && !slices.Contains(interfaces, t) {
			interfaces = append(interfaces, t)
		}
		if isOwn && !slices.Contains(holders, t) {
			holders = append(holders, t)
		}
	}
	note(types.Universe.Lookup("error").Type(), false)
	for _, pkg := range p.Packages {
		for _, object := range pkg.Info.Defs {
			if _, isType := object.(*types.TypeName); isType {
				note(object.Type(), true)
			}
		}
		for _, typed := range pkg.Info.Types { // interfaces with no name, and those of the library that the code touches
			for _, t := range withParameters(typed.Type) {
				if types.IsInterface(t) {
					note(t, false)
				}
			}
		}
	}
	return interfaces, holders
}

func withParameters(t types.Type) []types.Type {
	all := []types.Type{t}
	if signature, ok := t.(*types.Signature); ok {
		for parameter := range signature.Params().Variables() {
			all = append(all, parameter.Type())
		}
	}
	return all
}

// method finds a method by its name alone, since a package has two forms: with its tests and without.
func method(t types.Type, name string) *types.Func {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for selection := range types.NewMethodSet(t).Methods() {
		if function, ok := selection.Obj().(*types.Func); ok && function.Name() == name {
			return function
		}
	}
	return nil
}

func satisfies(holder, wanted types.Type) bool {
	named, _ := wanted.(*types.Named)
	isGeneric := named != nil && named.TypeParams().Len() > 0 && named.TypeArgs().Len() == 0
	for selection := range types.NewMethodSet(wanted).Methods() {
		given := method(holder, selection.Obj().Name())
		if given == nil || !isGeneric && shape(given.Type()) != shape(selection.Obj().Type()) {
			return false
		}
	}
	return true
}

// shape spells a signature without the names of its parameters.
func shape(t types.Type) string {
	signature, ok := types.Unalias(t).(*types.Signature)
	if !ok {
		return strings.ReplaceAll(types.Unalias(t).String(), "interface{}", "any")
	}
	var spelt []string
	for _, list := range []*types.Tuple{signature.Params(), signature.Results()} {
		spelt = append(spelt, "(")
		for variable := range list.Variables() {
			spelt = append(spelt, shape(variable.Type()))
		}
	}
	return strings.Join(spelt, " ")
}
