package rust

import (
	"strings"
	"sync"

	"featlens/internal/lang/resolve"
)

// This file holds what is known of the standard library.

const expressionMacros = `assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne dbg eprint eprintln format format_args
	matches panic print println todo unimplemented unreachable vec write writeln`

var (
	takesExpressions = resolve.Words(expressionMacros)

	isStandardCrate = resolve.Words("std core alloc proc_macro test")

	isStandardMacro = resolve.Words(expressionMacros + ` cfg cfg_select column compile_error concat env file include include_bytes include_str line
	module_path option_env stringify thread_local try is_x86_feature_detected macro_rules`)

	// isInPrelude also holds for the primitive types.
	isInPrelude = resolve.Words(`bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize
	AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From
	FromIterator Future Into IntoFuture IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned
	ToString TryFrom TryInto Unpin Vec align_of align_of_val drop size_of size_of_val`)

	// needsAlloc holds for the prelude's names that a crate without std must import.
	needsAlloc = resolve.Words("Box String Vec format vec")

	// passesThrough holds for the functions whose result has the members of their argument.
	passesThrough = resolve.Words(`Box::new Box::pin Box::leak Rc::new Rc::clone Arc::new Arc::clone Mutex::new RwLock::new RefCell::new
	Cell::new Pin::new Cow::Borrowed Cow::Owned mem::take mem::replace`)

	// keepsType holds for the methods that give their receiver again, or take it out of a wrapper that counts as its content.
	keepsType = resolve.Words(`? unwrap expect clone to_owned as_ref as_mut as_deref as_deref_mut borrow borrow_mut lock try_lock read write
	get_mut get_ref into_inner into_owned deref deref_mut into default from try_from from_str map_err ok ok_or ok_or_else context with_context
	unwrap_or unwrap_or_else unwrap_or_default min max take replace project`)

	// isLibraryMember holds for names that the standard types have, so that a value of unknown type may well mean theirs.
	isLibraryMember = func(name string) bool {
		return keepsType(name) || yields()[name] != resolve.YieldsOther || isCalledImplicitly(name) || isOtherLibraryMember(name) || standardTraits[name] != ""
	}
	isOtherLibraryMember = resolve.Words(`abs all any append args as_bytes as_ptr as_str bytes capacity chars clamp clear clone_from contains
	contains_key count deserialize display end ends_with err exists extend extend_from_slice extension file_name finish for_each from_iter id insert is_dir
	is_empty is_err is_file is_none is_ok is_some is_some_and join kind len lines load metadata name new parent parse path poll position push
	push_back push_front push_str reserve resize retain send serialize set sort sort_by sort_by_key spawn split start starts_with status
	store sum swap to_str to_string trim truncate try_into type_id wait with_capacity lt le gt ge`)
)

// yields says what the methods of options, results, collections and iterators return.
var yields = sync.OnceValue(func() map[string]resolve.Yield {
	table := map[string]resolve.Yield{}
	for yield, names := range map[resolve.Yield]string{
		resolve.YieldsUnwrapped: `? unwrap expect unwrap_or unwrap_or_else unwrap_or_default or_insert or_insert_with or_default get_or_insert
			get_or_insert_with get_or_init`,
		resolve.YieldsSame: `as_deref as_deref_mut as_mut as_mut_slice as_ref as_slice borrow borrow_mut by_ref chain clone cloned collect context copied cycle
			filter fuse inspect inspect_err into into_inner lock map_err ok ok_or ok_or_else or or_else peekable read replace rev skip skip_while step_by
			take take_while to_owned to_vec transpose upgrade with_context write and_modify split_off`,
		resolve.YieldsOptional: `back back_mut entry find first first_mut front front_mut get get_mut last last_mut max max_by max_by_key min min_by
			min_by_key next next_back nth peek pop pop_back pop_front recv remove swap_remove try_recv`,
		resolve.YieldsIterator:   "drain into_iter iter iter_mut range",
		resolve.YieldsElements:   "into_values values values_mut",
		resolve.YieldsKeys:       "into_keys keys",
		resolve.YieldsPairs:      "enumerate",
		resolve.YieldsFlattened:  "flatten",
		resolve.YieldsChunks:     "chunks windows",
		resolve.YieldsZipped:     "zip",
		resolve.YieldsMapped:     "map then",
		resolve.YieldsFlatMapped: "and_then filter_map flat_map map_while",
		resolve.YieldsResult:     "find_map fold map_or map_or_else",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = yield
		}
	}
	return table
})

// libraryType returns a value of a type from outside the repository, which is known by its name alone. One that is neither a
// collection nor optional counts as its first argument, as Box, Arc and a mutex's guard do.
func libraryType(name string, arguments [][]resolve.Value) []resolve.Value {
	endsIn := func(endings string) bool {
		for ending := range strings.FieldsSeq(endings) {
			if strings.HasSuffix(name, ending) {
				return true
			}
		}
		return false
	}
	switch given := (resolve.Value{Items: arguments}); {
	case endsIn("Entry") && len(arguments) == 2:
		return resolve.Container(resolve.Optional, arguments[1])
	case endsIn("Option Result Weak Poll OnceCell OnceLock"):
		return resolve.Container(resolve.Optional, given.Item(0), given.Item(1))
	case endsIn("Map"):
		return resolve.Container(resolve.Mapping, given.Item(1), given.Item(0))
	case endsIn("Vec Set Deque List Heap Iter IterMut Iterator Stream Receiver Sender Slab Range PhantomData"):
		return resolve.Container(resolve.Sequence, given.Item(0))
	case len(arguments) > 0:
		return arguments[0]
	}
	return []resolve.Value{{Kind: resolve.External, Location: name}}
}

// standardNames lists the standard library's modules, each with the names that leave no doubt about it.
const standardNames = `borrow Borrow BorrowMut Cow|cell Cell OnceCell Ref RefCell RefMut|cmp Ordering Reverse|
	collections BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque|convert Infallible|env|ffi CStr CString OsStr OsString|
	fmt Debug Display Formatter|fs DirEntry File OpenOptions Permissions|hash DefaultHasher Hash Hasher|
	io BufRead BufReader BufWriter Cursor ErrorKind IsTerminal Read Seek SeekFrom Write|iter Peekable once repeat zip|marker PhantomData|mem ManuallyDrop MaybeUninit|
	net IpAddr Ipv4Addr Ipv6Addr SocketAddr TcpListener TcpStream|num NonZeroU32 NonZeroU64 NonZeroUsize ParseFloatError ParseIntError TryFromIntError|
	ops Bound ControlFlow Deref DerefMut Range RangeBounds RangeInclusive|panic|path Path PathBuf|pin Pin|process Command ExitCode Stdio|ptr NonNull|
	rc Rc|slice|str Chars FromStr Utf8Error|sync Arc Condvar LazyLock Mutex OnceLock MutexGuard RwLock RwLockReadGuard RwLockWriteGuard|
	sync::atomic AtomicBool AtomicU32 AtomicU64 AtomicUsize|sync::mpsc|
	task Poll|thread|time Duration Instant SystemTime UNIX_EPOCH`

// wellKnownImport returns the line that takes a name from the standard library, or "".
func wellKnownImport(name, code string) string {
	switch {
	case name == "Ordering" && (strings.Contains(code, "::Relaxed") || strings.Contains(code, "::SeqCst") || strings.Contains(code, "::Acq") ||
		strings.Contains(code, "::Release")):
		return "use std::sync::atomic::Ordering;"
	case name == "Write" && !strings.Contains(code, "io::") && !strings.Contains(code, "write_all") && !strings.Contains(code, "flush"):
		return "use std::fmt::Write;"
	// Each map has an Entry of its own.
	case name == "Entry" && (strings.Contains(code, "Entry::Vacant") || strings.Contains(code, "Entry::Occupied")):
		if isHashed, isSorted := strings.Contains(code, "HashMap"), strings.Contains(code, "BTreeMap"); isHashed && !isSorted {
			return "use std::collections::hash_map::Entry;"
		} else if isSorted && !isHashed {
			return "use std::collections::btree_map::Entry;"
		}
	}
	for entry := range strings.SplitSeq(standardNames, "|") {
		words := strings.Fields(entry)
		if strings.HasSuffix("::"+words[0], "::"+name) {
			return "use std::" + words[0] + ";"
		} else if strings.Contains(entry+" ", " "+name+" ") {
			return "use std::" + words[0] + "::" + name + ";"
		}
	}
	return ""
}
