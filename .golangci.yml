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
        # Imports only descend. Each layer may import the packages of the layers before it, and no other of
        # the project's. The rule "unplaced" fails a package that has no layer.
        code-usage:
          <<: &layer {list-mode: lax, deny: [{pkg: featlens/, desc: "imports only descend: see docs/architecture.md"}]}
          files: ["**/internal/{code,usage,client,sqlite,parallel}/**", "!$test"]
        source:
          <<: *layer
          files: ["**/internal/source/**", "!$test"]
          allow: [&code featlens/internal/code, &usage featlens/internal/usage, &parallel featlens/internal/parallel]
        lang:
          <<: *layer
          files: ["**/internal/lang/**", "!**/langtest/**", "!$test"]
          allow: [*code, *usage, *parallel, &source featlens/internal/source, &lang featlens/internal/lang]
        edit:
          <<: *layer
          files: ["**/internal/edit/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang]
        text-embed-forest:
          <<: *layer
          files: ["**/internal/{text,embed,forest}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, &edit featlens/internal/edit]
        store-descriptions-graph:
          <<: *layer
          files: ["**/internal/{store,descriptions,graph}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, &text featlens/internal/text, &embed featlens/internal/embed,
                  &forest featlens/internal/forest, featlens/internal/sqlite]
        feature-history:
          <<: *layer
          files: ["**/internal/{feature,history}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, &store featlens/internal/store,
                  &descriptions featlens/internal/descriptions, &graph featlens/internal/graph]
        index:
          <<: *layer
          files: ["**/internal/index/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph,
                  &feature featlens/internal/feature, &history featlens/internal/history]
        target-retrieve-area:
          <<: *layer
          files: ["**/internal/{target,retrieve,area}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history,
                  &index featlens/internal/index]
        prompt:
          <<: *layer
          files: ["**/internal/prompt/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  &target featlens/internal/target, &retrieve featlens/internal/retrieve, &area featlens/internal/area]
        answer:
          <<: *layer
          files: ["**/internal/answer/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, &prompt featlens/internal/prompt]
        check-llm-apply:
          <<: *layer
          files: ["**/internal/{check,llm,apply,plan}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, &answer featlens/internal/answer, featlens/internal/plan/rank]
        generate-review:
          <<: *layer
          files: ["**/internal/{generate,review}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, *answer, &check featlens/internal/check, &llm featlens/internal/llm, &apply featlens/internal/apply,
                  &plan featlens/internal/plan, featlens/internal/review/likeness]
        describe-browse:
          <<: *layer
          files: ["**/internal/{describe,browse}/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, *answer, *check, *llm, *apply, *plan, &generate featlens/internal/generate,
                  &review featlens/internal/review]
        engine:
          <<: *layer
          files: ["**/internal/engine/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, *answer, *check, *llm, *apply, *plan, *generate, *review, &describe featlens/internal/describe,
                  &browse featlens/internal/browse]
        eval:
          <<: *layer
          files: ["**/internal/eval/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, *answer, *check, *llm, *apply, *plan, *generate, *review, *describe, *browse, &engine featlens/internal/engine,
                  &eval featlens/internal/eval]
        mcp-view-hook-setup:
          <<: *layer
          files: ["**/internal/{mcp,view,hook,setup}/**", "!$test"]
          allow: [&client featlens/internal/client,
                  *code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, *answer, *check, *llm, *apply, *plan, *generate, *review, *describe, *browse, *engine]
        cli:
          <<: *layer
          files: ["**/internal/cli/**", "!$test"]
          allow: [*code, *usage, *parallel, *source, *lang, *edit, *text, *embed, *forest, *store, *descriptions, *graph, *feature, *history, *index,
                  *target,
                  *retrieve, *area, *prompt, *answer, *check, *llm, *apply, *plan, *generate, *review, *describe, *browse, *engine, *eval,
                  &mcp featlens/internal/mcp, &view featlens/internal/view, *client, featlens/internal/hook, featlens/internal/setup]
        main:
          <<: *layer
          files: ["**/cmd/featlens/**"]
          allow: [featlens/internal/cli]
        unplaced:
          files:
            - "**/internal/**"
            - "!**/internal/{code,usage,source,lang,edit,text,embed,forest,store,descriptions,graph,feature,index,target,area}/**"
            - "!**/internal/{history,retrieve,prompt,answer,check,llm,apply,plan,generate,review,describe,browse,engine,eval,mcp,view,cli}/**"
            - "!**/internal/{client,sqlite,parallel,hook,setup}/**"
          deny:
            - {pkg: $gostd, desc: &unplaced "give this package a layer in .golangci.yml and docs/architecture.md"}
            - {pkg: featlens/, desc: *unplaced}

        languages:
          list-mode: lax
          files: ["!**/internal/lang/**", "!**/tools/oracle/**"]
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
