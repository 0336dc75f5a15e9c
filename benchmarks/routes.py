"""Compare `routes` with a framework's own listing.

    python benchmarks/routes.py flask   REPO microblog:app --python APP_PYTHON
    python benchmarks/routes.py fastapi REPO app.main:app  --python APP_PYTHON --folder backend
    python benchmarks/routes.py django  REPO hc.settings   --python APP_PYTHON

APP_PYTHON has the application's dependencies. It imports the application, so read that first; no
server is started. A route agrees if its path, its handler's file and name, and its method do.
Django lists no methods. Routes whose handler is a library's are counted apart, as are our results
for tests. The exit status is 1 if under 95% agree, either way round.
"""

import argparse
import inspect
import json
import os
import subprocess
import sys
from importlib import import_module


def application(target):
    module, _, name = target.partition(":")
    found = getattr(import_module(module), name.removesuffix("()"))
    return found() if name.endswith("()") else found


def flask_routes(target):
    app = application(target)
    for rule in app.url_map.iter_rules():
        view = app.view_functions[rule.endpoint]
        implied = {"HEAD"} if "GET" in rule.methods else set()
        implied |= {"OPTIONS"} if rule.provide_automatic_options else set()
        for method in rule.methods - implied:
            kind = getattr(view, "view_class", None)
            yield method, rule.rule, getattr(kind, method.lower(), kind) or view


def fastapi_routes(target, routes=None, prefix=""):
    for route in application(target).routes if routes is None else routes:
        if hasattr(route, "endpoint"):
            for method in getattr(route, "methods", None) or ["WEBSOCKET"]:
                yield method, prefix + route.path, route.endpoint
        else:
            yield from fastapi_routes(target, route.routes, prefix + route.path)


def django_routes(settings):
    import django
    from django.urls import get_resolver

    def walk(patterns, prefix):
        for entry in patterns:
            path = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
            if hasattr(entry, "url_patterns"):
                yield from walk(entry.url_patterns, path)
            else:
                view = entry.callback
                yield "", path, getattr(view, "cls", getattr(view, "view_class", view))

    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    django.setup()
    return walk(get_resolver().url_patterns, "/")


def print_listing(framework, target):
    """Runs in the application's interpreter."""
    sys.path[0] = os.getcwd()
    rows = []
    for method, path, handler in globals()[f"{framework}_routes"](target):
        handler = inspect.unwrap(handler)
        handler = handler if hasattr(handler, "__qualname__") else type(handler)
        name = handler.__qualname__.replace(".<locals>", "")
        rows.append((method, path, sys.modules[handler.__module__].__file__, name))
    print("\n" + json.dumps(rows))


def main():
    from gitgraph import Graph

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("framework", choices=["flask", "fastapi", "django"])
    parser.add_argument("repository")
    parser.add_argument("target", help="module:app, module:factory(), or Django's settings")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--folder", default=".", help="where the application is imported from")
    given = parser.parse_args()
    root = os.path.realpath(given.repository)
    command = [
        given.python,
        "-B",
        os.path.abspath(__file__),
        "--list",
        given.framework,
        given.target,
    ]
    listing = subprocess.run(command, cwd=os.path.join(root, given.folder), stdout=subprocess.PIPE)
    if listing.returncode:
        sys.exit("the application could not be imported")
    everything = {
        (method, path, os.path.relpath(file, root).replace(os.sep, "/"), name)
        for method, path, file, name in json.loads(listing.stdout.splitlines()[-1])
    }
    theirs = {
        row for row in everything if not row[2].startswith("..") and "site-packages" not in row[2]
    }
    found = list(Graph(root).routes(limit=0, tests=False, language="python"))
    ours = set()
    for route in [route for route in found if route.handler != "unknown"]:
        method, name = route.method, route.id.partition("::")[2]
        if given.framework == "django":
            method, name = "", name.rpartition(".")[0] if route.kind == "method" else name
        ours.add((method, route.route, route.path, name))
    for label, rows in (("missed", theirs - ours), ("extra", ours - theirs)):
        for row in sorted(rows):
            print(label, *row)
    agreed = len(ours & theirs)
    print(f"{agreed} of the application's {len(theirs)} routes agree; {len(ours - theirs)} extra")
    print(f"{sum(route.confidence == 'guess' for route in found)} of {len(found)} are guesses")
    unknown = [route.route for route in found if route.handler == "unknown"]
    print(
        f"{len(everything - theirs)} routes have a library's handler; listed as unknown: {unknown}"
    )
    return agreed < 0.95 * max(len(theirs), len(ours), 1)


if __name__ == "__main__":
    sys.exit(print_listing(*sys.argv[2:]) if sys.argv[1:2] == ["--list"] else main())
