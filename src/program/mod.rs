//! Languages, building and the build cache.

mod source;

pub use source::{ProgramSpec, Source, SourceFile};
