//! What the teacher must know where a late penalty rests on less than it needs.

use crate::class::Class;
use crate::problem::LateRule;
use crate::text::some_of;

const MOST_NAMED: usize = 10;

pub fn warning(rule: LateRule, class: &Class<'_>) -> Option<String> {
    if rule != LateRule::default() && !class.tells_who_is_late {
        return Some(
            "the late penalty takes nothing off, since nothing here says who is late; that needs \
             Canvas's download, or Moodle's grading worksheet in English as --roster"
                .to_owned(),
        );
    }
    let unknown = class.students.iter().filter(|one| one.late && one.days_late.is_none());
    let names = Vec::from_iter(unknown.map(|one| one.name.as_str()));
    (rule.per_day > 0.0 && !names.is_empty()).then(|| {
        format!(
            "the platform does not say how late these are, so late_penalty_per_day counts one day: {}",
            some_of(&names, MOST_NAMED)
        )
    })
}
