"""The part of the prelude that needs an import: collections, streams, files and Guava."""

LIBRARY = """
type UnaryOperator<T>: Function<T, T>
type BinaryOperator<T>: BiFunction<T, T, T>
type Type
  getTypeName() -> String
type ParameterizedType: Type
  getRawType/getOwnerType() -> Type
  getActualTypeArguments() -> array<Type>
type GenericArrayType: Type
  getGenericComponentType() -> Type
type WildcardType: Type
  getUpperBounds/getLowerBounds() -> array<Type>
type TypeVariable<D>: Type, AnnotatedElement
  getBounds() -> array<Type>
  getName() -> String
type GenericDeclaration: AnnotatedElement
type AnnotatedElement
  getAnnotation/getDeclaredAnnotation<A>(Class<A>) -> A
type Member
  getName() -> String
  getModifiers() -> int
  getDeclaringClass() -> Class<_>
type AccessibleObject: AnnotatedElement
type Executable: AccessibleObject, Member, GenericDeclaration
  getParameterTypes() -> array<Class<_>>
type Method: Executable
  getReturnType() -> Class<_>
  invoke(_...) -> Object
type Constructor<T>: Executable
  newInstance(_...) -> T
type Field: AccessibleObject, Member
  get(_) -> Object
  getType() -> Class<_>
  getGenericType() -> Type
type Iterator<E>
  next() -> E
  hasNext() -> boolean
  remove() -> void
  forEachRemaining(Consumer<E>) -> void
type ListIterator<E>: Iterator<E>
  previous() -> E
type Enumeration<E>
  nextElement() -> E
type Collection<E>: Iterable<E>
  size() -> int
  isEmpty() -> boolean
  clear() -> void
  add(E) -> boolean
  contains/remove(Object) -> boolean
  addAll/removeAll/retainAll/containsAll(Collection<E>) -> boolean
  removeIf(Predicate<E>) -> boolean
  stream/parallelStream() -> Stream<E>
  toArray() -> array<Object>
  toArray<T>(array<T>) -> array<T>
type List<E>: Collection<E>
  get/remove(int) -> E
  set(int, E) -> E
  add(int, E) -> void
  getFirst/getLast/removeFirst/removeLast() -> E
  indexOf/lastIndexOf(Object) -> int
  subList/reversed(int?, int?) -> List<E>
  listIterator(int?) -> ListIterator<E>
  sort(Comparator<E>) -> void
  replaceAll(UnaryOperator<E>) -> void
  static of<T>(T...) -> List<T>
  static copyOf<T>(Collection<T>) -> List<T>
type Set<E>: Collection<E>
  static of<T>(T...) -> Set<T>
  static copyOf<T>(Collection<T>) -> Set<T>
type SortedSet<E>: Set<E>
  first/last/floor/ceiling/higher/lower/pollFirst/pollLast(E?) -> E
type NavigableSet<E>: SortedSet<E>
type Queue<E>: Collection<E>
  peek/poll/element/remove() -> E
type BlockingQueue<E>: Queue<E>
  poll(_, _) -> E
  take() -> E
type Deque<E>: Queue<E>
  pop/getFirst/getLast/peekFirst/peekLast/pollFirst/pollLast/removeFirst/removeLast() -> E
  descendingIterator() -> Iterator<E>
type AbstractCollection<E>: Collection<E>
type AbstractList<E>: AbstractCollection<E>, List<E>
type AbstractSet<E>: AbstractCollection<E>, Set<E>
type RandomAccess
type ArrayList/Vector/CopyOnWriteArrayList<E>: AbstractList<E>, RandomAccess, Serializable
type Stack<E>: Vector<E>
  pop/peek/push(E?) -> E
type LinkedList<E>: AbstractList<E>, Deque<E>, Serializable
type ArrayDeque/ConcurrentLinkedDeque<E>: Deque<E>, Serializable
type PriorityQueue/ConcurrentLinkedQueue<E>: Queue<E>, Serializable
type LinkedBlockingQueue/ArrayBlockingQueue<E>: BlockingQueue<E>, Serializable
type HashSet/EnumSet/CopyOnWriteArraySet<E>: AbstractSet<E>, Serializable
type LinkedHashSet<E>: HashSet<E>
type TreeSet<E>: AbstractSet<E>, NavigableSet<E>, Serializable
type Entry<K, V>
  getKey() -> K
  getValue() -> V
  setValue(V) -> V
type Map<K, V>
  get/remove(Object) -> V
  put/putIfAbsent/getOrDefault/replace(K, V) -> V
  computeIfAbsent(K, Function<K, V>) -> V
  compute/computeIfPresent(K, BiFunction<K, V, V>) -> V
  merge(K, V, BiFunction<V, V, V>) -> V
  forEach/replaceAll(BiConsumer<K, V>) -> void
  keySet() -> Set<K>
  values() -> Collection<V>
  entrySet() -> Set<Entry<K, V>>
  size() -> int
  isEmpty() -> boolean
  containsKey/containsValue(Object) -> boolean
  static of<A, B>(A?, B?, _...) -> Map<A, B>
  static copyOf<A, B>(Map<A, B>) -> Map<A, B>
  static entry<A, B>(A, B) -> Entry<A, B>
type AbstractMap/ConcurrentMap/SortedMap<K, V>: Map<K, V>
type NavigableMap<K, V>: SortedMap<K, V>
  firstEntry/lastEntry/floorEntry/ceilingEntry/higherEntry/lowerEntry(K?) -> Entry<K, V>
type HashMap/EnumMap/IdentityHashMap/WeakHashMap/Hashtable<K, V>: AbstractMap<K, V>, Serializable
type LinkedHashMap<K, V>: HashMap<K, V>
type TreeMap<K, V>: AbstractMap<K, V>, NavigableMap<K, V>, Serializable
type ConcurrentHashMap<K, V>: AbstractMap<K, V>, ConcurrentMap<K, V>, Serializable
type Optional<T>
  get/orElse/orElseGet/orElseThrow(_?) -> T
  isPresent/isEmpty() -> boolean
  ifPresent/ifPresentOrElse(Consumer<T>, _?) -> void
  filter(Predicate<T>) -> Optional<T>
  or(_) -> Optional<T>
  map<U>(Function<T, U>) -> Optional<U>
  flatMap<U>(Function<T, Optional<U>>) -> Optional<U>
  stream() -> Stream<T>
  static of/ofNullable<U>(U) -> Optional<U>
  static empty() -> Optional<_>
type BaseStream: AutoCloseable
type Stream<T>: BaseStream
  filter/takeWhile/dropWhile(Predicate<T>) -> Stream<T>
  peek(Consumer<T>) -> Stream<T>
  sorted(Comparator<T>?) -> Stream<T>
  distinct/limit/skip/parallel/sequential/unordered/onClose(_?) -> Stream<T>
  map<R>(Function<T, R>) -> Stream<R>
  flatMap<R>(Function<T, Stream<R>>) -> Stream<R>
  mapToInt/mapToLong/mapToDouble(Function<T, _>) -> IntStream
  forEach/forEachOrdered(Consumer<T>) -> void
  anyMatch/allMatch/noneMatch(Predicate<T>) -> boolean
  findFirst/findAny() -> Optional<T>
  min/max(Comparator<T>) -> Optional<T>
  reduce(BinaryOperator<T>) -> Optional<T>
  reduce<U>(U, BiFunction<U, T, U>, _?) -> U
  collect<R>(Collector<T, _, R>) -> R
  toList() -> List<T>
  iterator() -> Iterator<T>
  count() -> long
  static of/ofNullable<U>(U...) -> Stream<U>
  static concat<U>(Stream<U>, Stream<U>) -> Stream<U>
  static generate<U>(Supplier<U>) -> Stream<U>
type Collector<T, A, R>
type Collectors
  toList/toUnmodifiableList() -> Collector<_, _, List<collected>>
  toSet/toUnmodifiableSet() -> Collector<_, _, Set<collected>>
  toMap<T, K, U>(Function<T, K>, Function<T, U>, _?) -> Collector<T, _, Map<K, U>>
  groupingBy<T, K>(Function<T, K>) -> Collector<T, _, Map<K, List<T>>>
  joining(_...) -> Collector<_, _, String>
type Arrays
  asList<T>(T...) -> List<T>
  stream<T>(array<T>, _...) -> Stream<T>
  copyOf/copyOfRange<T>(T, _...) -> T
  sort<T>(array<T>, Comparator<T>) -> void
  toString/deepToString(_) -> String
  hashCode(_) -> int
type Collections
  emptyList/singletonList<T>(T?) -> List<T>
  emptySet/singleton<T>(T?) -> Set<T>
  emptyMap/singletonMap<K, V>(K?, V?) -> Map<K, V>
  unmodifiableList/synchronizedList<T>(List<T>) -> List<T>
  unmodifiableSet/synchronizedSet<T>(Set<T>) -> Set<T>
  unmodifiableCollection<T>(Collection<T>) -> Collection<T>
  unmodifiableMap/synchronizedMap<K, V>(Map<K, V>) -> Map<K, V>
  min/max<T>(Collection<T>, Comparator<T>?) -> T
  sort<T>(List<T>, Comparator<T>?) -> void
type Objects
  requireNonNull/requireNonNullElse/requireNonNullElseGet<T>(T, _?) -> T
  toString(_, _?) -> String
  hash/hashCode(_, _...) -> int
  equals(_, _) -> boolean
type Reference/AtomicReference<T>
  get/getAndSet(T?) -> T
  updateAndGet/getAndUpdate(UnaryOperator<T>) -> T
type WeakReference/SoftReference<T>: Reference<T>
type AtomicInteger: Number
  get/incrementAndGet/getAndIncrement/decrementAndGet/addAndGet(_?) -> int
type AtomicLong: Number
  get/incrementAndGet/getAndIncrement/decrementAndGet/addAndGet(_?) -> long
type Future<V>
  get() -> V
  get(long, TimeUnit) -> V
type CompletionStage<T>
  thenApply/thenApplyAsync<U>(Function<T, U>, _?) -> CompletableFuture<U>
  thenCompose/thenComposeAsync<U>(Function<T, CompletionStage<U>>, _?) -> CompletableFuture<U>
  thenAccept/thenAcceptAsync(Consumer<T>, _?) -> CompletableFuture<_>
  whenComplete/whenCompleteAsync(BiConsumer<T, Throwable>, _?) -> CompletableFuture<T>
  handle/handleAsync<U>(BiFunction<T, Throwable, U>, _?) -> CompletableFuture<U>
  exceptionally(Function<Throwable, T>) -> CompletableFuture<T>
  toCompletableFuture() -> CompletableFuture<T>
type CompletableFuture<T>: Future<T>, CompletionStage<T>
  join/getNow(_?) -> T
  static completedFuture<U>(U) -> CompletableFuture<U>
  static supplyAsync<U>(Supplier<U>, _?) -> CompletableFuture<U>
type ExecutorService: Executor, AutoCloseable
  submit<T>(Callable<T>) -> Future<T>
type BigInteger: Number, Comparable<BigInteger>
  valueOf/add/subtract/multiply/divide/negate(_?) -> BigInteger
type BigDecimal: Number, Comparable<BigDecimal>
  valueOf/add/subtract/multiply/divide/negate/setScale(_...) -> BigDecimal
type Date: Comparable<Date>, Cloneable, Serializable
  getTime() -> long
type Calendar: Comparable<Calendar>, Cloneable, Serializable
  getInstance(_...) -> Calendar
  getTime() -> Date
  getTimeInMillis() -> long
  getTimeZone() -> TimeZone
  get(_) -> int
type TimeZone: Cloneable, Serializable
  getDefault/getTimeZone(_?) -> TimeZone
  getID() -> String
type Locale: Cloneable, Serializable
  ROOT/US/ENGLISH: Locale
  getDefault/forLanguageTag(_?) -> Locale
type Duration: Comparable<Duration>, TemporalAmount, Serializable
  ZERO: Duration
  of/ofNanos/ofMillis/ofSeconds/ofMinutes/ofHours/between/plus/minus(_...) -> Duration
  toMillis/toNanos/getSeconds() -> long
type Pattern: Serializable
  compile(_...) -> Pattern
  matcher(_) -> Matcher
  pattern/quote(_?) -> String
type Matcher: MatchResult
  group/replaceAll/replaceFirst(_?) -> String
  start/end(_?) -> int
type Charset: Comparable<Charset>
  forName/defaultCharset(_?) -> Charset
  name/displayName() -> String
type StandardCharsets
  UTF_8/UTF_16/UTF_16BE/UTF_16LE/US_ASCII/ISO_8859_1: Charset
type File: Comparable<File>, Serializable
  toPath() -> Path
  getName/getPath/getAbsolutePath/getCanonicalPath/getParent() -> String
  getParentFile/getAbsoluteFile/getCanonicalFile() -> File
  listFiles(_?) -> array<File>
  length/lastModified() -> long
type Path: Comparable<Path>, Iterable<Path>
  of/resolve/resolveSibling/relativize/normalize/toAbsolutePath/getParent/getFileName(_...) -> Path
  toFile() -> File
type Paths
  get(_...) -> Path
type Files
  newInputStream(_...) -> InputStream
  newOutputStream(_...) -> OutputStream
  newBufferedReader(_...) -> BufferedReader
  readAllBytes(_) -> array<byte>
  readString(_...) -> String
  list/walk(_...) -> Stream<Path>
  size(_) -> long
type Closeable: AutoCloseable
type Flushable
  flush() -> void
type InputStream: Closeable
  read() -> int
  read(array<byte>) -> int
  read(array<byte>, int, int) -> int
type OutputStream: Closeable, Flushable
  write(int) -> void
  write(array<byte>) -> void
  write(array<byte>, int, int) -> void
type Reader: Readable, Closeable
  read() -> int
  read(array<char>) -> int
  read(array<char>, int, int) -> int
type Writer: Appendable, Closeable, Flushable
  write(int) -> void
  write(String) -> void
  write(array<char>) -> void
  write(String, int, int) -> void
  write(array<char>, int, int) -> void
type FileInputStream/ByteArrayInputStream: InputStream
type FilterInputStream: InputStream
  in: InputStream
type BufferedInputStream: FilterInputStream
type FileOutputStream: OutputStream
type ByteArrayOutputStream: OutputStream
  toByteArray() -> array<byte>
type FilterOutputStream: OutputStream
  out: OutputStream
type BufferedOutputStream: FilterOutputStream
type PrintStream: FilterOutputStream, Appendable
type StringReader/InputStreamReader: Reader
type BufferedReader: Reader
  readLine() -> String
type StringWriter/OutputStreamWriter/BufferedWriter/PrintWriter: Writer
type IOException/ExecutionException/TimeoutException: Exception
type UncheckedIOException/CompletionException/NoSuchElementException: RuntimeException
type AtomicBoolean: Serializable
  get/getAndSet(_?) -> boolean
type UUID: Comparable<UUID>, Serializable
  randomUUID/fromString(_?) -> UUID
type Instant: Comparable<Instant>, Temporal, TemporalAccessor, TemporalAdjuster, Serializable
  now/parse/ofEpochMilli/ofEpochSecond/plus/minus/plusMillis/plusSeconds(_...) -> Instant
  toEpochMilli/getEpochSecond() -> long
type URI: Comparable<URI>, Serializable
  create/resolve/normalize(_?) -> URI
  toURL() -> URL
  getPath/getHost/getScheme/getQuery/toASCIIString() -> String
type URL: Serializable
  toURI() -> URI
  openStream() -> InputStream
  getPath/getHost/getFile/getProtocol/getQuery/toExternalForm() -> String
type ByteBuffer: Buffer, Comparable<ByteBuffer>
  wrap/allocate/allocateDirect/slice/duplicate(_...) -> ByteBuffer
  array() -> array<byte>
  remaining/capacity() -> int
type Properties: Hashtable<Object, Object>
  getProperty(_, _?) -> String
type ServiceLoader<S>: Iterable<S>
  static load<T>(Class<T>, _?) -> ServiceLoader<T>
type StreamSupport
  stream<T>(Spliterator<T>, _) -> Stream<T>
type Spliterator<T>
type ImmutableCollection<E>: AbstractCollection<E>, Serializable
  asList() -> ImmutableList<E>
type ImmutableList<E>: ImmutableCollection<E>, List<E>, RandomAccess
  static of<T>(T...) -> ImmutableList<T>
  static copyOf<T>(Iterable<T>) -> ImmutableList<T>
  static copyOf<T>(array<T>) -> ImmutableList<T>
  static copyOf<T>(Collection<T>) -> ImmutableList<T>
  static toImmutableList() -> Collector<_, _, ImmutableList<collected>>
type ImmutableSet<E>: ImmutableCollection<E>, Set<E>
  static of<T>(T...) -> ImmutableSet<T>
  static copyOf<T>(Iterable<T>) -> ImmutableSet<T>
  static copyOf<T>(array<T>) -> ImmutableSet<T>
  static copyOf<T>(Collection<T>) -> ImmutableSet<T>
  static toImmutableSet() -> Collector<_, _, ImmutableSet<collected>>
type ImmutableMap<K, V>: Map<K, V>, Serializable
  static of<A, B>(A?, B?, _...) -> ImmutableMap<A, B>
  static copyOf<A, B>(Map<A, B>) -> ImmutableMap<A, B>
type Multimap<K, V>
  get(K) -> Collection<V>
  values() -> Collection<V>
  keySet() -> Set<K>
  entries() -> Collection<Entry<K, V>>
type Preconditions
  checkNotNull<T>(T, _...) -> T
type Iterables
  getOnlyElement/getFirst/getLast/get<T>(Iterable<T>, _?) -> T
"""
