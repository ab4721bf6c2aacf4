version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nilerr
    - unconvert
    - unparam
    - wastedassign
  settings:
    errcheck:
      # These amend a message and return it, for chaining.
      exclude-functions:
        - (*github.com/savant/savant/internal/base/diag.Error).WithHint
        - (*github.com/savant/savant/internal/base/diag.Error).WithNote
        - (*github.com/savant/savant/internal/base/diag.Error).WithRemedy
        - (*github.com/savant/savant/internal/base/diag.Error).Suggest
        - (*github.com/savant/savant/internal/base/diag.Error).WithFix
        - (*github.com/savant/savant/internal/base/diag.Error).WithRemoval
        - (*github.com/savant/savant/internal/base/diag.Error).WithReplacement
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
