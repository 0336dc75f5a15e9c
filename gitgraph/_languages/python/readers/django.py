"""Django's models, and the keywords and strings that name fields, settings and commands."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from gitgraph._facts.model import FILE, UNKNOWN, Flag, Op, Use
from gitgraph._languages.python import spaces
from gitgraph._languages.python.flow import PythonFlow
from gitgraph._languages.python.readers.reader import Call, Function, Reader


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: The methods of a queryset whose keywords name fields, and those whose strings do.
_BY_KEYWORD = _words("filter exclude get create update get_or_create update_or_create")
_BY_STRING = _words(
    "order_by values values_list only defer select_related prefetch_related distinct dates"
    " datetimes latest earliest"
)
_WITH_EXPRESSIONS = _BY_KEYWORD | _BY_STRING | _words("annotate alias aggregate")
#: Methods that many objects have, so that only a receiver that looks like a queryset may guess.
_COMMON = _words("get create update values only defer distinct latest dates alias")
_LIKE_QUERYSET = re.compile(r"objects\b|_set\b|\.filter\(|(?i:queryset|\bqs\b)")
_SHORTCUTS = _words("get_object_or_404 aget_object_or_404 get_list_or_404 aget_list_or_404")
#: The place and keyword of an argument that lists fields of the receiver.
_LISTING = {"save": (-1, "update_fields"), "refresh_from_db": (-1, "fields")}
_LISTING |= {"bulk_update": (1, "fields")}
_CONDITIONS = _words("Q When")
#: The expressions whose strings are fields. Of those in the second set, only the first is.
_OF_FIELDS = _words("F Count Sum Avg Min Max Coalesce Concat Greatest Least Lower Upper Length")
_OF_ONE_FIELD = _words(
    "Prefetch Cast Trunc TruncDate TruncDay TruncWeek TruncMonth TruncYear TruncHour Extract"
)
_LOOKUPS = _words(
    "exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith"
    " range isnull regex iregex has_key has_keys has_any_keys contained_by"
)
#: The attributes of `Meta`, admins, views and users that list members.
_LISTS = _words(
    "fields exclude ordering unique_together get_latest_by order_with_respect_to read_only_fields"
    " list_display list_display_links list_editable list_filter list_select_related search_fields"
    " readonly_fields raw_id_fields autocomplete_fields filter_horizontal filter_vertical actions"
    " date_hierarchy sortable_by filterset_fields ordering_fields lookup_field slug_field"
    " USERNAME_FIELD EMAIL_FIELD REQUIRED_FIELDS"
)
_KEYED_LISTS = _words("widgets labels help_texts field_classes extra_kwargs prepopulated_fields")
_RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField", "ParentalKey")
_SENDING = ("send", "asend", "send_robust", "asend_robust")
#: The parameters by which the methods of admins and serializers get objects of their model.
_OF_THE_MODEL = ("obj", "instance", "queryset")
_PATH = re.compile(r"[-^=@$]?([A-Za-z_]\w{0,150})")


class Queries(Reader):
    CALLS = _CONDITIONS.union(
        _OF_FIELDS, _OF_ONE_FIELD, _SHORTCUTS, _LISTING, _WITH_EXPRESSIONS,
        ["a" + name for name in _WITH_EXPRESSIONS],
    )  # fmt: skip
    WITH_VALUES = _SHORTCUTS

    def __init__(self, walker: PythonFlow) -> None:
        super().__init__(walker)
        #: By node, the expressions that no query has claimed yet, each with its owner.
        self._loose: dict[int, tuple[Call, int]] = {}
        self._has_django = b"django" in walker.source
        #: Its models are those of the past, which no edit of today's can break.
        self._is_migration = b"(migrations.Migration)" in walker.source

    def path(self, subject: int, text: str, node: Node, space: str = spaces.FIELDS) -> None:
        """Record each field in a path such as `-project__owner__email__iexact`."""
        found = _PATH.fullmatch(text)
        for position, name in enumerate(found[1].split("__") if found else ()):
            if not name or name == "pk" or (position and name in _LOOKUPS):
                break
            subject = self.use(self.within(space, name, subject), node)
            space = spaces.FIELDS if space == spaces.LISTED else space

    def _paths(self, subject: int, node: Node | None, space: str = spaces.FIELDS) -> None:
        for text, string in self.strings(node):
            self.path(subject, text, string, space)

    def call(self, call: Call) -> int:
        name = "" if self._is_migration else call.name
        if name in _CONDITIONS or name in _OF_FIELDS or name in _OF_ONE_FIELD:
            if self._has_django:
                self._loose[call.node.id] = (call, self.walker.owner)
        elif name in _SHORTCUTS and call.positional:
            subject = self.peek(call.positional[0])
            self._query(call, "filter", subject, spaces.FIELDS)
            one = self.out.wrap(Op.OPERATE, subject, spaces.MODEL_OF)
            return self.walker.builtin("list", one) if "list" in name else one
        elif call.receiver is not None:
            # Most methods have a twin for `await`.
            name = name[1:] if name[:1] == "a" and name[1:] in _WITH_EXPRESSIONS else name
            if name in _LISTING:
                self._paths(call.receiver, call.argument(*_LISTING[name]))
            elif name in _WITH_EXPRESSIONS:
                function = call.node.child_by_field_name("function") or call.node
                guesses = name not in _COMMON or _LIKE_QUERYSET.search(self.walker.text(function))
                if guesses or call.receiver:
                    space = spaces.FIELDS if guesses else spaces.KNOWN_FIELDS
                    self._query(call, name, call.receiver, space)
        return UNKNOWN

    def _query(self, call: Call, method: str, subject: int, space: str) -> None:
        for key, node in call.keywords.items() if method in _BY_KEYWORD else ():
            if key in ("defaults", "create_defaults"):
                for text, string, _ in self.pairs(node.child_by_field_name("value")):
                    self.path(subject, text, string, space)
            else:
                self.path(subject, key, node, space)
        for node in call.positional if method in _BY_STRING else ():
            self._paths(subject, node, space)
        self._claim(call.node.child_by_field_name("arguments"), subject)
        for node in call.positional if self._loose else ():
            for choice in self.choices(node):
                if choice.id in self._loose:
                    self._expression(self._loose.pop(choice.id)[0], subject)

    def _claim(self, node: Node | None, subject: int) -> None:
        """Read the expressions in the node that was walked last as being about `subject`."""
        while node and self._loose:
            last = next(reversed(self._loose.values()))[0].node
            if not node.start_byte <= last.start_byte < node.end_byte:
                break
            self._expression(self._loose.popitem()[1][0], subject)

    def _expression(self, call: Call, subject: int) -> None:
        if call.name in _CONDITIONS:
            for key, node in call.keywords.items():
                if key != "then":
                    self.path(subject, key, node)
        else:
            for node in call.positional[: None if call.name in _OF_FIELDS else 1]:
                self._paths(subject, node)

    def assignment(self, target: Node, right: Node, value: int) -> None:
        walker = self.walker
        if not self._has_django or walker.scope not in walker.class_scopes:
            return
        name, holder = walker.text(target), self.out.definitions[walker.owner]
        is_meta = holder.name == "Meta" and holder.parent != FILE
        subject = self.make(Op.THIS, holder.parent if is_meta else walker.owner)
        if name in _LISTS:
            self._paths(subject, right, spaces.LISTED)
        elif name in _KEYED_LISTS:
            for text, string, _ in self.pairs(right):
                self.path(subject, text, string, spaces.LISTED)
        elif name in ("fieldsets", "add_fieldsets", "indexes", "constraints"):
            for listed in self._named_fields(right):
                self._paths(subject, listed, spaces.LISTED)
        if is_meta:
            self._claim(right, subject)

    def _named_fields(self, root: Node) -> Iterator[Node | None]:
        """Yield what follows `fields=` or `"fields":`, at any depth."""
        pending = [root]
        while pending:
            pending += (parts := pending.pop().named_children)
            if len(parts) == 2 and self.walker.text(parts[0]).strip("\"'") == "fields":
                yield parts[1]

    def finish(self) -> None:
        for call, owner in self._loose.values():
            self.walker.owner = owner
            self._expression(call, UNKNOWN)


class Declarations(Reader):
    """Relations, managers, admins, signals, settings and commands."""

    WITH_VALUES = frozenset({"get_user_model", "get_model"})
    CALLS = WITH_VALUES.union(
        _SENDING, ("override_settings", "settings", "call_command", "register", "connect")
    )

    def _model(self, node: Node | None) -> int:
        """Return the model that a class, a string or the setting for users names."""
        text = self.string(node)
        label, _, name = text.rpartition(".")
        if node is None or (text and not name.isidentifier()):
            return UNKNOWN
        if text == "self":
            return self.make(Op.DEF, self.walker.owner)
        if text:
            return self.use(self.within(spaces.MODELS + label, name), node)
        value = self.peek(node)
        return self._user() if self.out.facts.key(value) == "AUTH_USER_MODEL" else value

    def _user(self) -> int:
        return self.make(Op.OPERATE, self.make(Op.DEF, FILE), spaces.USER_MODEL)

    def _outside(self, module: str, name: str) -> int:
        return self.make(Op.MEMBER, self.make(Op.MODULE, module), name)

    def assignment(self, target: Node, right: Node, value: int) -> None:
        walker = self.walker
        in_class = walker.scope in walker.class_scopes
        if not in_class and right.type != "string":
            return
        name = walker.text(target)
        if name == "AUTH_USER_MODEL" and self.string(right):
            user = self.out.wrap(Op.INSTANCE, self._model(right))
            self.out.register(spaces.USER_MODEL, name, user, walker.line(right))
        index = walker.variables.get((walker.owner, name)) if in_class else None
        if not index or not (call := self.parsed(right)):
            return
        field = self.out.definitions[index]
        held = (
            self._relation(call, index) if call.name.endswith(_RELATIONS) else self._manager(call)
        )
        if held and not field.flags & Flag.DECLARED:
            field.value, field.flags = self.make(Op.INSTANCE, held), field.flags | Flag.DECLARED
        if "choices" in call.keywords:
            display = f"get_{name}_display"
            self.out.register(spaces.COMPANIONS, display, self.make(Op.DEF, index), field.line)

    def _relation(self, call: Call, index: int) -> int:
        """Register a relation's far side, and return the type that its field holds."""
        field, near = self.out.definitions[index], self.make(Op.DEF, index)
        model = self._model(call.argument(0, "to"))
        self._model(call.argument(-1, "through"))
        is_single = "OneToOne" in call.name
        usual = self.out.definitions[field.parent].name.lower() + "_set" * (not is_single)
        names = [self.string(call.argument(-1, f"related{k}_name")) for k in ("", "_query")]
        for name in filter(str.isidentifier, (names[0] or usual, names[1])):
            self.out.register(
                spaces.TO_ONE if is_single else spaces.TO_MANY, name, near, field.line
            )
        if "ManyToMany" in call.name:
            return self.make(Op.APPLY, self._outside("django.db.models", "Manager"), model)
        self.out.register(spaces.COMPANIONS, f"{field.name}_id", near, field.line)
        return model

    def _manager(self, call: Call) -> int:
        """Return the type of a manager, with its model as the argument."""
        classes = [call.callee] if call.name.endswith("Manager") else []
        maker = self.parsed(call.node.child_by_field_name("function"))
        if call.name == "as_manager" and call.receiver:
            classes = [call.receiver]
        elif maker and maker.name == "from_queryset" and maker.receiver:
            classes = [maker.receiver, self.peek(maker.argument(0, "queryset_class"))]
        owner = self.walker.owner
        model = self.make(Op.INSTANCE, self.make(Op.DEF, owner))
        for name in filter(None, map(self.walker.original_name, classes)):
            if name != "Manager":
                self.out.register(spaces.MANAGED, name, model, self.walker.line(call.node))
        this = self.make(Op.THIS, owner)
        return self.out.union([self.out.wrap(Op.APPLY, c, this) for c in classes] or [UNKNOWN])

    def _administer(self, admin: int, models: Sequence[Node]) -> None:
        for node in models if (name := self.walker.original_name(admin)) else ():
            model = self.out.wrap(Op.INSTANCE, self.peek(node))
            pair = self.make(Op.TUPLE, admin, model)
            self.out.register(spaces.ADMINISTERED, name, pair, self.walker.line(node))

    def type(self, index: int, decorators: Sequence[Call]) -> None:
        for call in decorators:
            if call.name == "register":
                self._administer(self.make(Op.DEF, index), call.positional)

    def _receive(self, signal: int, handler: int, node: Node) -> None:
        if (name := self.walker.original_name(signal)) and self.out.facts.key(handler):
            self.out.register(spaces.RECEIVERS, name, handler, self.walker.line(node))

    def function(self, function: Function) -> None:
        definition = self.out.definitions[function.place]
        if function.is_untyped("request"):
            request = self.make(Op.INSTANCE, self._outside("django.http", "HttpRequest"))
            # Other libraries have requests too, and middleware may put its own in the place of one.
            self.bind(function, "request", request, is_sure=False)
        if definition.kind == "method" and any(map(function.is_untyped, _OF_THE_MODEL)):
            bases = map(self.out.facts.key, self.out.definitions[definition.parent].bases)
            if any(base.endswith(("Admin", "Inline", "Serializer")) for base in bases):
                model = self.make(
                    Op.OPERATE, self.make(Op.THIS, definition.parent), spaces.MODEL_OF
                )
                self.bind(function, "obj", model)
                self.bind(function, "instance", model)
                self.bind(function, "queryset", self._queryset(model))
        senders = []
        for call in function.decorators:
            if call.name == "receiver" and (given := call.argument(0, "signal")):
                for node in given.named_children if given.type in ("list", "tuple") else [given]:
                    self._receive(self.peek(node), self.make(Op.DEF, function.place), node)
                senders.append(self.out.wrap(Op.INSTANCE, self._model(call.argument(-1, "sender"))))
        if senders:
            self.bind(function, "instance", self.out.union(senders))

    def _queryset(self, model: int) -> int:
        return self.make(Op.MEMBER, self.make(Op.TYPE_OF, model), "_default_manager")

    def call(self, call: Call) -> int:
        name, first = call.name, call.argument(0, "")
        if name == "get_user_model":
            return self._user()
        if name == "get_model" and first and b"(migrations.Migration)" not in self.walker.source:
            label, _, model = ".".join(map(self.string, call.positional)).rpartition(".")
            if label.isidentifier() and model.isidentifier():
                return self.use(self.within(spaces.MODELS + label, model), call.positional[-1])
        if name == "override_settings" or (name == "settings" and call.receiver):
            for key, node in call.keywords.items():
                self.use(self.within(spaces.SETTINGS, key), node)
        elif name == "call_command" and first and re.fullmatch(r"[\w-]+", self.string(first)):
            self.use(self.within(spaces.COMMAND + self.string(first), "handle"), first, Use.CALL)
        elif name == "register" and len(call.positional) == 2:
            self._administer(self.peek(call.positional[1]), call.positional[:1])
        elif name == "connect" and call.receiver and first:
            self._receive(call.receiver, self.peek(first), first)
        elif name in _SENDING and (signal := self.walker.original_name(call.receiver or UNKNOWN)):
            self.use(self.within(spaces.RECEIVERS, signal), call.node, Use.CALL)
        return UNKNOWN
