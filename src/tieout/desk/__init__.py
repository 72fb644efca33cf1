"""The review desk: the pages and API through which people work on the store's results.

The modules here do the work, and know nothing of HTTP. `web` has the routes and templates.
"""
