version: "2"

run:
  build-tags: [integration]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - mirror
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting

  exclusions:
    rules:
      # A command's output has nowhere to report its own failure.
      - linters: [errcheck]
        text: 'fmt\.Fprint'

  settings:
    gocritic:
      disabled-checks: [ifElseChain]

    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming

    depguard:
      rules:
        # Imports only descend. Each layer may import the layers listed before it, and every other
        # package of the project is denied, so a new package must be given its place here.
        code:
          list-mode: lax
          files: ["**/internal/code/**", "!$test"]
          deny: &project [{pkg: featlens/, desc: "imports only descend: see docs/architecture.md"}]
        source:
          list-mode: lax
          files: ["**/internal/source/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code]
        lang:
          list-mode: lax
          files: ["**/internal/lang/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang]
        text-embed-forest:
          list-mode: lax
          files: ["**/internal/text/**", "**/internal/embed/**", "**/internal/forest/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest]
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest]
        graph:
          list-mode: lax
          files: ["**/internal/graph/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store]
        feature:
          list-mode: lax
          files: ["**/internal/feature/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph]
        index:
          list-mode: lax
          files: ["**/internal/index/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature]
        retrieve:
          list-mode: lax
          files: ["**/internal/retrieve/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature, featlens/internal/index]
        prompt:
          list-mode: lax
          files: ["**/internal/prompt/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature, featlens/internal/index,
             featlens/internal/retrieve]
        llm-generate-descriptions:
          list-mode: lax
          files: ["**/internal/llm/**", "**/internal/generate/**", "**/internal/descriptions/**", "**/internal/apply/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature, featlens/internal/index,
             featlens/internal/retrieve, featlens/internal/prompt, featlens/internal/apply]
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature, featlens/internal/index,
             featlens/internal/retrieve, featlens/internal/prompt, featlens/internal/llm,
             featlens/internal/generate, featlens/internal/apply, featlens/internal/descriptions]
        eval:
          list-mode: lax
          files: ["**/internal/eval/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature, featlens/internal/index,
             featlens/internal/retrieve, featlens/internal/prompt, featlens/internal/llm,
             featlens/internal/generate, featlens/internal/apply, featlens/internal/descriptions, featlens/internal/engine]
        mcp-view:
          list-mode: lax
          files: ["**/internal/mcp/**", "**/internal/view/**", "!$test"]
          deny: *project
          allow:
            [featlens/internal/code, featlens/internal/source, featlens/internal/lang, featlens/internal/text,
             featlens/internal/embed, featlens/internal/forest, featlens/internal/store,
             featlens/internal/graph, featlens/internal/feature, featlens/internal/index,
             featlens/internal/retrieve, featlens/internal/prompt, featlens/internal/llm,
             featlens/internal/generate, featlens/internal/apply, featlens/internal/descriptions, featlens/internal/engine]
        main:
          list-mode: lax
          files: ["**/cmd/featlens/**"]
          deny: *project
          allow: [featlens/internal/cli]

        languages:
          list-mode: lax
          files: ["!**/internal/lang/**"]
          deny:
            - {pkg: featlens/internal/lang/, desc: "nothing outside lang knows a language"}
            - {pkg: github.com/tree-sitter/, desc: "nothing outside lang knows a language"}
          allow: [featlens/internal/lang/all, featlens/internal/lang/langtest]
        cobra:
          list-mode: lax
          files: ["!**/internal/cli/**"]
          deny: [{pkg: github.com/spf13/, desc: "command-line types stay in cli"}]
        protocol:
          list-mode: lax
          files: ["!**/internal/mcp/**", "!**/e2e/**"]
          deny: [{pkg: github.com/modelcontextprotocol/, desc: "protocol types stay in mcp"}]
        model-clients:
          list-mode: lax
          files: ["!**/internal/llm/**"]
          deny:
            - {pkg: github.com/openai/, desc: "the providers' types stay in llm"}
            - {pkg: github.com/anthropics/, desc: "the providers' types stay in llm"}
