"""Saved web pages: each review or comment is a document, and so is the article."""
