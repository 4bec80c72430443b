"""The Set-up tab: settings, the question editor, reuse, files of questions and trials."""
