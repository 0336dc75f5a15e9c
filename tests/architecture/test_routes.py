import pytest

from gitgraph import UsageError
from mcp_server.agent import connect


def listed(repo, **options):
    """Guesses end in "?"."""
    return sorted(
        f"{r.method} {r.route} {r.id.partition('::')[2] if r.handler == 'symbol' else r.handler}"
        + " ?" * (r.confidence == "guess")
        for r in repo.graph.routes(limit=0, **options)
    )


def lines(text):
    return sorted(line.strip() for line in text.strip().splitlines())


def requesters(repo):
    answer = repo.graph.routes(limit=0, callers=True)
    assert {caller.confidence for route in answer for caller in route.callers} == {"guess"}
    return sorted(f"{c.name} {r.method} {r.route}" for r in answer for c in r.callers)


def test_flask(repo):
    repo.commit(
        {
            "web/__init__.py": """
            import os
            from flask import Flask
            from web import views
            from web.parts import api, add_health, Items

            def create_app():
                app = Flask(__name__)
                app.register_blueprint(api)
                app.register_blueprint(api, url_prefix=os.environ["OLD"], name="old")
                for version in ("a", "b"):
                    add_health(app, "/%s" % version)
                app.add_url_rule("/items", view_func=Items.as_view("items"))
                return app
            """,
            "web/parts.py": """
            from flask import Blueprint
            from flask.views import MethodView

            ROOT = "/api"
            api = Blueprint("api", __name__, url_prefix=f"{ROOT}/")
            users = Blueprint("users", __name__, url_prefix="/ignored")
            api.register_blueprint(users, url_prefix="/users")
            loose = Blueprint("loose", __name__, url_prefix="/loose")

            def add_health(target, prefix):
                @target.get(prefix + "/health")
                def health(): ...

            class Base(MethodView):
                def get(self): ...

            class Items(Base):
                def post(self): ...
            """,
            "web/views.py": """
            from . import parts
            from .parts import loose

            @parts.users.route("/<int:id>", methods=["GET", "PUT"])
            def user(id): ...

            @loose.post("/end")
            def end(): ...

            def page(path):
                def register(view):
                    loose.add_url_rule("/pages" + path, view_func=view)
                return register

            @page("/about")
            def about(): ...

            def plugin(host):
                @host.route("/plug")
                def plug(): ...
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /api/users/<int:id> user
        PUT /api/users/<int:id> user
        GET {?}/users/<int:id> user ?
        PUT {?}/users/<int:id> user ?
        GET /a/health add_health.health
        GET /b/health add_health.health
        GET /items Base.get
        POST /items Items.post
        POST {?}/loose/end end ?
        GET {?}/loose/pages/about about ?
        GET {?}/plug plugin.plug ?
        """)


def test_fastapi(repo):
    repo.commit(
        {
            "config.py": "class Settings:\n    API: str = '/api'\n\nsettings = Settings()\n",
            "crud.py": """
            from fastapi import APIRouter

            def make(prefix):
                router = APIRouter(prefix=prefix)

                @router.get("/{id}")
                def read(id): ...
                return router

            class Chat:
                def __init__(self):
                    self.router = APIRouter()
                    self.router.add_api_route("/say", self.say, methods=["POST"])

                def say(self): ...
            """,
            "main.py": """
            import os
            import fastapi
            import crud
            from config import settings

            app, admin = fastapi.FastAPI(), fastapi.FastAPI()
            app.include_router(crud.make("/cats"), prefix=settings.API)
            app.include_router(crud.make("/dogs"), prefix=os.getenv("DOGS", "/pets"))
            admin.include_router(crud.Chat().router)
            app.mount("/admin", admin)

            @app.websocket("/ws")
            async def socket(): ...
            """,
            "tests/test_chat.py": """
            from fastapi import FastAPI
            from crud import Chat

            def test_say(client):
                FastAPI().include_router(Chat().router, prefix="/staged")
                client.post("/staged/say")
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /api/cats/{id} make.read
        GET /pets/dogs/{id} make.read ?
        POST /admin/say Chat.say
        WEBSOCKET /ws socket
        """)
    assert requesters(repo) == ["test_say POST /admin/say"]


def test_django(repo):
    repo.commit(
        {
            "site/settings.py": "ROOT_URLCONF = 'project.urls'\nADMIN = 'admin/'\n",
            "project/__init__.py": "",
            "project/urls.py": """
            from django.conf import settings
            from django.contrib import admin
            from django.urls import include, path, re_path
            from rest_framework import routers
            from shop import views

            router = routers.SimpleRouter()
            router.register("carts", views.Carts)
            urlpatterns = [path(f"{v}/", include("shop.urls")) for v in ("v1", "v2")]
            urlpatterns += [path(settings.ADMIN, admin.site.urls)]
            urlpatterns.extend([path("api/", include(router.urls))])
            if settings.DEBUG:
                urlpatterns.append(re_path(r"^old/(?P<year>[0-9]{4})/$", views.pay))
            """,
            "shop/__init__.py": "",
            "shop/urls.py": """
            from django.contrib.auth.decorators import login_required
            from django.urls import path
            from . import views

            app_name = "shop"
            urlpatterns = [path("<int:pk>/", login_required(views.Item.as_view()), name="item")]
            """,
            "shop/views.py": """
            from django.views import View
            from django.views.decorators.http import require_POST
            from rest_framework import decorators, viewsets

            class Item(View):
                def get(self, request): ...

            @require_POST
            def pay(request): ...

            class Carts(viewsets.ReadOnlyModelViewSet):
                def list(self, request): ...

                @decorators.action(detail=True, methods=["post"])
                def empty(self, request): ...
            """,
            "spare/urls.py": """
            from django.urls import path
            urlpatterns = [path("spare/", lambda request: None)]
            """,
            "shop/tests.py": """
            from django.urls import reverse

            class Tests:
                def setUp(self):
                    self.url = "/old/2020/"

                def test_pay(self):
                    self.client.post(self.url)

                def test_item(self):
                    self.client.get(reverse("shop:item", args=[1]))
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /v1/<int:pk>/ Item.get
        GET /v2/<int:pk>/ Item.get
        ANY /admin/{?} unknown ?
        GET /api/carts/ Carts.list
        GET /api/carts/<pk>/ Carts
        POST /api/carts/<pk>/empty/ Carts.empty
        POST /old/(?P<year>[0-9]{4})/ pay
        ANY {?}/spare/ inline ?
        """)
    assert requesters(repo) == lines("""
        test_item GET /v1/<int:pk>/
        test_item GET /v2/<int:pk>/
        test_pay POST /old/(?P<year>[0-9]{4})/
        """)


def test_express(repo):
    repo.commit(
        {
            "app.js": """
            const express = require("express");
            const { BASE } = require("./config");
            const app = express();
            app.get("port");
            app.use("/hook", (q, s) => s.end()).use("/logged", (q, s, next) => next());
            ["/v1", "/v2"].forEach((v) => app.use(BASE + v, log(), require("./users")));
            require("./health")(app);
            app.use("/shop", require("./shop").default);
            """,
            "config.js": "module.exports = { BASE: '/api' };\n",
            "health.js": "module.exports = (web) => { web.all('/health', (q, s) => s.end()); };\n",
            "users.js": """
            const router = (module.exports = require("express").Router());
            const users = require("./controller");
            router.route("/:id").get(auth, users.show).delete(wrap(users.remove));
            """,
            "controller.js": "exports.show = (q, s) => {};\nexports.remove = function (q, s) {};\n",
            "shop.ts": """
            import { Router } from "express";
            class Shop {
              router = Router();
              constructor() { this.mount(); }
              mount() { this.router.post("/", this.buy.bind(this)); }
              buy() {}
            }
            export default new Shop().router;
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /api/v1/:id show
        GET /api/v2/:id show
        DELETE /api/v1/:id remove
        DELETE /api/v2/:id remove
        ANY /health inline
        ANY /hook inline
        POST /shop Shop.buy
        """)


def test_nestjs(repo):
    repo.commit(
        {
            "src/main.ts": """
            import { NestFactory, RouterModule } from "@nestjs/core";
            import { Module } from "@nestjs/common";
            import { Cats } from "./cats";
            @Module({ controllers: [Cats] })
            class CatsModule {}
            @Module({ imports: [RouterModule.register([{ path: "zoo", module: CatsModule }])] })
            class AppModule {}
            async function bootstrap() {
              const app = await NestFactory.create(AppModule);
              app.setGlobalPrefix("api", { exclude: ["health"] });
              app.enableVersioning();
            }
            bootstrap();
            """,
            "src/paths.ts": "export enum Paths { Cats = 'cats' }\n",
            "src/cats.ts": """
            import { Controller, Get, Post as Create, Version } from "@nestjs/common";
            import { Paths } from "./paths";
            @Controller({ path: Paths.Cats, version: "1" })
            export class Cats {
              @Get(":id")
              one() {}
              @Version("2")
              @Create()
              add() {}
            }
            @Controller()
            export class Health {
              @Get("health")
              check() {}
            }
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /api/v1/zoo/cats/:id Cats.one
        POST /api/v2/zoo/cats Cats.add
        GET /health Health.check
        """)


def test_gin(repo):
    repo.commit(
        {
            "go.mod": "module example.test/shop\n",
            "main.go": """
            package main

            import (
                "net/http"
                "example.test/shop/users"
                "github.com/gin-gonic/gin"
            )

            type Server struct{ engine *gin.Engine }

            func main() {
                s := &Server{engine: gin.Default()}
                s.routes()
            }

            func (s *Server) routes() {
                api := s.engine.Group(users.Base)
                for _, version := range []string{"/v1", "v2"} {
                    users.New().Register(api.Group(version))
                }
                s.engine.Handle(http.MethodPut, "/ping", auth(), ping)
            }

            func ping(c *gin.Context) {}

            func probe() { http.Get("http://localhost:8080/api/v1/users/7") }
            """,
            "users/users.go": """
            package users

            import "github.com/gin-gonic/gin"

            const Base = "/" + name
            const name = "api"

            type Handler struct{}

            func New() *Handler { return &Handler{} }

            func (h *Handler) Register(r *gin.RouterGroup) { r.GET("/users/:id", h.Show) }

            func Spare(r *gin.RouterGroup, h *Handler) { r.POST("/spare", h.Show) }
            """,
            "users/show.go": "package users\n\nfunc (h *Handler) Show(c any) {}\n",
        }
    )
    assert listed(repo) == lines("""
        GET /api/v1/users/:id Handler.Show
        GET /api/v2/users/:id Handler.Show
        PUT /ping ping
        POST {?}/spare Handler.Show ?
        """)
    assert requesters(repo) == ["probe GET /api/v1/users/:id"]


def test_spring(repo):
    java, settings = "src/main/java/shop/", "src/main/resources/application.yml"
    start = "package shop;\nimport org.springframework.web.bind.annotation.*;\n"
    repo.commit(
        {
            settings: "server:\n  servlet:\n    context-path: /shop\n",
            java
            + "Paths.java": 'package shop;\nclass Paths { static final String PETS = "/pets"; }\n',
            java + "Api.java": start
            + 'interface Api { @GetMapping("/{id}") String one(int id); }\n',
            java + "Pets.java": start
            + """
            @RestController
            @RequestMapping(Paths.PETS)
            class Pets implements Api {
                public String one(int id) { return ""; }
                @RequestMapping(path = {"a", "${b}"}, method = RequestMethod.PUT)
                void put() {}
            }
            """,
            java + "Remote.java": start
            + """
            @FeignClient(name = "pets", path = "/pets")
            interface Remote { @PutMapping("/a") void send(); }
            class User {
                RestTemplate rest;
                void read(int id) { rest.getForObject("http://a/shop/pets/" + id, Pet.class); }
            }
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /shop/pets/{id} Pets.one
        PUT /shop/pets/a Pets.put
        PUT /shop/pets/{?} Pets.put ?
        """)
    assert requesters(repo) == ["read GET /shop/pets/{id}", "send PUT /shop/pets/a"]
    repo.write({settings: None})
    assert "PUT /pets/a Pets.put" in listed(repo)
    assert "PUT /shop/pets/a Pets.put" in listed(repo, rev="HEAD")


SERVER = """
    from flask import Flask

    app = Flask(__name__)

    def load(id):
        return 1

    @app.get("/api/users/<id>")
    def show(id):
        return load(id)

    @app.get("/api/users/me")
    def me(): ...

    @app.post("/api/users")
    def create(): ...
    """


@pytest.fixture
def site(repo):
    repo.commit(
        {
            "server.py": SERVER,
            "web/http.ts": """
            import axios from "axios";
            export default axios.create({ baseURL: "/api" });
            export function send(path: string) { return fetch(`/api${path}`, { method: "POST" }); }
            """,
            "web/users.ts": """
            import api, { send } from "./http";
            export function profile(id) { return fetch(`${HOST}/api/users/${id}?full=1`); }
            export function mine() { return api.get("users/me"); }
            export function join() { return send("/users"); }
            export function cached(map) { return map.get("/api/users/me"); }
            """,
            "web/form.ts": "import { send } from './http';\nconst submit = () => send('/users');\n",
            "tests/test_users.py": """
            import requests

            def test_show(client):
                client.get("/api/users/7")

            def test_other_host():
                requests.get("https://example.com/users/7")

            def test_create():
                requests.request("POST", "http://localhost:5000/api/users")
            """,
        }
    )
    return repo


def test_a_request_goes_to_the_route_that_fits_best(site):
    assert requesters(site) == lines("""
        profile GET /api/users/<id>
        test_show GET /api/users/<id>
        mine GET /api/users/me
        join POST /api/users
        submit POST /api/users
        test_create POST /api/users
        """)


@pytest.mark.parametrize(
    ("old", "new"), [("return 1", "return 2"), ("/api/users/<id>", "/api/people/<id>")]
)
def test_impact_crosses_to_those_who_request(site, old, new):
    site.write({"server.py": SERVER.replace(old, new)})
    impact = site.graph.impact()
    crossed = {(r.name, r.via, r.confidence) for r in impact if r.relation == "requests"}
    assert crossed == {(name, "server.py::show", "guess") for name in ("profile", "test_show")}
    assert impact.tests == ["tests/test_users.py::test_show"]


def test_impact_finds_those_who_request_a_deleted_server(site):
    site.write({"server.py": None})
    assert {r.name for r in site.graph.impact() if r.relation == "requests"} == {
        "profile",
        "test_show",
        "mine",
        "join",
        "submit",
        "test_create",
    }


def test_only_edited_files_are_parsed_again_and_a_damaged_cache_is_rebuilt(site):
    site.graph.refresh()
    assert site.graph.routes().parsed == 1
    assert site.graph.routes().parsed == 0
    site.write({"other.py": "x = 1\n"})
    assert site.graph.routes().parsed == 1
    (cache,) = [
        p for p in site.path.glob(".git/**/routes-*") if not p.name.endswith(("wal", "shm"))
    ]
    cache.write_bytes(b"damaged" * 100)
    site.write({"server.py": SERVER.replace("/me", "/you")})
    assert "GET /api/users/you me" in listed(site)


def test_the_command_and_the_tool(site):
    printed = site.cli("routes", "POST /api/users", "--callers").stdout.splitlines()
    assert printed[0] == "server.py:16: POST /api/users: create"
    assert printed[3].startswith("    web/users.ts:4: join [guess]: export function join()")
    assert "no route matches '/nothing'" in site.cli("routes", "/nothing").stderr
    first = site.json("routes", "--limit", "2")
    rest = site.json("routes", "--cursor", first["next"])
    assert [r["route"] for r in rest["results"]] == ["/api/users/me"]
    with connect(site.path, "--profile", "audit") as agent:
        (found,) = agent.ask("routes", match="GET /api/users/7", callers=True)["results"]
    assert (found["id"], len(found["callers"])) == ("server.py::show", 2)
    with pytest.raises(UsageError):
        site.graph.routes(7)


def test_code_that_never_ends_is_cut_short_with_a_note(repo):
    loops = "".join(f"{'    ' * depth}for x{depth} in ITEMS:\n" for depth in range(9))
    repo.commit(
        {
            "app.py": f"""
from flask import Blueprint, Flask
app, a = Flask(__name__), Blueprint("a", __name__)
a.register_blueprint(a, url_prefix="/again")
def again(router): again(router)
again(app)
@app.route("/first")
def first(): ...
@a.route("/inner")
def inner(): ...
ITEMS = [1, 2, 3, 4, 5, 6, 7, 8, 9]
{loops}{"    " * 9}y = x0
""",
        }
    )
    assert listed(repo) == ["GET /first first", "GET {?}/again/inner inner ?"]
    assert "app.py (too involved" in repo.graph.routes().notes[0]


ALSO_CALLED = {
    "a view's method": {
        "urls.py": """
            from django.urls import path
            from shop import Cart
            urlpatterns = [path("cart/items", Cart.as_view())]
            """,
        "shop.py": """
            from django.views import View
            class Cart(View):
                def get(self, request): ...
                def post(self, request):
                    return self.get(request)
            """,
    },
    "a method that is passed": {
        "go.mod": "module shop\n",
        "shop.go": """
            package shop
            import "net/http"
            type Cart struct{}
            func (c *Cart) get(w http.ResponseWriter, r *http.Request) {}
            func (c *Cart) post(w http.ResponseWriter, r *http.Request) { c.get(w, r) }
            func serve(c *Cart) { http.HandleFunc("GET /cart/items", c.get) }
            """,
    },
    "a mark on the line of the name": {
        "Cart.java": """
            import org.springframework.web.bind.annotation.*;
            @RestController
            class Cart {
                @GetMapping("/cart/items") String get() { return ""; }
                String post() { return get(); }
            }
            """,
    },
}


@pytest.mark.parametrize("form", ALSO_CALLED)
def test_a_handler_that_is_also_called_has_its_requests_among_its_callers(repo, form):
    client = "function send() { return fetch('/cart/items'); }\n"
    repo.commit(ALSO_CALLED[form] | {"client.js": client})
    assert {call.name for call in repo.graph.callers("Cart.get")} == {"post", "send"}
