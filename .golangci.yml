version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocognit:
      min-complexity: 25
    misspell:
      ignore-rules: [cancelled] # the contract's spelling of the state
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The import table of docs/architecture.md. Tests may reach across it to build their fixtures.
      rules:
        leaves:
          list-mode: lax
          files: ["**/internal/task/*.go", "**/internal/redact/*.go", "**/internal/scratch/*.go", "**/internal/text/*.go", "!$test"]
          deny: &forge [{ pkg: forge/, desc: "imports point down the table in docs/architecture.md" }]
        base:
          list-mode: lax
          files: ["**/sandbox/**", "**/workspaces/**", "**/internal/store/**", "**/internal/syntax/**", "!$test"]
          allow: [forge/internal/task, forge/internal/redact, forge/internal/scratch, forge/internal/text, forge/sandbox/internal]
          deny: *forge
        toolchain:
          list-mode: lax
          files: ["**/internal/toolchain/**", "**/internal/git/**", "!$test"]
          allow: [forge/internal/task, forge/internal/scratch, forge/internal/text, forge/internal/syntax, forge/internal/toolchain, forge/sandbox, forge/workspaces]
          deny: *forge
        stores:
          list-mode: lax
          files: ["**/internal/advisories/**", "**/internal/hook/**", "**/internal/packages/**", "**/internal/patch/**", "**/internal/ignore/**", "!$test"]
          allow: [forge/internal/task, forge/internal/text, forge/workspaces]
          deny: *forge
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          allow: [forge/internal/task, forge/internal/redact, forge/internal/text, forge/internal/model]
          deny: *forge
        recorder:
          list-mode: lax
          files: ["**/internal/recorder/**", "!$test"]
          allow: [forge/internal/redact, forge/internal/model]
          deny: *forge
        origin:
          list-mode: lax
          files: ["**/internal/origin/**", "!$test"]
          allow: [forge/internal/task, forge/internal/text, forge/internal/ignore, forge/sandbox, forge/workspaces]
          deny: *forge
        mesh:
          list-mode: lax
          files: ["**/internal/mesh/**", "!$test"]
          allow: [forge/internal/text]
          deny: *forge
        rungraph:
          list-mode: lax
          files: ["**/internal/rungraph/**", "**/internal/mirror/**", "!$test"]
          allow: [forge/internal/task, forge/internal/redact, forge/internal/patch, forge/internal/store, forge/workspaces]
          deny: *forge
        steps:
          list-mode: lax
          files: ["**/internal/steps/**", "!$test"]
          allow: [forge/internal/task, forge/internal/redact, forge/internal/text, forge/internal/model, forge/internal/rungraph, forge/internal/store]
          deny: *forge
        agent:
          list-mode: lax
          files: ["**/internal/agent/**", "!$test"]
          allow:
            - forge/internal/task
            - forge/internal/redact
            - forge/internal/text
            - forge/internal/model
            - forge/internal/rungraph
            - forge/internal/steps
            - forge/internal/agent/internal
            - forge/sandbox
            - forge/workspaces
          deny: *forge
        guided:
          list-mode: lax
          files: ["**/internal/guided/**", "!$test"]
          deny: [{ pkg: forge/api, desc: "it is below the engine" }, { pkg: forge/internal/engine, desc: "it is below the engine" }]
        assistant:
          list-mode: lax
          files: ["**/internal/assistant/**", "!$test"]
          deny:
            - { pkg: forge/api, desc: "it knows nothing of tasks" }
            - { pkg: forge/internal/engine, desc: "it knows nothing of tasks" }
            - { pkg: forge/synth, desc: "it works on anyone's code" }
        repair:
          list-mode: lax
          files: ["**/repair/**", "!$test"]
          deny:
            - { pkg: forge/api, desc: "it is below the engine" }
            - { pkg: forge/internal/engine, desc: "it is below the engine" }
            - { pkg: forge/internal/guided, desc: "it is below a model's part of a build" }
            - { pkg: forge/synth, desc: "it works on anyone's code" }
        verify:
          list-mode: lax
          files: ["**/verify/**", "!$test"]
          allow:
            - forge/internal/task
            - forge/internal/redact
            - forge/internal/text
            - forge/internal/advisories
            - forge/internal/toolchain
            - forge/internal/syntax
            - forge/sandbox
            - forge/workspaces
            - forge/verify/internal
            - forge/internal/git
            - forge/internal/ignore
          deny: *forge
        synth:
          list-mode: lax
          files: ["**/synth/**", "!**/stacktest/**", "!$test"]
          allow: [forge/internal/task, forge/internal/redact, forge/internal/syntax, forge/synth/internal]
          deny: *forge
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "**/internal/runs/**", "!$test"]
          deny: [{ pkg: forge/api, desc: "the engine knows nothing of HTTP" }]
        mcpserver:
          list-mode: lax
          files: ["**/internal/mcpserver/**", "!$test"]
          allow: [forge/internal/task, forge/internal/text, forge/internal/agent, forge/internal/engine, forge/workspaces]
          deny: *forge
        api:
          list-mode: lax
          files: ["**/api/**", "!$test"]
          allow:
            - forge/internal/task
            - forge/internal/redact
            - forge/internal/text
            - forge/internal/syntax
            - forge/internal/engine
            - forge/internal/runs
            - forge/internal/mcpserver
            - forge/api/internal
          deny: *forge
  exclusions:
    presets:
      - std-error-handling # the errors of Close, Flush and printing to a terminal have no useful handler

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [forge]
