"""The explorer's Flask application, with its routes, headers and error pages."""

from typing import Any
from urllib.parse import quote, urlencode

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue, RouteCallable
from werkzeug.exceptions import HTTPException

from fcagraph.api.frozen import FrozenLattice
from fcagraph.api.stored import StoredLattice
from fcagraph.core.text import counted, printable
from fcagraph.edits.history import Identity
from fcagraph.errors import FcaGraphError, InputError, UnknownNameError
from fcagraph.explorer.views import Views
from fcagraph.lattice.concept_tree import label_text

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # The address holds the secret token, so it must not be sent to other sites.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def make_app(lattice: StoredLattice | FrozenLattice) -> Flask:
    app, views = Flask(__name__), Views(lattice)
    # Flask logs bugs under this name. Under fcagraph's own name they would be printed as notices,
    # which have no tracebacks.
    app.name = "explorer"
    # Browsers may cache the static files for a day, since each run serves them at new addresses.
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 86_400
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        name=lattice.name or "lattice", counted=counted, changed=changed, stamp=stamp
    )
    # Cypher can reach only the latest revision of a stored lattice.
    app.jinja_env.globals.update(stored=isinstance(lattice, StoredLattice))
    app.jinja_env.filters.update(number="{:,}".format, label=label_text, printable=printable)
    app.jinja_env.filters.update(
        readable=lambda names: views.columns().readable(names),
        spelt_out=lambda text: views.columns().spelt_out(text),
    )
    routes: dict[str, RouteCallable] = {
        "/": views.find,
        "/concept/<id>": views.concept,
        "/concept/<id>/in-tree": views.in_tree,
        "/concepts": views.concepts,
        "/search": views.search,
        "/suggest": views.suggest,
        "/tree": views.tree,
        "/coupling": views.coupling,
    }
    for rule, view in routes.items():
        app.add_url_rule(rule, view_func=view)

    @app.get("/revision")
    def revision() -> ResponseReturnValue:
        try:
            now = lattice.identity
        except FcaGraphError as error:
            return {"stamp": str(error), "news": str(error)}
        return {"stamp": stamp(now), "news": f"The lattice is now at revision {now.revision}."}

    @app.before_request
    def note_revision() -> None:
        # The revision is read before the page is made. If an edit lands in between, the page then
        # counts as outdated and offers to reload.
        if request.endpoint not in ("static", "revision", "suggest"):
            g.identity, g.info = lattice.identity, lattice.info()

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(FcaGraphError)
    def refuse(error: FcaGraphError) -> ResponseReturnValue:
        if isinstance(error, UnknownNameError):
            title, status = "Not found", 404
        elif isinstance(error, InputError):
            title, status = "That cannot be shown", 400
        else:
            title, status = "The store does not answer", 503
        return render_template("failure.html", title=title, message=str(error)), status

    @app.errorhandler(HTTPException)
    def lost(error: HTTPException) -> ResponseReturnValue:
        page = render_template("failure.html", title=error.name, message=error.description)
        return page, error.code or 500

    return app


def stamp(identity: Identity) -> str:
    """The text that a page compares with the server's to notice that the lattice has changed."""
    return f"{identity.history} {identity.revision}"


def changed(**arguments: Any) -> str:
    """The address of the current view, with these arguments replaced."""
    query = urlencode(request.args.to_dict(flat=False) | arguments, doseq=True)
    return f"{quote(request.script_root + request.path)}?{query}".removesuffix("?")
