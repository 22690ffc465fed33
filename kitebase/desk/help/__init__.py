"""The search of the help articles, by keywords and by meaning. `finding.py` is the way in."""
