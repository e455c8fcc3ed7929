//! A stand-in for `bits/stdc++.h`, which contestants include and only GCC's library has. On a Mac,
//! `g++` is clang with another library.

use super::BuildError;
use super::plan::CopyPlan;
use crate::source::SourceFile;

/// How clang says so.
const NOT_FOUND: &str = "'bits/stdc++.h' file not found";
/// No submission has hidden files, so this is nobody's.
const FOLDER: &str = ".standard";
/// The standard headers, up to C++23.
const HEADERS: &str = "algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv \
    cfloat charconv chrono cinttypes climits clocale cmath codecvt compare complex concepts \
    condition_variable csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar \
    cwctype deque exception expected filesystem flat_map flat_set format forward_list fstream \
    functional future initializer_list iomanip ios iosfwd iostream istream iterator latch limits \
    list locale map memory memory_resource mutex new numbers numeric optional ostream print queue \
    random ranges ratio regex scoped_allocator semaphore set shared_mutex source_location span \
    sstream stack stdexcept streambuf string string_view system_error thread tuple type_traits \
    typeindex typeinfo unordered_map unordered_set utility valarray variant vector version";

/// `copy` with the stand-in, if the lack of that header is why it did not build.
pub(super) fn supplied(copy: &CopyPlan, failure: &BuildError) -> Option<CopyPlan> {
    if !matches!(failure, BuildError::Rejected { output: Some(said), .. } if said.contains(NOT_FOUND))
    {
        return None;
    }
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let bytes = String::from_iter(HEADERS.split(' ').map(include)).into_bytes();
    let mut copy = copy.clone();
    copy.files.push(SourceFile { path: format!("{FOLDER}/bits/stdc++.h"), bytes });
    copy.recipe.input.header_folders.push(FOLDER.to_owned());
    Some(copy)
}
