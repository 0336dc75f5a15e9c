"""What Swift's collections pass along."""

PRELUDE = """
type Sequence<Element>
  iterate() -> Element
  first/last: Element
  forEach/contains/allSatisfy/firstIndex/removeAll(fn(Element)?)
  first/last/removeFirst/removeLast/popLast/remove/randomElement(fn(Element)?) -> Element
  subscript(_) -> Element
  min/max(fn(Element, Element)?) -> Element
  filter(fn(Element)) -> Array<Element>
  sorted(fn(Element, Element)?) -> Array<Element>
  reversed/shuffled/dropFirst/dropLast/prefix/suffix(_?) -> Array<Element>
  enumerated() -> Array<(Int, Element)>
  map/compactMap<R>(fn(Element) -> R) -> Array<R>
  flatMap<R>(fn(Element) -> Sequence<R>) -> Array<R>
  reduce<R>(R, fn(R, Element)) -> R
type Collection<Element>: Sequence<Element>
type Array/Set<Element>: Collection<Element>
type Dictionary<Key, Value>
  iterate() -> (Key, Value)
  subscript/removeValue(_, _?) -> Value
  keys: Array<Key>
  values: Array<Value>
"""
#: Types that nothing extends, and that literals have.
LITERAL_TYPES = frozenset({"String", "Int", "Bool", "Double"})
#: An optional is taken for what it wraps, but has these of its own.
OPTIONAL_METHODS = frozenset({"map", "flatMap"})
#: Protocols that descend from none but each other.
MARKERS = frozenset({
    "Sendable", "AnyObject", "Error", "Equatable", "Hashable", "Codable", "Encodable", "Decodable",
})  # fmt: skip
