"""The page that an LMS opens when its administrator pastes in an invitation link."""

import re

from flask import Blueprint, Response, request

from lti import invitations
from lti.addresses import REGISTER_PATH
from lti.dynamic_registration import DynamicRegistration
from lti.errors import Fixer, LaunchError, Problem
from lti.platforms import dialect_of
from views.common.access import public
from views.common.context import services
from views.launching.pages import ANY_FRAME, launch_page

blueprint = Blueprint("registration", __name__)


@blueprint.get(REGISTER_PATH)
@public
def register() -> Response:
    database, settings = services().database, services().settings
    secret = request.args.get("invitation", "")
    invitations.require_open(database, secret)
    configuration_url = request.args.get("openid_configuration")
    token = request.args.get("registration_token", "")
    # So a mail scanner or a curious click does not use the invitation up.
    if not configuration_url or not re.fullmatch(r"[!-~]*", token):
        raise LaunchError(Problem.NOT_REGISTERING, Fixer.LMS_ADMIN)
    with invitations.redeeming(database, secret) as name:
        lms = DynamicRegistration(settings, services().lms.transport, token).register(
            database, name, configuration_url, request.referrer
        )
    return launch_page("registered", ANY_FRAME, name=lms.name, next_step=dialect_of(lms.platform).next_step)
