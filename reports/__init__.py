"""From a run's tables to a page. Nothing here plays a game or opens a file.

Plug-ins import their sections, and every worker imports a plug-in. So a section's module imports
neither pandas nor matplotlib, and reaches SciPy as `scipy.special.ndtri`, which loads on first use.
"""
