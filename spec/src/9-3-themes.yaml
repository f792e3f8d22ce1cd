paths:
  /v1/api/themes:
    get:
      operationId: listThemes
      tags: [Themes]
      summary: List the themes of one aspect
      description: Largest first, on one page. A window narrows what is counted, not how notes are grouped.
      x-scope: read
      x-audit: list_themes
      x-uses: [project, window]
      x-query:
        aspect: {type: string, enum: [goal, sentiment, behavior, outcome], default: goal}
      x-gives: Themes
  /v1/api/themes/flow:
    get:
      operationId: getThemeFlow
      tags: [Themes]
      summary: See how traces pass from goal through behavior to outcome
      x-scope: read
      x-audit: get_theme_flow
      x-uses: [project, window]
      x-gives: ThemeFlow
  /v1/api/themes/{theme_id}:
    get:
      operationId: getTheme
      tags: [Themes]
      summary: Read a theme
      x-scope: read
      x-audit: get_theme
      x-owner: theme
      x-uses: [project, window]
      x-gives: Theme
  /v1/api/themes/{theme_id}/history:
    get:
      operationId: listThemeHistory
      tags: [Themes]
      summary: See a theme's size over time
      description: Oldest first. A step with no note of the theme is left out.
      x-scope: read
      x-audit: list_theme_history
      x-owner: theme
      x-uses: [project, window]
      x-query:
        step: {type: string, format: step, default: 1d}
      x-gives: ThemeHistory
  /v1/api/themes/{theme_id}/examples:
    get:
      operationId: listThemeExamples
      tags: [Themes]
      summary: Read a theme's most typical notes
      description: Each wording once, until the wordings run out.
      x-scope: read
      x-audit: list_theme_examples
      x-owner: theme
      x-uses: [project, window]
      x-query:
        limit: {type: integer, minimum: 1, maximum: 1000, default: 10}
      x-gives: ThemeExampleList
components:
  schemas:
    Theme:
      type: object
      required: [id, project, aspect, label, size, share, error_rate, cost_usd, trend]
      properties:
        id: &string {type: string}
        project: *string
        aspect: *string
        label: {type: string, description: Its most typical note.}
        size: {type: integer, format: int64, description: Notes.}
        share: {type: number, format: double, description: Of the aspect's notes.}
        error_rate: {type: [number, "null"], format: double, description: Of its notes' traces; null if none is stored.}
        cost_usd: {type: [number, "null"], format: double, description: The sum over those traces.}
        trend: {type: number, format: double, description: "Its share of the later half of the notes, less its share of the earlier half."}
    Themes:
      allOf:
        - type: object
          required: [items, notes, ungrouped]
          properties:
            items: {type: array, items: {$ref: "#/components/schemas/Theme"}}
            notes: {type: integer, format: int64, description: "The aspect's notes, of the newest 100,000."}
            ungrouped: {type: integer, format: int64, description: Those that are like too few others.}
        - $ref: "#/components/schemas/Paged"
    ThemePoint:
      type: object
      required: [at, size, errors]
      properties:
        at: &time {type: string, format: date-time}
        size: &count {type: integer, format: int64}
        errors: {type: integer, format: int64, description: Notes whose trace failed.}
    ThemeHistory:
      type: object
      required: [step_seconds, items]
      properties:
        step_seconds: *count
        items: {type: array, items: {$ref: "#/components/schemas/ThemePoint"}}
    ThemeExample:
      type: object
      required: [note_id, trace_id, text, timestamp, similarity]
      properties:
        note_id: *string
        trace_id: *string
        text: *string
        timestamp: *time
        similarity: {type: number, format: double, description: "To the theme as a whole, from 0 to 1."}
    ThemeExampleList: {x-list-of: ThemeExample}
    ThemeLink:
      type: object
      required: [source, target, traces, errors]
      properties:
        source: {type: string, description: A goal or behavior theme's id.}
        target: {type: string, description: A behavior or outcome theme's id.}
        traces: *count
        errors: *count
    ThemeFlow:
      type: object
      required: [nodes, links]
      properties:
        nodes: {type: array, items: {$ref: "#/components/schemas/Theme"}, description: "The themes of goal, then behavior, then outcome."}
        links: {type: array, items: {$ref: "#/components/schemas/ThemeLink"}, description: Largest first.}
