//! Limits and other numbers that a user states, each checked for its range.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Bytes;

/// The limits that one source of settings states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LimitSettings {
    pub time: Option<Duration>,
    pub wall: Option<Duration>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
}

impl LimitSettings {
    pub fn new(
        time: Option<Seconds>,
        wall: Option<Seconds>,
        memory: Option<Megabytes>,
        output: Option<Megabytes>,
    ) -> Self {
        Self {
            time: time.map(|time| time.0),
            wall: wall.map(|wall| wall.0),
            memory: memory.map(|memory| memory.0),
            output: output.map(|output| output.0),
        }
    }

    pub fn or(self, weaker: Self) -> Self {
        Self {
            time: self.time.or(weaker.time),
            wall: self.wall.or(weaker.wall),
            memory: self.memory.or(weaker.memory),
            output: self.output.or(weaker.output),
        }
    }
}

/// Declares a number that a flag and `config.toml` both take, with one check for both.
macro_rules! setting {
    ($name:ident($inner:ty), $range:expr, $expected:literal, $convert:expr) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub $inner);

        impl TryFrom<f64> for $name {
            type Error = &'static str;

            fn try_from(number: f64) -> Result<Self, Self::Error> {
                let valid = $range.contains(&number).then(|| Self($convert(number)));
                valid.ok_or(concat!("expected ", $expected))
            }
        }

        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                word.parse().unwrap_or(f64::NAN).try_into()
            }
        }
    };
}

setting!(
    Seconds(Duration),
    0.001..=86_400.0,
    "seconds, from 0.001 to 86400",
    Duration::from_secs_f64
);
setting!(Megabytes(Bytes), 0.001..=1_048_576.0, "MiB, from 0.001 to 1048576", mib);
setting!(Epsilon(f64), 0.0..=1e18, "a number from 0 to 1e18, such as 1e-6", f64::from);
setting!(Factor(f64), 0.0..=1000.0, "a number from 0 to 1000", f64::from);
setting!(Points(f64), 0.0..=1e9, "points, from 0 to 1e9", f64::from);
setting!(Worth(f64), 1e-6..=1e9, "points above 0, and at most 1e9", f64::from);
setting!(Percentage(f64), 0.0..=100.0, "a percentage, from 0 to 100", f64::from);

fn mib(count: f64) -> Bytes {
    Bytes((count * 1_048_576.0) as u64)
}
