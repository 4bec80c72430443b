"""The names that the LTI specifications give to claims, scopes and roles."""

from typing import Any

Json = dict[str, Any]

SPEC = "https://purl.imsglobal.org/spec/"
LTI = SPEC + "lti/claim/"
DEEP_LINKING = SPEC + "lti-dl/claim/"
AGS_CLAIM = SPEC + "lti-ags/claim/endpoint"
NRPS_CLAIM = SPEC + "lti-nrps/claim/namesroleservice"
TOOL_CONFIGURATION = SPEC + "lti-tool-configuration"
PLATFORM_CONFIGURATION = SPEC + "lti-platform-configuration"
CANVAS = "https://canvas.instructure.com/lti/"

LINE_ITEM = SPEC + "lti-ags/scope/lineitem"
LINE_ITEM_READ = LINE_ITEM + ".readonly"
RESULT_READ = SPEC + "lti-ags/scope/result.readonly"
SCORE = SPEC + "lti-ags/scope/score"
ROSTER_READ = SPEC + "lti-nrps/scope/contextmembership.readonly"
AGS_SCOPES = (LINE_ITEM, LINE_ITEM_READ, RESULT_READ, SCORE)
SCOPES = (*AGS_SCOPES, ROSTER_READ)

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
MEMBER = LIS + "membership#"
INSTITUTION = LIS + "institution/person#"
SYSTEM = LIS + "system/person#"

RESOURCE_LINK_REQUEST = "LtiResourceLinkRequest"
DEEP_LINKING_REQUEST = "LtiDeepLinkingRequest"
REVIEW_REQUEST = "LtiSubmissionReviewRequest"
