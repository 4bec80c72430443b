"""What a teacher and a student do inside the tool's frame, whichever LMS is around it."""

from playwright.sync_api import expect


def set_up(tool, title, questions, finish="Add to course", passback="Post provisional grades"):
    """`questions` pairs each prompt with the marking notes to paste."""
    for prompt, notes in questions:
        tool.get_by_role("link", name="Write a question").click()
        tool.locator("[name=prompt]").fill(prompt)
        tool.locator("[name=notes]").fill(notes)
        tool.get_by_role("button", name="Draft the points").click()
        expect(tool.locator("[name=point]").first).to_be_attached()
        tool.get_by_role("button", name="Save question").click()
        expect(tool.locator("#main").get_by_text("The question is saved.")).to_be_visible()
    tool.get_by_label("Title", exact=True).fill(title)
    tool.get_by_role("radio", name=passback).check()
    tool.get_by_role("button", name=finish).click()


def hand_in(tool, texts):
    for number, text in enumerate(texts, start=1):
        tool.get_by_label(f"Your answer to question {number}").fill(text)
    tool.get_by_role("button", name="Hand in").click()
    expect(tool.locator("#main").get_by_text("Your answers are in")).to_be_visible()


def approve(tool, shares, comment):
    """On one student's work: choose None, Half or All for each point in turn, and approve."""
    points = tool.get_by_role("radiogroup")
    expect(points).to_have_count(len(shares))
    for point, share in zip(points.all(), shares, strict=True):
        point.get_by_text(share, exact=True).click()
    tool.get_by_label("Comment on the whole").fill(comment)
    tool.get_by_role("button", name="Approve", exact=True).click()
    expect(tool.locator("#main").get_by_text("Approved by")).to_be_visible()
