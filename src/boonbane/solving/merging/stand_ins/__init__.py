"""Stand-ins for what an object keeps and little reads, such as a log or a count of hits.

A list or a total that one function starts and reads is rewritten away: see `rewrites/`. These are
for any other. A stand-in that is asked for more than it has kept starts the search again.
"""
