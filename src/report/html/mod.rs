//! `report.html`: one file that needs no network.
//!
//! The overview is plain HTML. The table and the panels are drawn by a script from compact data,
//! so that a large class opens as quickly as a small one.

mod beam;
mod data;
mod overview;

use std::io::Write;

use anyhow::Result;
use askama::Template;

use super::checks::{self, CiCheck, Status};
use crate::model::{CommandName, Report};
use crate::similar::{self, SimilarGroup};
use crate::text::visible;
use overview::{Overview, Person, person};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    problem: String,
    purpose: &'static str,
    /// What a row of the table is.
    noun: &'static str,
    /// Whether one submission's results stand in place of the table.
    is_single: bool,
    notices: Vec<CiCheck>,
    similar: Vec<SimilarGroup<'a>>,
    overview: Option<Overview>,
    data: data::PageData,
}

impl Page<'_> {
    const MOST_NAMED: usize = 12;
    const MOST_SIMILAR: usize = 100;
    const STYLE: &'static str = concat!(
        include_str!("../../../templates/report.css"),
        include_str!("../../../templates/print.css")
    );
    const SCRIPT: &'static str = concat!(
        include_str!("../../../templates/parts.js"),
        include_str!("../../../templates/address.js"),
        include_str!("../../../templates/keys.js"),
        include_str!("../../../templates/evidence.js"),
        include_str!("../../../templates/mark.js"),
        include_str!("../../../templates/student.js"),
        include_str!("../../../templates/case.js"),
        include_str!("../../../templates/rows.js"),
        include_str!("../../../templates/table.js"),
        include_str!("../../../templates/panel.js"),
    );

    fn members(&self, group: &SimilarGroup<'_>) -> Vec<Person> {
        group.students.iter().map(|&place| person(self.report, place)).collect()
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let (purpose, noun) = match report.command {
        CommandName::Test => ("Test report", "submission"),
        CommandName::Stress => ("Stress test", "submission"),
        CommandName::Verify => ("Check of the problem", "solution"),
        CommandName::Grade => ("Class report", "student"),
    };
    let has_class = report.command == CommandName::Grade && !report.submissions.is_empty();
    let page = Page {
        report,
        problem: visible(&report.problem),
        purpose,
        noun,
        is_single: matches!(report.command, CommandName::Test | CommandName::Stress)
            && report.submissions.len() == 1,
        notices: checks::of_run(report),
        similar: similar::groups(report).unwrap_or_default(),
        overview: has_class.then(|| Overview::of(report)),
        data: data::PageData::of(report),
    };
    Ok(page.write_into(out)?)
}
