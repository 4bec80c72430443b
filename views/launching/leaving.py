"""Signing out, and how an open page learns that its visit is over."""

from flask import Blueprint, Response, g, jsonify, make_response, render_template

from coursework.launching import visits
from coursework.tables import Role
from views.common.access import allow
from views.common.context import db
from views.common.cookies import browser_ids, remove_visit_cookies

blueprint = Blueprint("visit", __name__)


@blueprint.get("/visit")
@allow(*Role)
def check() -> Response:
    return jsonify(open=True)


@blueprint.post("/visit/sign-out")
@allow(*Role)
def sign_out() -> Response:
    ended = visits.sign_out(db(), g.visit_id, browser_ids())
    g.pop("visitor")
    response = make_response(render_template("launching/signed_out.html"))
    remove_visit_cookies(response, ended)
    return response
