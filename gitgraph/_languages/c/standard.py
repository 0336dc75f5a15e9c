"""What the standard libraries have: containers that pass types along, and names that are theirs."""

import re

PRELUDE = """\
type ptr<T>
  deref/at() -> T
type iterator<T>
  deref/at() -> T
  base() -> Self
type unique_ptr/shared_ptr/auto_ptr<T>
  deref/at() -> T
  get/release() -> ptr<T>
  element_type: T
type weak_ptr<T>
  lock() -> shared_ptr<T>
type optional/expected<T>
  deref/value/value_or/emplace() -> T
type reference_wrapper<T>
  get() -> T
type atomic/future/shared_future<T>
  load/exchange/get() -> T
type pair<A, B>
  first: A
  second: B
type tuple
type function<F>
type Range<T>
  begin/end/cbegin/cend/rbegin/rend/crbegin/crend/find/lower_bound/upper_bound() -> iterator<T>
  iterator/const_iterator/reverse_iterator/const_reverse_iterator: iterator<T>
  value_type/reference/const_reference: T
  size() -> size_t
type vector/deque/list/forward_list/array/span/initializer_list/queue/stack<T>: Range<T>
  at/front/back/top/emplace_back/emplace_front() -> T
  insert/erase/emplace() -> iterator<T>
  data() -> ptr<T>
type priority_queue<T>: queue<T>
type set/multiset/unordered_set/unordered_multiset<T>: Range<T>
  insert/emplace() -> pair<iterator<T>, bool>
type map/multimap/unordered_map/unordered_multimap<K, V>: Range<pair<K, V>>
  at() -> V
  insert/emplace/try_emplace/insert_or_assign() -> pair<iterator<pair<K, V>>, bool>
  mapped_type: V
type string/string_view
  c_str/data() -> ptr<char>
  size/length/find/rfind() -> size_t
  at/front/back() -> char
  substr/append() -> Self
make_unique<T>(_...) -> unique_ptr<T>
make_shared/static_pointer_cast/dynamic_pointer_cast/const_pointer_cast<T>(_...) -> shared_ptr<T>
make_optional<T>(_...) -> optional<T>
make_pair<A, B>(A, B) -> pair<A, B>
move/forward/exchange/min/max/next/prev/ref/cref/as_const<T>(T, _...) -> T
find/find_if/find_if_not/lower_bound/upper_bound/min_element/max_element<T>(T, _...) -> T
begin/end/cbegin/cend<T>(Range<T>) -> iterator<T>
addressof<T>(T) -> ptr<T>
to_string(_) -> string
"""

_HEADERS = """assert complex ctype dirent dlfcn endian err errno fcntl fenv float getopt glob
    inttypes limits locale malloc math memory netdb poll pthread regex sched semaphore setjmp signal
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios
    threads time unistd wchar wctype windows"""
HEADERS = frozenset(f"<{name}.h" for name in _HEADERS.split())

#: Functions and types of the C library and POSIX that projects like to have stand-ins for.
LIBRARY = re.compile(
    r"""(m|c|re)alloc|free|abort|_?exit|assert|v?(f|s|sn|as|d)?printf|f?(put|get)[sc]|[fs]?scanf
    |mem(cpy|move|set|cmp|chr|mem)|str(n?(cpy|cat|cmp|casecmp|len|dup)|r?chr|str|error|to\w{1,3})
    |f?(open|close|read|write|flush|seek|sync)|[fl]?stat|lseek|p(read|write)|unlink|rename|remove
    |socket|bind|listen|accept|connect|send|recv|select|poll|ioctl|fcntl|[gs]etsockopt|pipe|dup2?
    |time|clock|u?sleep|gettimeofday|s?rand|abs|sqrt|pow|log|exp|floor|ceil|qsort|bsearch|ato[ifl]
    |(get|free)addrinfo|gai_strerror|strerror_r|epoll_\w+|fileno|chdir|getcwd|getopt(_long)?|mkdir
    |getenv|signal|kill|fork|wait|mmap|munmap|pthread_\w+|va_\w+|offsetof|errno|s?size_t|FILE
    |is(alpha|digit|space|alnum|upper|lower|print)|to(upper|lower)|u?int\d+_t|off_t|pid_t""",
    re.VERBOSE,
)

#: Parts of a path that mark code for another platform than the usual one.
OTHER_PLATFORM = re.compile(
    r"(?<![a-z0-9])(win(32|64|dows)?|msvc|mingw|cygwin|darwin|mac(os)?|osx|apple|ios|android|aix"
    r"|\w*bsd|sunos|solaris|haiku|hurd|qnx|os390|zos|ibmi|os2|vms|dos|wasm)(?![a-z0-9])",
    re.IGNORECASE,
)
