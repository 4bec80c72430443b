import requests

from sandbox import Browser, Page

FORM = """<form method="post" action="save">
<input name="title" value="A &amp; B"><input name="off" disabled value="x">
<input type="checkbox" name="tick" value="1" checked><input type="checkbox" name="tick" value="2">
<input type="checkbox" name="tick" value="3" checked>
<textarea name="answer">\npH &lt; 7</textarea>
<select name="mode"><option value="a">A</option><option value="b" selected>B</option></select>
<template><input name="unused"></template><button>Save</button></form><script>hidden()</script>"""


def test_a_form_holds_what_a_browser_would_send():
    response = requests.Response()
    response.url, response._content = "http://localhost/work/1", FORM.encode()
    response.headers["Content-Type"] = "text/html"
    page = Page(Browser(), response)
    assert page.forms[0].action == "http://localhost/work/save"
    assert page.forms[0].fields == {"title": "A & B", "tick": ["1", "3"], "answer": "pH < 7", "mode": "b"}
    assert "hidden" not in page.words
