//! The little that must be known of a language to tell its comments, strings and names apart.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Syntax {
    /// C and C++ are one, since a copy may only have changed its extension.
    C,
    CSharp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" | "hxx" | "tpp" => Self::C,
            "cs" => Self::CSharp,
            "go" => Self::Go,
            "java" => Self::Java,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            "kt" | "kts" => Self::Kotlin,
            "py" | "py2" | "py3" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// The reserved words and basic types, parted by spaces. Any other word counts as a name.
    pub fn keywords(self) -> &'static str {
        match self {
            Self::C => {
                "auto bool break case catch char class const constexpr continue default define \
                 delete do double else enum extern false float for goto if include inline int long \
                 namespace new nullptr operator private protected public return short signed sizeof \
                 static struct switch template this throw true try typedef typename union unsigned \
                 using virtual void volatile while"
            }
            Self::CSharp => {
                "abstract as base bool break byte case catch char class const continue decimal \
                 default do double else enum false finally float for foreach goto if in int \
                 interface internal is long namespace new null object out override private \
                 protected public readonly ref return short static string struct switch this throw \
                 true try uint ulong using var virtual void while"
            }
            Self::Go => {
                "bool break byte case chan const continue default defer else fallthrough false \
                 float64 for func go goto if import int int32 int64 interface map nil package range \
                 return rune select string struct switch true type uint64 var"
            }
            Self::Java => {
                "abstract boolean break byte case catch char class continue default do double else \
                 enum extends false final finally float for if implements import instanceof int \
                 interface long new null package private protected public return short static super \
                 switch this throw throws true try void while"
            }
            Self::JavaScript => {
                "async await break case catch class const continue default delete do else export \
                 extends false finally for function if import in instanceof let new null of return \
                 static super switch this throw true try typeof undefined var void while yield"
            }
            Self::Kotlin => {
                "Boolean Char Double Int Long String as break catch class continue do downTo else \
                 false finally for fun if import in interface is null object package private return \
                 super this throw true try until val var when while"
            }
            Self::Python => {
                "False None True and as assert async await break class continue def del elif else \
                 except finally for from global if import in is lambda nonlocal not or pass raise \
                 return try while with yield"
            }
            Self::Rust => {
                "Self as bool break char const continue dyn else enum f32 f64 false fn for i32 i64 \
                 i128 if impl in isize let loop match mod move mut pub ref return self static str \
                 struct trait true type u8 u32 u64 u128 unsafe use usize where while"
            }
        }
    }
}
