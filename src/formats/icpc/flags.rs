//! The arguments of the format's default output validator.

use anyhow::{Context, Result, bail};

use crate::compare::{Comparison, Mode};
use crate::text;

const FLAGS: &str = "case_sensitive, space_change_sensitive, float_tolerance, \
    float_absolute_tolerance, float_relative_tolerance";

pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        raw_cases: true,
        ..Comparison::default()
    };
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        let mut tolerance = || {
            let number = words.next().and_then(|word| word.parse::<f64>().ok());
            let valid = number.filter(|number| number.is_finite() && *number >= 0.0);
            valid.map(Some).with_context(|| format!("{flag} needs a number, such as 1e-6"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.same_spacing = true,
            "float_absolute_tolerance" => comparison.absolute = tolerance()?,
            "float_relative_tolerance" => comparison.relative = tolerance()?,
            "float_tolerance" => {
                comparison.absolute = tolerance()?;
                comparison.relative = comparison.absolute;
            }
            _ => {
                let flag = text::visible(flag);
                bail!("the default output validator has no flag {flag}; it takes {FLAGS}")
            }
        }
    }
    Ok(comparison)
}
