//! A package's YAML, read as loosely as published packages write it.

use std::collections::BTreeMap;

use anyhow::{Error, Result, anyhow, bail};
use serde_json::{Map, Value};

use super::Remarks;
use super::dir::PackageDir;
use crate::model::Bytes;
use crate::text;

const SIZE_LIMIT: Bytes = Bytes::mib(4);

/// A mapping, and where it came from. It is read key by key, since a value may have several
/// shapes and a key may be a pattern.
#[derive(Clone, Debug, Default)]
pub struct Yaml {
    place: String,
    map: Map<String, Value>,
}

impl Yaml {
    /// Reads a file of the package. A missing one is an empty mapping.
    pub fn read(dir: &PackageDir, path: &str, constants: &Constants) -> Result<Self> {
        let place = dir.show(path);
        if !dir.has(path) {
            return Ok(Self { place, map: Map::new() });
        }
        let raw = constants.fill(dir.read(path, SIZE_LIMIT)?);
        let options = serde_saphyr::options! {
            duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
            // Else a constant named `n` or `y` would be a Boolean.
            strict_booleans: true,
            with_snippet: false,
        };
        // BAPCtools names a case `~` to have it only numbered, but a key here must be text.
        let source =
            text::decode_file(&raw, None).replace("- ~:", "- '':").replace("- null:", "- '':");
        match serde_saphyr::from_str_with_options(&source, options) {
            Ok(Value::Null) => Ok(Self { place, map: Map::new() }),
            Ok(Value::Object(map)) => Ok(Self { place, map }),
            Ok(_) => bail!("{place}: expected lines of the form `key: value`"),
            Err(error) => bail!("{place}: {}", text::visible(error.to_string())),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.map.keys().map(String::as_str)
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    pub fn error(&self, key: &str, problem: impl AsRef<str>) -> Error {
        anyhow!("{}: {}: {}", self.place, text::visible(key), text::visible(problem.as_ref()))
    }

    /// The value as `convert` reads it, which is an error if it cannot.
    pub fn get<T>(
        &self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let found = || text::shorten(&value.to_string(), 60);
        let wrong = || self.error(key, format!("expected {expected}, not {}", found()));
        convert(value).map(Some).ok_or_else(wrong)
    }

    /// The mapping under a key, which is empty if the key is absent.
    pub fn map(&self, key: &str) -> Result<Self> {
        let map = self.get(key, "keys and values", |value| value.as_object().cloned())?;
        let place = format!("{}: {}", self.place, text::visible(key));
        Ok(Self { place, map: map.unwrap_or_default() })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key, "text", scalar)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.get(key, "a number", number)
    }

    /// A number that one of the checked types of `config.toml` takes.
    pub fn setting<T: TryFrom<f64, Error = &'static str>>(&self, key: &str) -> Result<Option<T>> {
        let check = |number| T::try_from(number).map_err(|expected| self.error(key, expected));
        self.number(key)?.map(check).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.get(key, "true or false", |value| match scalar(value)?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        })
    }

    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.get(key, "a list of words", words)
    }

    /// What `choices` has under the key's value.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        self.get(key, &names.join(" or "), |value| {
            let word = scalar(value)?;
            choices.iter().find(|(name, _)| *name == word).map(|(_, chosen)| *chosen)
        })
    }

    /// Refuses a misspelling of a `judging` key, since ignoring it would give wrong verdicts.
    /// Any other unknown key is some other tool's, and gets a note.
    pub fn check_keys(&self, judging: &str, other: &str, remarks: &mut Remarks) -> Result<()> {
        let is_known =
            |key: &&str| judging.split(' ').chain(other.split(' ')).any(|one| one == *key);
        for key in self.keys().filter(|key| !is_known(key)) {
            let is_near =
                |known: &&str| strsim::damerau_levenshtein(key, known) <= known.len().min(10) / 4;
            if let Some(meant) = judging.split(' ').find(is_near) {
                return Err(self.error(key, format!("unknown key; did you mean {meant}?")));
            }
            remarks.notes.push(self.error(key, "unknown key, ignored").to_string());
        }
        Ok(())
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f64> {
    scalar(value)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The words of a list, or of a text split at its spaces.
pub fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Array(items) => items.iter().map(scalar).collect(),
        _ => Some(scalar(value)?.split_whitespace().map(str::to_owned).collect()),
    }
}

/// The values of `{{name}}` and `{{name.variant}}`.
#[derive(Debug, Default)]
pub struct Constants(BTreeMap<Vec<u8>, String>);

impl Constants {
    pub fn new(yaml: &Yaml) -> Result<Self> {
        let mut values = BTreeMap::new();
        for name in yaml.keys() {
            let value = if yaml.value(name).is_some_and(Value::is_object) {
                let variants = yaml.map(name)?;
                for variant in variants.keys() {
                    let text = variants.text(variant)?.unwrap_or_default();
                    values.insert(format!("{name}.{variant}").into_bytes(), text);
                }
                variants.text("value")?
            } else {
                yaml.text(name)?
            };
            let value = value.ok_or_else(|| yaml.error(name, "has no value"))?;
            values.insert(format!("{name}.value").into_bytes(), value.clone());
            values.insert(name.into(), value);
        }
        Ok(Self(values))
    }

    pub fn fill(&self, raw: Vec<u8>) -> Vec<u8> {
        let Some(longest) = self.0.keys().map(Vec::len).max() else { return raw };
        let (mut filled, mut rest) = (Vec::new(), &raw[..]);
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let after = &rest[start + 2..];
            let end = memchr::memmem::find(&after[..after.len().min(longest + 2)], b"}}");
            if let Some((end, value)) = end.and_then(|end| Some((end, self.0.get(&after[..end])?)))
            {
                filled.extend([&rest[..start], value.as_bytes()].concat());
                rest = &after[end + 2..];
            } else {
                filled.extend(&rest[..=start]);
                rest = &rest[start + 1..];
            }
        }
        filled.extend(rest);
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_defined_constants_are_filled_in() {
        let Value::Object(map) = serde_json::json!({"n": 5, "k": {"value": 1000, "tex": "10^3"}})
        else {
            unreachable!()
        };
        let constants = Constants::new(&Yaml { place: String::new(), map }).unwrap();
        let filled =
            constants.fill(b"{{{n}}, {{k}}} {{k.tex}} {{n.value}} {{1, 2}} {{m}} {{".into());
        assert_eq!(filled, b"{5, 1000} 10^3 5 {{1, 2}} {{m}} {{");
    }
}
