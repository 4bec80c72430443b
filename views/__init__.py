"""The pages: thin Flask blueprints over `coursework`, `lti` and `exchange`."""

# Modules with a `blueprint`. Those of a visit are served under /v/<visit id>.
OPEN_PAGES = (
    "health",
    "launch",
    "registration",
)
VISIT_PAGES = (
    "appeals",
    "authoring",
    "authoring_editor",
    "authoring_sources",
    "authoring_trials",
    "desk",
    "desk_review",
    "exports",
    "extensions",
    "history",
    "imports",
    "insight",
    "overview",
    "student",
)
