"""A document as one HTML file, with MathML and inline SVG, that fetches nothing.

- `page`: fills the templates, which escape all text
- `curves`: the two sides of a claim, evaluated around its counterexample
- `plots`: those values as a drawing
- `graph`: which result rests on which, laid out in layers
"""
