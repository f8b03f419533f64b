"""Text to tree and back: the plain syntax and LaTeX."""
