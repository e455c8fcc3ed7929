//! The class that a Kotlin program is started by.

use super::SourceFile;
use super::code::without_comments;
use super::java::{is_word, tokens};

pub fn is_kotlin(file: &SourceFile) -> bool {
    file.extension().eq_ignore_ascii_case("kt")
}

/// The class that the compiler puts the `main` of `file` in.
pub fn main_class(file: &SourceFile) -> Option<String> {
    let code = without_comments(&file.text(), Some("//"));
    let class = Some(holder_of_main(&code)?).filter(|class| !class.is_empty());
    let class = class.unwrap_or_else(|| file_class(&code, file.stem()));
    let package = code.lines().find_map(|line| line.trim_start().strip_prefix("package "));
    Some(match package.and_then(|rest| rest.split(';').next()) {
        Some(package) => format!("{}.{class}", package.trim().replace('`', "")),
        None => class,
    })
}

/// As `Outer$Inner`, or empty for a `main` outside any class, which is preferred.
fn holder_of_main(code: &str) -> Option<String> {
    let tokens = tokens(code);
    // For each open brace, the class that it opens, if any.
    let (mut open, mut declared, mut holders) = (Vec::<Option<&str>>::new(), None, Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).copied().filter(|next| next.starts_with(is_word));
        let previous = at.checked_sub(1).map(|before| tokens[before]);
        match token {
            // A companion's static method belongs to the class around it.
            "class" | "object" => {
                declared = next.filter(|_| !matches!(previous, Some(":" | "companion")))
            }
            "fun" => {
                declared = None;
                if next == Some("main") {
                    holders.push(Vec::from_iter(open.iter().flatten().copied()).join("$"));
                }
            }
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            _ => {}
        }
    }
    holders.into_iter().min_by_key(|holder| !holder.is_empty())
}

/// The class for what a file declares outside any class: `a-b.kt` has `A_bKt`.
fn file_class(code: &str, stem: &str) -> String {
    let stated = code.split_once("@file:JvmName(").and_then(|(_, rest)| rest.split('"').nth(1));
    stated.map(str::to_owned).unwrap_or_else(|| {
        let is_kept = |letter: char| letter.is_alphabetic() || letter.is_ascii_digit();
        let mut name = stem.replace(|letter| !is_kept(letter), "_");
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        name.get_mut(..1).map(str::make_ascii_uppercase);
        name + "Kt"
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_is_named_as_the_compiler_names_it() {
        for (path, code, class) in [
            ("src/a-b.kt", "class P(val x: Int)\nfun main() {}", "A_bKt"),
            ("1.kt", "package a.`b` // c\nfun main() {}", "a.b._1Kt"),
            ("a.kt", "@file:JvmName(\"Run\")\npackage p;\nfun main() {}", "p.Run"),
            ("a.kt", "object Sum { @JvmStatic fun main(a: Array<String>) {} }", "Sum"),
            ("a.kt", "class Sum { companion object Of { @JvmStatic fun main() {} } }", "Sum"),
            ("a.kt", "class Sum { fun main() {} }\nfun main() {}", "AKt"),
        ] {
            let file = SourceFile { path: path.into(), bytes: code.into() };
            assert_eq!(main_class(&file).as_deref(), Some(class), "{code}");
        }
    }
}
