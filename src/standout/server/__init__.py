"""The HTTP API and its page. `app.create_app` makes them; importing this package loads nothing."""
