"""What Kotlin's standard library passes along. `on(R, ...)` is a lambda with the receiver R."""

import re

_SIGNATURES = """
type Any
  let/use<R>(fn(Self) -> R) -> R
  run<R>(on(Self) -> R) -> R
  apply(on(Self)) -> Self
  also/takeIf/takeUnless(fn(Self)) -> Self
  to<B>(B) -> Pair<Self, B>
  toString() -> String
with<T, R>(T, on(T) -> R) -> R
run<R>(fn() -> R) -> R
synchronized<R>(_, fn() -> R) -> R
lazy<T>(_?, fn() -> T) -> Lazy<T>
runCatching<T>(fn() -> T) -> Result<T>
requireNotNull/checkNotNull<T>(T, fn()?) -> T
error/TODO(_?) -> null
buildString(_?, on(StringBuilder)) -> String
buildList<T>(_?, on(MutableList<T>)) -> List<T>
listOf/listOfNotNull/emptyList<T>(T...) -> List<T>
mutableListOf/arrayListOf<T>(T...) -> MutableList<T>
setOf/emptySet<T>(T...) -> Set<T>
mutableSetOf/hashSetOf/linkedSetOf<T>(T...) -> MutableSet<T>
arrayOf/emptyArray<T>(T...) -> Array<T>
sequenceOf<T>(T...) -> Sequence<T>
mapOf/emptyMap<K, V>(Pair<K, V>...) -> Map<K, V>
mutableMapOf/hashMapOf/linkedMapOf<K, V>(Pair<K, V>...) -> MutableMap<K, V>
type Lazy<T>
  value: T
  getValue(_, _) -> T
type Result<T>
  getOrNull/getOrThrow() -> T
  onSuccess(fn(T)) -> Self
type Pair<A, B>
  first: A
  second: B
  component1() -> A
  component2() -> B
type Entry<K, V>
  key: K
  value: V
  component1() -> K
  component2() -> V
type Iterator<T>
  next() -> T
type Iterable<T>
  iterator() -> Iterator<T>
  size: Int
  forEach/any/all/none/count/sumOf(fn(T)?)
  forEachIndexed(fn(Int, T))
  first/last/single/firstOrNull/lastOrNull/singleOrNull/find/findLast(fn(T)?) -> T
  maxBy/minBy/maxByOrNull/minByOrNull(fn(T)) -> T
  get/getOrNull/elementAt/removeAt/removeFirst/removeLast(_?) -> T
  filter/filterNot/sortedBy/sortedByDescending/distinctBy/takeWhile/onEach(fn(T)) -> List<T>
  toList/sorted/reversed/distinct/filterNotNull/take/drop/dropLast/plus/minus(_?) -> List<T>
  toMutableList() -> MutableList<T>
  toSet() -> Set<T>
  asSequence() -> Sequence<T>
  filterIsInstance<R>() -> List<R>
  map/mapNotNull<R>(fn(T) -> R) -> List<R>
  mapIndexed<R>(fn(Int, T) -> R) -> List<R>
  flatMap<R>(fn(T) -> Iterable<R>) -> List<R>
  fold<R>(R, fn(R, T)) -> R
  associateBy<K>(fn(T) -> K) -> Map<K, T>
  groupBy<K>(fn(T) -> K) -> Map<K, List<T>>
  joinToString(_..., fn(T)?) -> String
type Collection/Sequence/Array<T>: Iterable<T>
type List/Set/MutableCollection<T>: Collection<T>
type MutableList<T>: List<T>, MutableCollection<T>
type MutableSet<T>: Set<T>, MutableCollection<T>
type ArrayList/ArrayDeque<T>: MutableList<T>
type HashSet/LinkedHashSet<T>: MutableSet<T>
type Map<K, V>
  iterator() -> Iterator<Entry<K, V>>
  get/getValue/remove(_) -> V
  getOrPut/getOrElse(_, fn()) -> V
  forEach(fn(Entry<K, V>))
  keys: Set<K>
  values: Collection<V>
  entries: Set<Entry<K, V>>
type MutableMap<K, V>: Map<K, V>
type HashMap/LinkedHashMap<K, V>: MutableMap<K, V>
"""
PRELUDE = re.sub(r"\bon\(", "fn(", _SIGNATURES.replace("fn(", "fn(absent, "))

#: Functions whose lambdas have no receiver, whatever they are called on.
WITHOUT_RECEIVER = frozenset({
    "let", "also", "use", "takeIf", "takeUnless", "forEach", "forEachIndexed", "map", "mapNotNull",
    "mapIndexed", "flatMap", "filter", "filterNot", "any", "all", "none", "first", "firstOrNull",
    "find", "fold", "sortedBy", "groupBy", "associateBy", "joinToString", "getOrPut", "lazy",
    "require", "check", "repeat", "synchronized",
})  # fmt: skip
#: Types that nothing extends.
FINAL_TYPES = frozenset({"String", "Int", "Long", "Boolean", "Char", "Double", "Float"})
#: Common types that need no import, other than those of the prelude.
STANDARD_TYPES = FINAL_TYPES | {
    "Byte", "Short", "Number", "Unit", "CharSequence", "StringBuilder", "Appendable", "Regex",
    "ByteArray", "IntArray", "CharArray", "LongArray", "IntRange", "Comparable", "Comparator",
    "Enum", "Throwable", "Exception", "RuntimeException", "KClass", "Class", "System", "Thread",
    "Math", "Character", "Runnable",
}  # fmt: skip
