"""What the standard library's containers, pointers and iterators do with what they hold."""

#: Traits whose methods are called by path, and then run the project's impl.
STANDARD_TRAITS = frozenset({
    "AsMut", "AsRef", "Clone", "Debug", "Default", "Deref", "DerefMut", "Display", "Drop", "Extend",
    "From", "FromIterator", "FromStr", "Future", "Hash", "Into", "IntoIterator", "Iterator", "Ord",
    "PartialEq", "PartialOrd", "Read", "ToString", "TryFrom", "TryInto", "Write", "Serialize",
    "Deserialize",
})  # fmt: skip
ALWAYS_IN_SCOPE = frozenset({
    "AsMut", "AsRef", "Box", "Clone", "Copy", "Debug", "Default", "DoubleEndedIterator", "Drop",
    "Eq", "Err", "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From", "FromIterator",
    "Future", "Into", "IntoIterator", "Iterator", "None", "Ok", "Option", "Ord", "PartialEq",
    "PartialOrd", "Result", "Send", "Sized", "Some", "String", "Sync", "ToOwned", "ToString",
    "TryFrom", "TryInto", "Unpin", "Vec", "drop", "size_of", "bool", "char", "str", "f32", "f64",
    *[sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")],
})  # fmt: skip
#: Types that other crates have under the same name and with the same ways.
ADOPTED = frozenset({
    "Arc", "ArrayVec", "BoxFuture", "Future", "FxHashMap", "FxHashSet", "HashMap", "HashSet",
    "IndexMap", "IndexSet", "Lazy", "Mutex", "MutexGuard", "OnceCell", "Result", "RwLock",
    "RwLockReadGuard", "RwLockWriteGuard", "Slab", "Stream", "JoinHandle",
})  # fmt: skip

_MAP = """\
  get/get_mut/remove/insert/swap_remove/shift_remove(_...) -> Option<V>
  get_key_value/remove_entry(_) -> Option<(K, V)>
  first_key_value/last_key_value/pop_first/pop_last(_...) -> Option<(K, V)>
  index(_?) -> V
  entry(_) -> Entry<K, V>
  keys/into_keys() -> Iterator<K>
  values/values_mut/into_values() -> Iterator<V>
  iter/iter_mut/drain/range/range_mut(_...) -> Iterator<(K, V)>
  retain(fn(K, V))
"""
_SET = """\
  iter/iter_mut/drain/range/union/intersection/difference(_...) -> Iterator<T>
  get/get_mut/take/first/last/pop/peek/peek_mut/pop_first/pop_last(_...) -> Option<T>
  front/front_mut/back/back_mut/pop_front/pop_back() -> Option<T>
  index(_?) -> T
  retain/retain_mut(fn(T))
"""
_POINTER = """\
  static new(T) -> {0}<T>
  static pin(T) -> Pin<{0}<T>>
  static new_unchecked(T) -> {0}<T>
  static leak/make_mut/into_inner/unwrap_or_clone<U>({0}<U>) -> U
  static get_mut<U>({0}<U>) -> Option<U>
  static try_unwrap<U>({0}<U>) -> Result<U>
  static downgrade<U>({0}<U>) -> Weak<U>
"""
_CELL = "  static new(T) -> {0}<T>\n"


def _each(names: str, heading: str, body: str) -> str:
    return "".join([f"type {name}{heading}\n{body.format(name)}" for name in names.split()])


PRELUDE = (
    """\
type IntoIterator<T>
  Item: T
  into_iter() -> Iterator<T>
type Iterator<T>: IntoIterator<T>
  next/next_back/last/nth/nth_back/peek/peek_mut/min/max(_?) -> Option<T>
  find/rfind/min_by_key/max_by_key/next_if(fn(T)) -> Option<T>
  min_by/max_by/reduce(fn(T, T)) -> Option<T>
  filter/take_while/skip_while/inspect/sorted_by_key/unique_by(fn(T)) -> Iterator<T>
  rev/cloned/copied/peekable/skip/take/chain/step_by/fuse/cycle/by_ref/sorted(_?) -> Iterator<T>
  map<R>(fn(T) -> R) -> Iterator<R>
  filter_map/flat_map/map_while<R>(fn(T) -> IntoIterator<R>) -> Iterator<R>
  find_map<R>(fn(T) -> Option<R>) -> Option<R>
  for_each/try_for_each/any/all/position/rposition(fn(T))
  partition(fn(T)) -> (Vec<T>, Vec<T>)
  fold<A>(A, fn(A, T)) -> A
  try_fold<A>(A, fn(A, T)) -> Result<A>
  enumerate() -> Iterator<(usize, T)>
  zip<U>(IntoIterator<U>) -> Iterator<(T, U)>
  flatten() -> Iterator<_>
  collect/collect_vec() -> Vec<T>
  count() -> usize
type DoubleEndedIterator/ExactSizeIterator/Iter/IterMut/IntoIter/Drain<T>: Iterator<T>
type Keys/IntoKeys<K, V>: Iterator<K>
type Values/ValuesMut/IntoValues<K, V>: Iterator<V>
type Range/RangeInclusive<T>: Iterator<T>
  start/end: T
type Stream<T>
  next() -> Future<Option<T>>
type Future<T>
  Output: T
  poll(_) -> Poll<T>
type BoxFuture/IntoFuture<T>: Future<T>
type JoinHandle<T>: Future<Result<T>>
  join() -> Result<T>
type Poll<T>
  map<R>(fn(T) -> R) -> Poll<R>
type Option<T>: IntoIterator<T>
  unwrap/expect/unwrap_or_default/unwrap_unchecked(_?) -> T
  unwrap_or/get_or_insert/insert(T) -> T
  unwrap_or_else/get_or_insert_with(fn() -> T) -> T
  as_ref/as_mut/as_deref/as_deref_mut/take/cloned/copied/or/xor/replace/or_else(_?) -> Option<T>
  as_pin_mut() -> Option<Pin<T>>
  filter/inspect/take_if(fn(T)) -> Option<T>
  map<R>(fn(T) -> R) -> Option<R>
  and_then<R>(fn(T) -> R) -> R
  map_or/map_or_else<R>(_, fn(T) -> R) -> R
  is_some_and/is_none_or(fn(T)) -> bool
  is_some/is_none() -> bool
  ok_or/ok_or_else/context/with_context(_) -> Result<T>
  zip<U>(Option<U>) -> Option<(T, U)>
  iter/iter_mut() -> Iterator<T>
  flatten() -> T
type Result<T, E>: IntoIterator<T>
  unwrap/expect/unwrap_or/unwrap_or_default(_?) -> T
  unwrap_or_else(fn(E)) -> T
  unwrap_err/expect_err(_?) -> E
  ok() -> Option<T>
  err() -> Option<E>
  as_ref/as_mut/as_deref/cloned/copied() -> Result<T, E>
  map<R>(fn(T) -> R) -> Result<R, E>
  map_err<R>(fn(E) -> R) -> Result<T, R>
  or_else/inspect_err(fn(E)) -> Result<T>
  inspect(fn(T)) -> Result<T, E>
  and_then<R>(fn(T) -> R) -> R
  map_or/map_or_else<R>(_, fn(T) -> R) -> R
  is_ok_and(fn(T)) -> bool
  is_err_and(fn(E)) -> bool
  is_ok/is_err() -> bool
Some<T>(T) -> Option<T>
None: Option<_>
Ok<T>(T) -> Result<T, _>
Err<E>(E) -> Result<_, E>
take/replace<T>(T, _?) -> T
once/repeat<T>(T) -> Iterator<T>
from_fn<T>(fn() -> Option<T>) -> Iterator<T>
min/max<T>(T, T) -> T
spawn<T>(fn() -> T) -> JoinHandle<T>
type slice<T>: IntoIterator<T>
  iter/iter_mut() -> Iterator<T>
  get/get_mut/first/first_mut/last/last_mut(_?) -> Option<T>
  index(_?) -> T
  to_vec/to_owned/into_vec() -> Vec<T>
  as_slice/as_mut_slice() -> slice<T>
  split_first/split_last() -> Option<(T, slice<T>)>
  split_at/split_at_mut(_) -> (slice<T>, slice<T>)
  chunks/chunks_mut/chunks_exact/windows(_) -> Iterator<slice<T>>
  chunk_by(fn(T, T)) -> Iterator<slice<T>>
  sort_by/sort_unstable_by(fn(T, T))
  sort_by_key/sort_unstable_by_key/sort_by_cached_key/binary_search_by/partition_point(fn(T))
  binary_search_by_key(_, fn(T))
  len() -> usize
  is_empty/contains(_?) -> bool
type Vec<T>: IntoIterator<T>
  deref() -> slice<T>
  pop() -> Option<T>
  remove/swap_remove(_) -> T
  drain(_) -> Iterator<T>
  split_off(_) -> Vec<T>
  into_boxed_slice() -> Box<slice<T>>
  retain/retain_mut/dedup_by_key(fn(T))
  len() -> usize
  is_empty() -> bool
  push/insert/clear(_...)
type array<T>: IntoIterator<T>
  deref() -> slice<T>
  map<R>(fn(T) -> R) -> array<R>
type ArrayVec<T>: IntoIterator<T>
  deref() -> Vec<T>
type Slab<T>: IntoIterator<(usize, T)>
  get/get_mut/try_remove(_) -> Option<T>
  index/remove(_?) -> T
  iter/iter_mut() -> Iterator<(usize, T)>
type Entry<K, V>
  or_insert(V) -> V
  or_insert_with(fn() -> V) -> V
  or_default() -> V
  and_modify(fn(V)) -> Entry<K, V>
type str
  trim/trim_start/trim_end/trim_matches/trim_start_matches/trim_end_matches(_?) -> str
  to_owned/to_lowercase/to_uppercase/replace/repeat(_...) -> String
  strip_prefix/strip_suffix(_) -> Option<str>
  split/rsplit/splitn/lines/split_whitespace(_...) -> Iterator<str>
  split_once/rsplit_once(_) -> Option<(str, str)>
  chars() -> Iterator<char>
  char_indices() -> Iterator<(usize, char)>
  bytes() -> Iterator<u8>
  as_bytes() -> slice<u8>
  parse<F>() -> Result<F>
  len() -> usize
  is_empty/contains/starts_with/ends_with(_?) -> bool
type String
  deref/as_str() -> str
type Path
  join/to_path_buf/to_owned/with_extension/with_file_name(_?) -> PathBuf
  parent() -> Option<Path>
  strip_prefix(_) -> Result<Path>
  canonicalize() -> Result<PathBuf>
  to_str() -> Option<str>
type PathBuf
  deref/as_path() -> Path
type Pointee<T>
type pointer<T>: Pointee<T>
  as_ref/as_mut() -> Option<T>
  add/sub/offset(_) -> Self
type NonNull<T>
  as_ref/as_mut() -> T
  as_ptr() -> pointer<T>
type Deref/DerefMut<T>
  deref() -> T
type SmartPointer<T>: Pointee<T>
  deref/deref_mut/as_ref/as_mut() -> T
type Cow<T>: SmartPointer<T>
  into_owned/to_mut() -> T
type Pin<T>: SmartPointer<T>
  static new/new_unchecked(T) -> Pin<T>
  as_mut/as_ref() -> Self
  get_mut/get_ref/get_unchecked_mut() -> T
type Ref/RefMut/MutexGuard/RwLockReadGuard/RwLockWriteGuard<T>: SmartPointer<T>
# What `lock` gives: a guard, or a result or future of one.
type Locking<T>: SmartPointer<T>
  unwrap/expect/unwrap_or_else/map_err(_?) -> MutexGuard<T>
  ok() -> Option<MutexGuard<T>>
type Weak<T>
  upgrade() -> Option<Arc<T>>
type AsRef<T>
  as_ref() -> T
type AsMut<T>
  as_mut() -> T
type Borrow<T>
  borrow() -> T
type Into<T>
  into() -> T
type TryInto<T>
  try_into() -> Result<T>
type Receiver<T>: IntoIterator<T>
  recv/try_recv/recv_timeout(_?) -> Result<T>
  iter/try_iter() -> Iterator<T>
type LocalKey<T>
  with<R>(fn(T) -> R) -> R
"""
    + _each("HashMap BTreeMap IndexMap FxHashMap", "<K, V>: IntoIterator<(K, V)>", _MAP)
    + _each(
        "HashSet BTreeSet IndexSet FxHashSet VecDeque LinkedList BinaryHeap",
        "<T>: IntoIterator<T>",
        _SET,
    )
    + _each("Box Rc Arc ManuallyDrop", "<T>: SmartPointer<T>", _POINTER)
    + _each("Lazy LazyLock LazyCell", "<T>: SmartPointer<T>", "")
    + _each(
        "Mutex RwLock",
        "<T>",
        _CELL + "  lock/read/write/try_lock/try_read/try_write/get_mut() -> Locking<T>\n",
    )
    + _each(
        "RefCell Cell",
        "<T>",
        _CELL + "  borrow/borrow_mut() -> Ref<T>\n  get/get_mut/take/replace/into_inner(_?) -> T\n",
    )
    + _each("UnsafeCell", "<T>", _CELL + "  get() -> pointer<T>\n  get_mut/into_inner() -> T\n")
    + _each(
        "OnceCell OnceLock",
        "<T>",
        "  get/get_mut/take() -> Option<T>\n  get_or_init(fn() -> T) -> T\n",
    )
)
