"""Exact odds of plain Python, by splitting a function at its draws and merging equal states.

`function_facts` finds what draws, `rewrites` leave out what is never read, `lowering` gives each
draw a statement of its own, `blocks` splits the function there, `liveness` finds the variables that
each block needs, `compiled` compiles the blocks, and `merger` runs them as a chain of states.
"""
