//! Java wants a file named as its public class, and is started by a class's name.

use super::SourceFile;

/// What a source declares, from its words and braces alone.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    package: Vec<String>,
    public_type: Option<String>,
    /// The types that have a `main` method, as `Outer$Inner`.
    pub mains: Vec<String>,
    /// Those whose `main` takes no arguments, which only a recent Java starts.
    pub bare_mains: Vec<String>,
}

impl Outline {
    pub fn of(source: &[u8]) -> Self {
        let source = String::from_utf8_lossy(source);
        let tokens = tokens(&source);
        let mut outline = Self::default();
        // For each open brace, the type that it opens, if any.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for (at, &token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).copied().filter(|next| next.starts_with(is_word));
            let previous = at.checked_sub(1).map(|before| tokens[before]);
            match token {
                "package" if open.is_empty() => {
                    let path = tokens[at + 1..].iter().take_while(|&&part| part != ";");
                    let parts = path.filter(|part| part.starts_with(is_word));
                    outline.package = parts.map(|&part| part.to_owned()).collect();
                }
                "public" if open.is_empty() => is_public = true,
                "class" | "interface" | "enum" | "record"
                    if previous != Some(".") && next.is_some() =>
                {
                    declared = next;
                    if std::mem::take(&mut is_public) {
                        outline.public_type = next.map(str::to_owned);
                    }
                }
                "main" if previous == Some("void") && open.iter().all(Option::is_some) => {
                    let class = Vec::from_iter(open.iter().flatten().copied()).join("$");
                    let mut parameters = tokens[at..].iter().take(12).take_while(|&&it| it != ")");
                    if parameters.any(|&it| it == "String") {
                        outline.mains.push(class);
                    } else if tokens.get(at + 2) == Some(&")") {
                        outline.bare_mains.push(class);
                    }
                }
                "{" => open.push(declared.take()),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        outline
    }

    /// Where javac expects this file.
    pub fn path(&self, file: &SourceFile) -> String {
        let name = self.public_type.as_deref().unwrap_or(file.stem());
        self.qualify(&format!("{name}.java"), "/")
    }

    pub fn main_class(&self, file: &SourceFile) -> Option<String> {
        let named = |name: &str| self.mains.iter().find(|main| *main == name);
        let preferred = self.public_type.as_deref().and_then(named).or_else(|| named("Main"));
        let class = preferred.or(self.mains.first()).or(self.bare_mains.first())?;
        // A method outside any class belongs to one that is named as the file.
        Some(self.qualify(if class.is_empty() { file.stem() } else { class }, "."))
    }

    fn qualify(&self, name: &str, separator: &str) -> String {
        let parts = self.package.iter().map(String::as_str).chain([name]);
        parts.collect::<Vec<&str>>().join(separator)
    }
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

/// Words and single marks, without comments and literals.
pub fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let enclosures =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        let length = match enclosures.into_iter().find(|(start, _)| rest.starts_with(start)) {
            Some((start, end)) => enclosed_length(rest.as_bytes(), start, end),
            None => {
                let word = rest.find(|character| !is_word(character)).unwrap_or(rest.len());
                tokens.push(&rest[..word.max(first.len_utf8())]);
                word.max(first.len_utf8())
            }
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

fn enclosed_length(text: &[u8], start: &str, end: &str) -> usize {
    let mut at = start.len();
    while at < text.len() {
        if text[at..].starts_with(end.as_bytes()) {
            return at + end.len();
        }
        at += if text[at] == b'\\' && start == end { 2 } else { 1 };
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_class_to_start_past_comments_and_strings() {
        let source = r#"package a.b; // public class No {
            class Helper { String s = "\"} void main("; char c = '{'; Object k = Helper.class; }
            /* class Main */ public final class Sol { static class In { static void main(String[] a) {} } }"#;
        let file = SourceFile { path: "x-1.java".to_owned(), bytes: source.into() };
        let outline = Outline::of(&file.bytes);
        assert_eq!(outline.path(&file), "a/b/Sol.java");
        assert_eq!(outline.main_class(&file).as_deref(), Some("a.b.Sol$In"));
    }
}
