"""The frameworks, and how to tell that a project uses one. No module is loaded before that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from gitgraph._facts.edges import EdgeKind
    from gitgraph._frameworks.protocol import Framework
    from gitgraph._index.reader import IndexReader, SymbolRow


class Sign(NamedTuple):
    """A file of the graph that shows a framework to be in use. Only those that `names` or `path`
    pick are read."""

    #: A regular expression that is found in its text, such as an import or a dependency.
    text: str = ""
    #: It is in one of the framework's languages, and uses or defines one of these names.
    names: str = ""
    #: Or a regular expression is found in its path, as for a manifest.
    path: str = ""
    #: The languages in which `names` count, if not all of the framework's.
    languages: tuple[str, ...] = ()


class Row(NamedTuple):
    #: As `routes` shows it.
    name: str
    #: "module:class" in this package.
    implementation: str
    languages: tuple[str, ...]
    #: Any one will do. With none, it counts as used by every project in its languages.
    signs: tuple[Sign, ...]
    #: The kinds of edges that it derives. A question that wants none of them does not detect it.
    edge_kinds: tuple[EdgeKind, ...] = ()
    #: A regular expression for the start of the names that it calls or reads.
    called_by_name: str = ""
    #: "module:function" in this package, for `used_by_framework`.
    hooks: str = ""
    #: A regular expression that is found in "id signature" of the handlers that no code passes on.
    handlers: str = ""

    def covers(self, tag: str) -> bool:
        """Tell whether a file with this extractor's tag is in one of its languages."""
        return language_name(tag) in self.languages

    def is_used(self, reader: IndexReader, *, tests: bool = True) -> bool:
        """Tell whether the project uses it. Without `tests`, use in tests does not count."""

        def detect() -> bool:
            return any(True for sign in self.signs for _ in _showing(reader, self, sign, tests))

        with reader.linker_only():
            return not self.signs or reader.cached(f"uses {self.name} {tests}", detect)

    def load(self) -> Framework:
        framework: Framework = _load(self.implementation)()
        return framework


PYTHON = ("python",)
GO = ("go",)
JAVASCRIPT = ("javascript", "typescript", "tsx")
_PACKAGE = r"(?:^|/)package\.json$"
_IN_CONTROLLER = r"(?i)controller"
_IN_VIEW = r"::\S*(?:View|Resource)\w*\."
_NAMED_AS_VERB = r"\.(?:get|post|put|patch|delete|head|options) "

FRAMEWORKS = (
    Row(
        "aspnet",
        "aspnet:AspNet",
        ("csharp",),
        (
            Sign(r"Microsoft\.(?:NET\.Sdk\.Web|AspNetCore)", path=r"\.csproj$"),
            Sign(names="WebApplication IEndpointRouteBuilder"),
            Sign(r"Microsoft\.AspNetCore", "Controller ControllerBase"),
        ),
        handlers=_IN_CONTROLLER,
    ),
    Row("axum", "axum:Axum", ("rust",), (Sign(r"\baxum\b", path=r"(?:^|/)Cargo\.toml$"),)),
    Row(
        "django",
        "django:Django",
        PYTHON,
        (
            Sign(names="urlpatterns ROOT_URLCONF INSTALLED_APPS"),
            Sign(r"(?m)^\s*(?:from|import) django\b", "django admin forms models settings"),
        ),
        called_by_name=r"urlpatterns$|app_name$|handler\d{3}$|Meta$|Media$",
        hooks="django_hooks:uses",
        handlers=rf"{_IN_VIEW}|(?:^|/)views\b.*::\w+\.|{_NAMED_AS_VERB}.*\brequest\b",
    ),
    Row("chi", "chi:Chi", GO, (Sign("go-chi/chi", "NewRouter NewMux Router Mux"),)),
    Row("echo", "echo:Echo", GO, (Sign("labstack/echo", "Echo Group GET POST"),)),
    Row(
        "express",
        "express:Express",
        JAVASCRIPT,
        (Sign("[\"']express[\"']", "express Router"), Sign(r"\(.express.\)\(", "app")),
    ),
    Row("fastify", "fastify:Fastify", JAVASCRIPT, (Sign('"fastify"', path=_PACKAGE),)),
    # Flask comes first, since `@app.route` is more likely its than FastAPI's.
    Row(
        "flask",
        "flask:Flask",
        PYTHON,
        (Sign("flask", "Flask Blueprint"),),
        handlers=f"{_IN_VIEW}|{_NAMED_AS_VERB}",
    ),
    Row(
        "fastapi",
        "fastapi:FastAPI",
        PYTHON,
        (Sign("fastapi|starlette", "FastAPI Starlette APIRouter"),),
        handlers=f"{_IN_VIEW}|{_NAMED_AS_VERB}",
    ),
    Row(
        "gin",
        "gin:Gin",
        GO,
        (Sign("gin-gonic/gin", "gin Default Engine RouterGroup Context"),),
    ),
    Row("gorilla", "gorilla:Gorilla", GO, (Sign("gorilla/mux", "NewRouter Router"),)),
    Row("hono", "hono:Hono", JAVASCRIPT, (Sign("hono", "Hono OpenAPIHono"),)),
    Row(
        "mediatr",
        "mediatr:MediatR",
        ("csharp",),
        (Sign(names="IRequestHandler INotificationHandler IStreamRequestHandler"),),
        edge_kinds=("calls",),
    ),
    Row(
        "laravel",
        "laravel:Laravel",
        ("php",),
        (Sign(r"Facades\\Route\b|\bRoute::", "route"),),
        edge_kinds=("references",),
        hooks="laravel_hooks:uses",
        handlers=_IN_CONTROLLER,
    ),
    Row("net/http", "go_http:GoHttp", GO, (Sign('"net/http"', "Handle HandleFunc"),)),
    Row(
        "nextjs",
        "nextjs:NextJs",
        JAVASCRIPT,
        (Sign(r'"next"\s*:', path=_PACKAGE),),
        hooks="nextjs_hooks:uses",
        handlers=r"/route\.\w+::|(?:^|/)pages/api/",
    ),
    Row(
        "nestjs",
        "nest:Nest",
        JAVASCRIPT,
        (Sign('"@nestjs/core"', path=_PACKAGE), Sign("@nestjs/", "Controller")),
    ),
    # It also runs unittest's tests, so it needs no sign.
    Row("pytest", "pytest:Pytest", PYTHON, (), edge_kinds=("fixture",), called_by_name="pytest_"),
    Row(
        "razor",
        "razor_pages:RazorPages",
        ("razor",),
        (Sign("@page", "BuildRenderTree"),),
        handlers=r"\.On[A-Z]",
    ),
    Row(
        "rails",
        "rails:Rails",
        ("ruby",),
        (Sign(r"\.routes\.draw\b", "draw"),),
        edge_kinds=("references",),
        hooks="rails_hooks:uses",
        handlers=_IN_CONTROLLER,
    ),
    Row(
        "spring",
        "spring:Spring",
        ("java", "kotlin"),
        (
            Sign(
                "springframework",
                "RestController Controller RequestMapping GetMapping PostMapping PutMapping"
                " PatchMapping DeleteMapping FeignClient HttpExchange GetExchange PostExchange",
            ),
        ),
        # The mapping may stand on the method of an interface.
        handlers=_IN_CONTROLLER,
    ),
    # A server is often installed outside the repository, so there is no sign of it.
    Row("wsgi", "wsgi:Wsgi", PYTHON, (), called_by_name=r"(?:application|create_app|make_app)$"),
)

SCRIPTS = (*JAVASCRIPT, "vue", "svelte", "astro")
#: The languages in which the ends of `SERVICES` are sought.
CONNECTED = (
    *SCRIPTS,
    *PYTHON,
    *GO,
    "java",
    "kotlin",
    "csharp",
    "razor",
    "rust",
    "ruby",
    "php",
    "cpp",
)
#: The protocols between programs. They have nothing but edges.
SERVICES = (
    Row(
        "grpc",
        "services.grpc:Grpc",
        (*CONNECTED, "protobuf"),
        (Sign(r"\brpc\s", path=r"\.proto$"),),
        edge_kinds=("calls", "implements"),
    ),
    Row(
        "graphql",
        "services.graphql:GraphQL",
        (*CONNECTED, "graphql"),
        (
            Sign(path=r"\.g(?:raphqls?|ql)$"),
            Sign(names="gql graphql buildSchema ApolloServer createYoga graphene strawberry"),
            Sign(names="GraphQLModule make_executable_schema AddGraphQLServer"),
        ),
        edge_kinds=("calls", "implements"),
    ),
    Row(
        "environment",
        "services.environment:Environment",
        (*CONNECTED, "deployment"),
        (Sign(path=r"\.ya?ml$"),),
        edge_kinds=("references",),
    ),
    Row("trpc", "services.trpc:Trpc", SCRIPTS, (Sign(names="initTRPC"),), edge_kinds=("calls",)),
    Row(
        "tauri",
        "services.tauri:Tauri",
        (*SCRIPTS, "rust"),
        (Sign(names="generate_handler invoke_handler collect_commands", languages=("rust",)),),
        edge_kinds=("calls",),
    ),
    Row(
        "events",
        "services.events:Events",
        CONNECTED,
        (
            Sign(names="emit emitAsync emitWithAck emitTo", languages=SCRIPTS),
            Sign(names="socketio SocketIO pyee EventEmitter", languages=PYTHON),
            Sign("tauri", "emit emit_all emit_to", languages=("rust",)),
            Sign(names="Kafka KafkaProducer KafkaTemplate AIOKafkaProducer ProducerRecord"),
            Sign(
                "(?i)kafka|sarama|amqp|rabbit|pika|redis|jedis|valkey",
                "publish Publish PublishAsync PublishWithContext produce Produce ProduceAsync"
                " ProducerMessage WriteMessages sendToQueue basic_publish basicPublish BasicPublish"
                " BasicPublishAsync convertAndSend convertSendAndReceive",
            ),
        ),
        edge_kinds=("calls",),
    ),
)


def _load(place: str) -> Any:
    module, _, name = place.partition(":")
    return getattr(import_module(f"{__package__}.{module}"), name)


def language_name(tag: str) -> str:
    """Return the language of an extractor's tag, which is "language/version"."""
    return tag.partition("/")[0]


def files_naming(
    reader: IndexReader, languages: Iterable[str], *, used: str = "", defined: str = ""
) -> set[int]:
    """Return the files of these languages that use or define one of these names, unread."""
    from gitgraph._facts.record import DEFINED, USED

    graph, wanted = reader.graph, set(languages)
    return {
        file
        for role, names in ((USED, used), (DEFINED, defined))
        for name in names.split()
        for file in graph.files_with(role, name)
        if language_name(graph.rows[file].tag) in wanted
    }


def _showing(reader: IndexReader, row: Row, sign: Sign, tests: bool) -> Iterator[int]:
    """Yield the files that have the sign, reading a few at a time."""
    paths = reader.graph.paths
    picked = files_naming(
        reader, sign.languages or row.languages, used=sign.names, defined=sign.names
    )
    if sign.path:
        has_path = re.compile(sign.path).search
        picked.update([file for file, path in paths.items() if has_path(path)])
    files = sorted([file for file in picked if tests or not reader.is_test(paths[file])])
    if not sign.text:
        yield from files
        return
    yield from (file for file, text in reader.sources.each(files) if re.search(sign.text, text))


def used_by_framework(reader: IndexReader, symbol: SymbolRow) -> bool | None:
    """Return whether a framework uses a symbol or loads a file, though no code names it.

    False means that its bases and decorators lead to no use but the edges. None leaves it to the
    general rules, which suspect every outside base and decorator.
    """
    for row in FRAMEWORKS:
        if row.hooks and row.covers(symbol.tag) and row.is_used(reader):
            verdict: bool | None = _load(row.hooks)(reader, symbol)
            if verdict is not None:
                return verdict
    return None


def is_named_as_handler(reader: IndexReader, symbol: SymbolRow) -> bool:
    """Return whether one of the project's frameworks may route to a symbol for its name alone."""
    described = f"{symbol.id} {symbol.signature}"
    return any(
        row.handlers
        and row.covers(symbol.tag)
        and re.search(row.handlers, described)
        and row.is_used(reader)
        for row in FRAMEWORKS
    )


def in_use(reader: IndexReader, tag: str = "", *, tests: bool = True) -> dict[str, Framework]:
    """Return the project's frameworks by name; given a file's `tag`, those for its language."""
    return {
        row.name: row.load()
        for row in FRAMEWORKS
        if (not tag or row.covers(tag)) and row.is_used(reader, tests=tests)
    }
