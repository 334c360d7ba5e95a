package patch

import (
	"encoding/json"
	"errors"

	"forge/workspaces"
)

// Journal is a file that holds a patch while it is being made, so that one that a crash cuts off can be finished.
type Journal struct {
	Folder workspaces.Folder
	Name   string
}

// Apply is ApplyTo with the journal. The zero Journal keeps none.
func (j Journal) Apply(p Patch, to workspaces.Folder) error {
	if j.Name == "" || len(p) < 2 { // one file is replaced in one step
		return p.ApplyTo(to)
	}
	data, err := json.Marshal(p)
	if err = errors.Join(err, j.Folder.Write(j.Name, data)); err != nil {
		return err
	}
	return errors.Join(p.ApplyTo(to), j.Folder.Remove(j.Name))
}

// Finish makes the changes that a crash has left unmade.
func (j Journal) Finish(in workspaces.Folder) error {
	var p Patch
	data, err := j.Folder.Read(j.Name, 1<<30)
	if err = errors.Join(err, json.Unmarshal(data, &p)); err != nil {
		return err
	}
	for _, change := range p {
		if now, readErr := read(in, change.Path); readErr == nil && same(now, change.Before) {
			err = errors.Join(err, change.makeIn(in))
		}
	}
	return errors.Join(err, j.Folder.Remove(j.Name))
}
