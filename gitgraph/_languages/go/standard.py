"""What is known of Go's standard library."""

#: Generic functions and types, as `package_Name`.
PRELUDE = """\
type atomic_Pointer<T>
  Load/Swap() -> T
type weak_Pointer/unique_Handle<T>
  Value() -> T
type iter_Seq<V>
type iter_Seq2<K, V>
iter_Pull<V>(iter_Seq<V>) -> (fn() -> (V, bool), _)
slices_Clone/slices_Clip/slices_Compact/slices_CompactFunc/slices_Concat<S>(S, _...) -> S
slices_Delete/slices_DeleteFunc/slices_Grow/slices_Insert/slices_Replace<S>(S, _...) -> S
slices_Repeat/slices_AppendSeq/maps_Clone/cmp_Or<S>(S, _...) -> S
slices_Max/slices_MaxFunc/slices_Min/slices_MinFunc<E>(slice<E>, _...) -> E
slices_All/slices_Backward<E>(slice<E>) -> iter_Seq2<int, E>
slices_Values<E>(slice<E>) -> iter_Seq<E>
slices_Chunk<S>(S, _) -> iter_Seq<S>
slices_Collect/slices_Sorted/slices_SortedFunc<E>(iter_Seq<E>, _...) -> slice<E>
maps_All<K, V>(map<K, V>) -> iter_Seq2<K, V>
maps_Keys<K, V>(map<K, V>) -> iter_Seq<K>
maps_Values<K, V>(map<K, V>) -> iter_Seq<V>
maps_Collect<K, V>(iter_Seq2<K, V>) -> map<K, V>
sync_OnceValue/sync_OnceValues/sync_OnceFunc<F>(F) -> F
errors_AsType/reflect_TypeAssert<E>(_) -> (E, bool)
"""
#: Packages whose other functions may also give back the type that they are given.
GENERIC_PACKAGES = frozenset({"cmp", "iter", "maps", "slices", "unique", "weak"})
BASIC_TYPES = frozenset({
    "bool", "byte", "complex64", "complex128", "error", "float32", "float64", "int", "int8",
    "int16", "int32", "int64", "rune", "string", "uint", "uint8", "uint16", "uint32", "uint64",
    "uintptr",
})  # fmt: skip
PREDECLARED = BASIC_TYPES | {
    "any", "append", "cap", "clear", "close", "comparable", "complex", "copy", "delete", "imag",
    "len", "make", "max", "min", "new", "panic", "print", "println", "real", "recover",
}  # fmt: skip
SYNONYMS = {"byte": "uint8", "rune": "int32"}
#: The methods of types that are often embedded.
METHODS = {
    "any": "",
    "comparable": "",
    "error": "Error",
    "context.Context": "Deadline Done Err Value",
    "fmt.Stringer": "String",
    "io.Closer": "Close",
    "io.ReadCloser": "Read Close",
    "io.ReadSeeker": "Read Seek",
    "io.ReadWriteCloser": "Read Write Close",
    "io.ReadWriter": "Read Write",
    "io.Reader": "Read",
    "io.ReaderAt": "ReadAt",
    "io.Seeker": "Seek",
    "io.WriteCloser": "Write Close",
    "io.Writer": "Write",
    "net/http.Flusher": "Flush",
    "net/http.Handler": "ServeHTTP",
    "net/http.ResponseWriter": "Header Write WriteHeader",
    "sort.Interface": "Len Less Swap",
    "sync.Locker": "Lock Unlock",
    "sync.Mutex": "Lock TryLock Unlock",
    "sync.Once": "Do",
    "sync.RWMutex": "Lock RLock RLocker RUnlock TryLock TryRLock Unlock",
    "sync.WaitGroup": "Add Done Go Wait",
}
