package toolchain

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/workspaces"
)

// tidying is what one part is to tidy.
type tidying struct {
	// work is a copy of the project, and files are relative to the part's folder.
	work  workspaces.Folder
	files []string
	// formats is false for a project that has turned the check of its formatting off.
	formats bool
	// keepsImports leaves those of Python and JavaScript that seem unused.
	keepsImports bool
}

// Tidy formats some of a project's files as the lint check would have them, and applies its linters' mechanical fixes.
// It changes no other file, keeps line ends, and leaves alone what does not parse or what that check does not read.
// The tools run in a copy, since a project's settings for them can be code.
func (s *Set) Tidy(ctx context.Context, project workspaces.Folder, files []string) error {
	return s.tidy(ctx, project, files, false)
}

// TidyAroundImports is Tidy for code whose unused imports may be there for their effect. Go has no such imports.
func (s *Set) TidyAroundImports(ctx context.Context, project workspaces.Folder, files []string) error {
	return s.tidy(ctx, project, files, true)
}

func (s *Set) tidy(ctx context.Context, project workspaces.Folder, files []string, keepsImports bool) (err error) {
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		return IsForeign(name) || syntax.LanguageOf(name) == "" && !biomeAlso[path.Ext(name)] || !project.Has(name)
	})
	if len(files) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "forge-tidy-")
	if err != nil {
		return err
	}
	scratch := workspaces.Folder(dir)
	defer func() { err = errors.Join(err, scratch.Destroy()) }()
	var config struct {
		Commands Commands
		Verify   struct{ Rules map[string]string }
	}
	_ = readTOML(project, ConfigFile, &config) // the battery reports a fault in it
	survey, err := surveyByNames(project, scratch)
	survey.Commands = config.Commands
	work := scratch.Sub("work")
	if err := errors.Join(err, project.CopyTo(string(work))); err != nil {
		return err
	}
	for _, part := range s.Detect(ctx, survey).parts {
		if own := part.among(files); len(own) > 0 {
			err = errors.Join(err, part.tools.tidy(ctx, tidying{work, own, !strings.EqualFold(config.Verify.Rules["unformatted"], "off"), keepsImports}))
		}
	}
	for _, name := range files {
		before, readErr := project.Read(name, maxReportBytes)
		after, copyErr := work.Read(name, maxReportBytes)
		if readErr == nil && copyErr == nil && ctx.Err() == nil && !bytes.Equal(before, after) {
			err = errors.Join(err, project.Write(name, savedLike(before, after)))
		}
	}
	return err
}

// surveyByNames is enough to split a project into parts. It reads no file.
func surveyByNames(project, scratch workspaces.Folder) (Survey, error) {
	survey := Survey{Folder: project, Scratch: scratch, Progress: func(string) {}}
	files, err := project.List()
	for _, file := range files {
		if !file.Mode.IsRegular() || IsForeign(file.Path) {
			continue
		}
		survey.Files = append(survey.Files, file.Path)
		if language := syntax.LanguageOf(file.Path); language != "" {
			survey.Sources = append(survey.Sources, Source{Path: file.Path, Language: language, IsTest: testFile.MatchString(file.Path)})
		}
	}
	return survey, err
}

// among returns those of the files that are the part's, relative to its folder.
func (p *part) among(files []string) (own []string) {
	_, isNode := p.tools.(*nodePart)
	for _, file := range files {
		name := strings.TrimPrefix(file, p.dir+"/")
		isSource := path.Join(p.dir, name) == file && slices.ContainsFunc(p.sources, func(s Source) bool { return s.Path == name })
		if dir, _ := p.project.manifestFor(syntax.JavaScript, file); isSource || isNode && biomeAlso[path.Ext(file)] && dir == p.dir {
			own = append(own, "./"+name)
		}
	}
	return own
}
