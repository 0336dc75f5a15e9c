"""The routes of Rails and Laravel, and what Rails leaves unused. Other edges are in fixtures."""

import pytest

from architecture.test_routes import lines, listed

RAILS = {
    "config/routes.rb": """
        Rails.application.routes.draw do
          root "posts#index"
          concern(:liked) { post :like, on: :member }
          resources :posts, only: %i[index show], param: :slug, concerns: :liked do
            resources :replies, only: [:index, :destroy], shallow: true
            get "feed(/:page)" => :feed, on: :collection
          end
          %w[a b].each { |name| match "/#{name}", to: "posts#index", via: [:get, :post] }
          get "old", to: redirect("/")
          get ENV["SECRET"], to: "posts#index"
          namespace :admin, path: "staff" do
            draw :admin
          end
          mount Blog::Engine => "/blog"
          mount Jobs::Web, at: "/jobs"
        end
        """,
    "config/routes/admin.rb": "resource :category, only: :update\n",
    "blog/lib/blog/engine.rb": """
        module Blog
          class Engine < ::Rails::Engine
            isolate_namespace Blog
          end
        end
        """,
    "blog/config/routes.rb": "Blog::Engine.routes.draw { get 'pages/about' }\n",
    "blog/app/controllers/blog/pages_controller.rb": """
        class Blog::PagesController < ActionController::Base
          def about; end
        end
        """,
    "app/controllers/posts_controller.rb": """
        class PostsController < ActionController::Base
          def index = Post.all
          def like; end
          def feed; end
          def unrouted; end
          def default_url_options; end
        end
        """,
    "app/controllers/replies_controller.rb": """
        class RepliesController < PostsController
          def destroy; end
        end
        """,
    "app/controllers/admin/categories_controller.rb": """
        class Admin::CategoriesController < ActionController::Base
          def update; end
        end
        """,
    "app/models/post.rb": """
        class Post < ActiveRecord::Base
          has_many :votes, dependent: :destroy
          scope :forgotten, -> { all }
          def dead; end
          def shown; end
          def to_param; end
          def headline; end
        end
        """,
    "app/views/posts/show.html.erb": "<%= Post.first.shown %>\n",
    "db/schema.rb": "create_table 'posts' do |t|\n  t.string 'headline'\nend\n",
    "db/migrate/20240101000000_add_posts.rb": """
        class AddPosts < ActiveRecord::Migration[7.0]
          def change; end
        end
        """,
}


def places(answer):
    return [(r.path, r.line) for r in answer if r.confidence != "guess"]


def test_rails_routes(repo):
    repo.commit(RAILS)
    assert listed(repo) == lines("""
        GET / PostsController.index
        GET /posts PostsController.index
        GET /posts/:slug unknown ?
        POST /posts/:slug/like PostsController.like
        GET /posts/feed(/:page) PostsController.feed
        GET /posts/:post_slug/replies PostsController.index
        DELETE /replies/:id RepliesController.destroy
        GET /a PostsController.index
        POST /a PostsController.index
        GET /b PostsController.index
        POST /b PostsController.index
        GET /old unknown ?
        GET {?} PostsController.index ?
        PATCH /staff/category Admin.CategoriesController.update
        PUT /staff/category Admin.CategoriesController.update
        GET /blog/pages/about Blog.PagesController.about
        ANY /jobs/{?} unknown ?
        """)
    assert [r.name for r in repo.graph.routes("GET /posts/feed/2")] == ["feed"]
    assert places(repo.graph.refs("RepliesController.destroy")) == [("config/routes.rb", 5)]


def test_unused_finds_dead_methods_and_spares_what_rails_loads(repo):
    repo.commit(RAILS)
    unused = {r.id.partition("::")[2] for r in repo.graph.unused(limit=0)}
    assert unused == {"PostsController.unrouted", "Post.dead", "Post.forgotten"}


def test_a_template_follows_its_controller(repo):
    controller = "class CartsController\n  def show\n    @it = {}.new\n  end\nend\n"
    path, view = "app/controllers/carts_controller.rb", "app/views/carts/show.html.erb"
    classes = "class A\n  def sum; end\nend\nclass B\n  def sum; end\nend\n"
    repo.commit({"ab.rb": classes, view: "<%= @it.sum %>\n", path: controller.format("A")})
    assert places(repo.graph.callers("A.sum")) == [(view, 1)]
    repo.write({path: controller.format("B")})
    assert places(repo.graph.callers("A.sum")) == []
    assert places(repo.graph.callers("B.sum")) == [(view, 1)]


def test_routes_that_never_end_are_cut_short(repo):
    routes = "def again\n  again\n  again\nend\nRails.application.routes.draw { again }\n"
    repo.commit({"config/routes.rb": routes})
    assert "config/routes.rb is too long to follow to its end" in repo.graph.routes().notes


def test_laravel_routes(repo):
    repo.commit(
        {
            "bootstrap/app.php": """<?php
            return Application::configure()->withRouting(
                web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php',
                apiPrefix: 'v1',
            )->create();
            """,
            "routes/web.php": """<?php
            use App\\Http\\Controllers\\{PhotoController, Ping as Pong};
            use Illuminate\\Support\\Facades\\Route;
            Route::middleware('auth')->prefix('shop')->group(function () {
                Route::resource('albums.photos', PhotoController::class)->only('index', 'show');
                Route::controller(PhotoController::class)
                    ->group(fn () => Route::post('up', 'store'));
                require __DIR__.'/more.php';
            });
            Route::match(['get', 'put'], 'ping/{host:name}', Pong::class)->name('ping');
            if (Site::open()) { Route::get('/', fn () => 1); }
            """,
            "routes/more.php": """<?php
            Route::group(['prefix' => 'old', 'namespace' => 'App\\Http'], function ($router) {
                $router->any('all/{page?}', 'Controllers\\PhotoController@index');
            });
            """,
            "routes/api.php": """<?php
            Route::get('photos', [\\App\\Http\\Controllers\\PhotoController::class, 'index']);
            """,
            "routes/stray.php": "<?php Route::view('about', 'about');\n",
            "app/Http/Controllers/PhotoController.php": """<?php
            namespace App\\Http\\Controllers;
            class PhotoController { function index() {} function show() {} function store() {} }
            class Ping { function __invoke() {} }
            """,
        }
    )
    assert listed(repo) == lines("""
        GET /shop/albums/{album}/photos PhotoController.index
        GET /shop/albums/{album}/photos/{photo} PhotoController.show
        POST /shop/up PhotoController.store
        ANY /shop/old/all/{page?} PhotoController.index
        GET /ping/{host} Ping.__invoke
        PUT /ping/{host} Ping.__invoke
        GET / inline
        GET /v1/photos PhotoController.index
        GET {?}/about unknown ?
        """)
    uses = places(repo.graph.refs("PhotoController.index"))
    assert sorted(uses) == [("routes/api.php", 2), ("routes/more.php", 3), ("routes/web.php", 5)]


def test_unused_spares_what_laravel_discovers(repo):
    repo.commit(
        {
            "routes/web.php": "<?php Route::get('/', fn () => 1);\n",
            "app/Listeners/Greet.php": "<?php class Greet { function handle() {} }\n",
            "app/Stray.php": "<?php class Stray {}\n",
        }
    )
    assert [r.name for r in repo.graph.unused()] == ["Stray"]


def test_a_controller_or_a_drawn_file_that_cannot_be_read_is_named(repo):
    routes = "Rails.application.routes.draw do\n  get '/a', to: 'big#show'\n  draw :more\nend\n"
    unread = dict.fromkeys(
        ["config/routes/more.rb", "app/controllers/big_controller.rb"], b"\0\1\2"
    )
    answer = repo.write({"config/routes.rb": routes} | unread).graph.routes()
    assert [(route.route, route.handler) for route in answer] == [("/a", "unknown")]
    assert all(path in " ".join(answer.notes) for path in unread)


@pytest.mark.parametrize("root", ["", "webapp/", "my-app/"])
def test_a_partial_is_found_whatever_the_application_s_folder_is_called(repo, root):
    views = f"{root}app/views/posts"
    render = 'render "posts/row"'
    repo.write({f"{views}/index.html.erb": f"<%= {render} %>\n", f"{views}/_row.html.erb": "a\n"})
    helper = f"module RowsHelper\n  def row\n    {render}\n  end\nend\n"
    repo.write({f"{root}app/helpers/rows.rb": helper})
    users = {use.path.removeprefix(root) for use in repo.graph.deps(f"{views}/_row.html.erb")}
    assert users == {"app/views/posts/index.html.erb", "app/helpers/rows.rb"}
