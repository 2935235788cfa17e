"""Users' text, made to stay text."""


def for_terminal(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
