//! How the tables of languages bear on one another.

use toml::{Table, Value};

use super::{Config, Language, overlay};
use crate::text;

/// Built-in languages that users were teaching gradelight themselves before it knew them.
const TAUGHT_BY_USERS: [&str; 5] = ["csharp", "go", "kotlin", "mono", "pypy3"];
/// The keys that `like` does not bring.
const NOT_INHERITED: [&str; 3] = ["title", "extensions", "fallback"];

/// The ICPC package format's language codes with their extensions.
const CODES: &str = "cpp:cc,cpp,cxx,c++,C c:c rust:rs java:java python3:py,py3 python2:py2 \
    kotlin:kt javascript:js go:go csharp:cs haskell:hs ocaml:ml ruby:rb php:php scala:scala \
    prolog:pl perl:pm lisp:lisp,cl lua:lua pascal:pas ada:adb,ads algol68:a68 apl:apl cobol:cob \
    crystal:cr d:d dart:dart elixir:ex erlang:erl forth:fth,4th,forth,frt fortran:f90 fsharp:fs \
    gerbil:ss julia:jl modula2:mod nim:nim objectivec:m odin:odin racket:rkt simula:sim \
    smalltalk:st snobol:sno swift:swift typescript:ts visualbasic:vb zig:zig bash:sh";

/// The usual key of each well-known language, and its extensions with commas between them.
pub fn language_codes() -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    CODES.split(' ').filter_map(|language| language.split_once(':'))
}

/// Takes out of `built_in` each of [`TAUGHT_BY_USERS`] that `own` has a whole table for, under its
/// name or for its extension. Our commands, limits and environment must not mix with that table's.
pub(super) fn make_way(built_in: &mut Table, own: &Table) {
    let (Some(Value::Table(ours)), Some(Value::Table(theirs))) =
        (built_in.get_mut("languages"), own.get("languages"))
    else {
        return;
    };
    let extensions = |table: &Value| table.get("extensions")?.as_array().cloned();
    let is_whole = |table: &Value| table.get("run").is_some() && table.get("like").is_none();
    for key in TAUGHT_BY_USERS {
        let Some(table) = ours.get(key) else { continue };
        let claimed = extensions(table).unwrap_or_default();
        let claims_it = |other: &Value| {
            is_whole(other) && extensions(other).iter().flatten().any(|it| claimed.contains(it))
        };
        let base = table.get("like").and_then(Value::as_str);
        let is_replaced = match theirs.get(key) {
            Some(same) => is_whole(same) && extensions(same).is_some(),
            None => theirs.values().any(claims_it),
        };
        if is_replaced || base.is_some_and(|base| !ours.contains_key(base)) {
            ours.remove(key);
        }
    }
}

/// Gives each table with `like` the keys that it lacks from the table that it names.
pub(super) fn inherit(settings: &mut Table) -> Result<(), String> {
    let Some(Value::Table(languages)) = settings.get_mut("languages") else { return Ok(()) };
    let stated = languages.clone();
    for (key, table) in languages {
        let Some(name) = table.get("like").and_then(Value::as_str) else { continue };
        let base = stated.get(name).and_then(Value::as_table);
        let Some(mut whole) = base.filter(|base| !base.contains_key("like")).cloned() else {
            return Err(format!(
                "[languages.{key}] `like` must name a table with no `like` of its own, which `{name}` is not"
            ));
        };
        whole.retain(|key, _| !NOT_INHERITED.contains(&key));
        overlay(&mut whole, table.as_table().cloned().unwrap_or_default());
        *table = Value::Table(whole);
    }
    Ok(())
}

impl Config {
    /// The key of the language that a user calls by its key, its title or one of its extensions.
    pub fn language_key(&self, name: &str) -> anyhow::Result<String> {
        let is_named = |own: &String| own.eq_ignore_ascii_case(name);
        let all = || self.languages.iter();
        let found = all().find(|(key, it)| is_named(key) || it.title.iter().any(is_named));
        let found = found.or_else(|| all().find(|(_, it)| it.extensions.iter().any(is_named)));
        found.map(|(key, _)| key.clone()).ok_or_else(|| {
            let keys = Vec::from_iter(self.languages.keys().map(String::as_str));
            match text::nearest(name, keys.iter().copied()) {
                Some(meant) => {
                    anyhow::anyhow!("there is no language `{name}`; did you mean `{meant}`?")
                }
                None => anyhow::anyhow!("there is no language `{name}`; use {}", keys.join(", ")),
            }
        })
    }

    /// The key of a table that is like this one and has taken its extension over.
    pub fn preferred_like(&self, key: &str) -> Option<&str> {
        let extension = self.languages.get(key)?.extensions.first()?;
        let (taker, table) = self.language_of(extension).ok()??;
        (table.like.as_deref() == Some(key)).then_some(taker)
    }

    /// The tables that are `like` the one of this key.
    pub fn languages_like(&self, key: &str) -> impl Iterator<Item = (&str, &Language)> {
        let all = self.languages.iter().map(|(key, table)| (key.as_str(), table));
        all.filter(move |(_, table)| table.like.as_deref() == Some(key))
    }
}

/// What to write in `config.toml` so that files of this extension run, if they are a language's.
pub fn table_to_add(extension: &str, is_surely_code: bool) -> Option<String> {
    let extension = extension.to_ascii_lowercase();
    let known = language_codes().find(|(_, all)| all.split(',').any(|one| one == extension));
    let key = match known {
        // Outside contest packages, that is what `.pl` means.
        Some(("prolog", _)) => "perl",
        Some((key, _)) => key,
        None => is_surely_code.then_some(extension.as_str())?,
    };
    Some(format!(
        "add [languages.{key}] to config.toml, with extensions = [\"{extension}\"] and a `run` command"
    ))
}
