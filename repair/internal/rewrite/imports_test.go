package rewrite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/repair/internal/rewrite"
)

func TestAnImportGoesAmongThoseAtTheTop(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"sorted.py":    {"import json\nimport sys\n\nx = 1\n", "import json\nimport os\nimport sys\n\nx = 1\n"},
		"docstring.py": {"\uFEFF\"\"\"Doc.\"\"\"\r\n\r\nx = 1\r\n", "\uFEFF\"\"\"Doc.\"\"\"\r\n\r\nimport os\r\n\r\nx = 1\r\n"},
		"script.py":    {"#!/bin/python\n# About x.\nx = 1", "#!/bin/python\nimport os\n\n# About x.\nx = 1"},
		"group.go":     {"package a\n\nimport (\n\t\"fmt\"\n\n\t\"a/b\"\n)\n", "package a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n\n\t\"a/b\"\n)\n"},
		"required.js":  {"'use strict'\nconst fs = require('fs')\nfs.x()\n", "'use strict'\nconst fs = require('fs')\nconst os = require('os')\nfs.x()\n"},
		"module.ts":    {"export const x = 1;\n", "import os from \"os\";\n\nexport const x = 1;\n"},
	} {
		project, err := rewrite.Open(testkit.Folder(t, map[string]string{name: c.before}), nil, nil)
		require.NoError(t, err)
		require.NoError(t, project.AddImport(name, rewrite.Import{Module: "os"}))
		file, err := project.Parse(name)
		require.NoError(t, err)
		assert.Equal(t, c.after, file.Source)
	}
}
