"""The immutable formula tree, as written: sorts, binders, substitution and definedness."""
