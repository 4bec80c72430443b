"""LTI's long names, and the custom parameters that the tool asks every LMS to fill in."""

SPEC = "https://purl.imsglobal.org/spec"
CLAIM = f"{SPEC}/lti/claim"
GRADES_CLAIM = f"{SPEC}/lti-ags/claim/endpoint"
ROSTER_CLAIM = f"{SPEC}/lti-nrps/claim/namesroleservice"
DEEP_LINK_CLAIM = f"{SPEC}/lti-dl/claim/deep_linking_settings"
CONTENT_ITEMS_CLAIM = f"{SPEC}/lti-dl/claim/content_items"
TOOL_CONFIGURATION = f"{SPEC}/lti-tool-configuration"
PLATFORM_CONFIGURATION = f"{SPEC}/lti-platform-configuration"

SCORE_SCOPE = f"{SPEC}/lti-ags/scope/score"
RESULT_SCOPE = f"{SPEC}/lti-ags/scope/result.readonly"
LINE_ITEM_SCOPE = f"{SPEC}/lti-ags/scope/lineitem.readonly"
RESIZE_SCOPE = f"{SPEC}/lti-ags/scope/lineitem"
ROSTER_SCOPE = f"{SPEC}/lti-nrps/scope/contextmembership.readonly"
# The tool never makes a column of its own, since a second one counts in the course total.
SCOPES = {
    SCORE_SCOPE: "send grades",
    RESULT_SCOPE: "read grades back",
    LINE_ITEM_SCOPE: "find gradebook columns",
    RESIZE_SCOPE: "set a column's maximum",
    ROSTER_SCOPE: "read rosters",
}
# Without it grades are scaled, and the pages say so.
OPTIONAL_SCOPES = {RESIZE_SCOPE}

VARIABLES = {
    "context_history": "$Context.id.history",
    "timezone": "$Person.address.timezone",
}
