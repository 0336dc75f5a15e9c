"""The parts of the JDK and Guava that carry a project's types along, or that choose overloads.

A type here lists all of its supertypes that a parameter is likely to have, since a type that is
not listed counts as no supertype.
"""

from gitgraph._languages.java.library import LIBRARY

_FUNCTIONAL = """
type Runnable
  run() -> void
type Callable<V>
  call() -> V
type Supplier<T>
  get() -> T
type Consumer<T>
  accept(T) -> void
  andThen(Consumer<T>) -> Consumer<T>
type BiConsumer<T, U>
  accept(T, U) -> void
type Function<T, R>
  apply(T) -> R
  andThen<V>(Function<R, V>) -> Function<T, V>
type BiFunction<T, U, R>
  apply(T, U) -> R
type Predicate<T>
  test(T) -> boolean
  and/or(Predicate<T>) -> Predicate<T>
  negate() -> Predicate<T>
type BiPredicate<T, U>
  test(T, U) -> boolean
type ToIntFunction<T>
  applyAsInt(T) -> int
type ToLongFunction<T>
  applyAsLong(T) -> long
type ToDoubleFunction<T>
  applyAsDouble(T) -> double
type IntFunction<R>
  apply(int) -> R
type BooleanSupplier
  getAsBoolean() -> boolean
type IntSupplier
  getAsInt() -> int
type LongSupplier
  getAsLong() -> long
type Comparator<T>
  compare(T, T) -> int
  reversed() -> Comparator<T>
  thenComparing<U>(Function<T, U>) -> Comparator<T>
  thenComparingInt/thenComparingLong/thenComparingDouble(Function<T, _>) -> Comparator<T>
  static comparing<E>(Function<E, _>, _?) -> Comparator<E>
  static comparingInt/comparingLong/comparingDouble<E>(Function<E, _>) -> Comparator<E>
type Comparable<T>
  compareTo(T) -> int
type Iterable<T>
  iterator() -> Iterator<T>
  spliterator() -> Spliterator<T>
  forEach(Consumer<T>) -> void
type AutoCloseable
  close() -> void
type Executor
  execute(Runnable) -> void
"""
#: Interfaces that a lambda can stand for. The first method is the abstract one.
FUNCTIONAL = frozenset(
    line.split()[1].partition("<")[0] for line in _FUNCTIONAL.splitlines() if line[:1] == "t"
)

_LANG = """
type Object
  toString() -> String
  equals(Object) -> boolean
  hashCode() -> int
  getClass() -> Class<Self>
  clone() -> Object
  notify/notifyAll/finalize() -> void
  wait(long?, int?) -> void
type array<T>: Cloneable, Serializable
  length: int
  clone() -> array<T>
type Cloneable
type Serializable
type CharSequence
  length() -> int
  charAt(int) -> char
  subSequence(int, int) -> CharSequence
type Appendable
  append(CharSequence) -> Appendable
  append(char) -> Appendable
  append(CharSequence, int, int) -> Appendable
type String: CharSequence, Comparable<String>, Serializable
  substring/trim/strip/toLowerCase/toUpperCase/replace/replaceAll/replaceFirst(_...) -> String
  concat/intern/repeat/formatted/format/valueOf/join/copyValueOf(_...) -> String
  indexOf/lastIndexOf/codePointAt/codePointBefore/codePointCount/compareToIgnoreCase(_...) -> int
  isEmpty/isBlank/contains/startsWith/endsWith/matches/equalsIgnoreCase(_...) -> boolean
  toCharArray() -> array<char>
  getBytes(_?) -> array<byte>
  split(_...) -> array<String>
  lines() -> Stream<String>
type Number: Serializable
  intValue() -> int
  longValue() -> long
  doubleValue() -> double
  floatValue() -> float
  shortValue() -> short
  byteValue() -> byte
type Boolean: Comparable<Boolean>, Serializable
  TRUE/FALSE: Boolean
  valueOf(_) -> Boolean
  booleanValue/parseBoolean(_?) -> boolean
  toString(_) -> String
type Character: Comparable<Character>, Serializable
  MIN_VALUE/MAX_VALUE: char
  valueOf(_) -> Character
  charValue/forDigit(_...) -> char
  toLowerCase/toUpperCase/toTitleCase(char) -> char
  toLowerCase/toUpperCase/toTitleCase(int) -> int
  charCount/codePointAt/digit/getType(_...) -> int
  toChars(_) -> array<char>
  toString(_) -> String
type Math
  min/max/abs/floorMod/floorDiv/addExact/multiplyExact(int, int?) -> int
  min/max/abs/floorMod/floorDiv/addExact/multiplyExact(long, long?) -> long
  min/max/abs(float, float?) -> float
  min/max/abs/pow/sqrt/floor/ceil/log/exp/random(double?, double?) -> double
  toIntExact(_) -> int
type System
  currentTimeMillis/nanoTime() -> long
  getProperty/lineSeparator(_...) -> String
  getenv(_) -> String
  out/err: PrintStream
  in: InputStream
  identityHashCode(_) -> int
type Enum<E>: Comparable<E>, Serializable
  name() -> String
  ordinal() -> int
  values() -> array<E>
  valueOf(String) -> E
  valueOf<T>(Class<T>, String) -> T
type Class<T>: Type, AnnotatedElement, GenericDeclaration, Serializable
  cast/newInstance(_?) -> T
  getName/getSimpleName/getCanonicalName() -> String
  getSuperclass/getComponentType/getEnclosingClass/getDeclaringClass/forName(_...) -> Class<_>
  getInterfaces() -> array<Class<_>>
  getEnumConstants() -> array<T>
  getConstructor/getDeclaredConstructor(_...) -> Constructor<T>
  getMethod/getDeclaredMethod(_...) -> Method
  getField/getDeclaredField(_) -> Field
  getGenericSuperclass() -> Type
  getPackage() -> Package
  getTypeParameters() -> array<TypeVariable<_>>
  getGenericInterfaces() -> array<Type>
  getClassLoader() -> ClassLoader
  getModifiers() -> int
type Throwable: Serializable
  getMessage/getLocalizedMessage() -> String
  getCause() -> Throwable
type Exception/Error: Throwable
type RuntimeException/InterruptedException/ClassNotFoundException: Exception
type IllegalArgumentException/IllegalStateException/NullPointerException: RuntimeException
type UnsupportedOperationException/ClassCastException/IndexOutOfBoundsException: RuntimeException
type Package: AnnotatedElement
  getName() -> String
type Thread: Runnable
  currentThread() -> Thread
  start/interrupt/join/sleep(_...) -> void
  getName() -> String
type ThreadLocal<T>
  get/initialValue() -> T
  set(T) -> void
  remove() -> void
  static withInitial<S>(Supplier<S>) -> ThreadLocal<S>
"""
_NUMBER = """
type {box}: Number, Comparable<{box}>
  MIN_VALUE/MAX_VALUE/NaN/POSITIVE_INFINITY/NEGATIVE_INFINITY: {primitive}
  valueOf/decode(_...) -> {box}
  parse{parsed}(_...) -> {primitive}
  compare/signum/bitCount/floatToIntBits(_...) -> int
  doubleToLongBits/doubleToRawLongBits(_) -> long
  toString/toHexString/toBinaryString/toOctalString(_, _?) -> String
"""

PRIMITIVE_OF = {
    "Boolean": "boolean", "Character": "char", "Byte": "byte", "Short": "short",
    "Integer": "int", "Long": "long", "Float": "float", "Double": "double",
}  # fmt: skip
_NUMBERS = "".join(
    _NUMBER.format(box=box, primitive=primitive, parsed=primitive.title())
    for box, primitive in list(PRIMITIVE_OF.items())[2:]
)
_BUILDERS = "".join(
    f"""
type {name}: CharSequence, Appendable, Serializable
  append/appendCodePoint/insert/delete/deleteCharAt/replace/reverse(_...) -> {name}
  append(CharSequence) -> {name}
  append(char) -> {name}
  append(CharSequence, int, int) -> {name}
  substring(_...) -> String
  indexOf/lastIndexOf(_...) -> int
"""
    for name in ("StringBuilder", "StringBuffer")
)
PRELUDE = _FUNCTIONAL + _LANG + _NUMBERS + _BUILDERS + LIBRARY
#: Those of the types above that need no import.
JAVA_LANG = frozenset(
    name
    for line in (_LANG + _NUMBERS + _BUILDERS).splitlines()
    if line.startswith("type ")
    for name in line.split()[1].rstrip(":").partition("<")[0].split("/")
) - {"array", "Serializable"} | {"Runnable", "Comparable", "Iterable", "AutoCloseable"}
OTHERS_IN_JAVA_LANG = frozenset({
    "ClassLoader", "ClassValue", "Deprecated", "FunctionalInterface", "InheritableThreadLocal",
    "Module", "ModuleLayer", "Override", "Process", "ProcessBuilder", "ProcessHandle", "Readable",
    "Record", "Runtime", "SafeVarargs", "ScopedValue", "SecurityManager", "StackTraceElement",
    "StackWalker", "StrictMath", "SuppressWarnings", "ThreadDeath", "ThreadGroup", "Void",
})  # fmt: skip
#: Classes of which no outside class is a subtype.
FINAL = frozenset(PRIMITIVE_OF) | {
    "array", "String", "StringBuilder", "StringBuffer", "Class", "Optional", "Locale", "Duration",
    "Pattern", "Method", "Field", "Constructor",
}  # fmt: skip
