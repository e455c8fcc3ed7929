//! Matches submissions to the people on a roster, and gives a row to each who sent nothing.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::roster::{Roster, RosterMember};
use super::spelling::{before_at, could_be_of, is_number, key, name_keys, team_key, words};
use super::{Student, platform};
use crate::model::Platform;
use crate::text::some_of;

const MOST_NAMED: usize = 10;

/// The whole class, and what the teacher should know about the match.
pub fn join(mut waiting: Vec<Student>, roster: &Roster) -> Result<(Vec<Student>, Vec<String>)> {
    let mut seats = Seats::new(roster);
    let mut class = Vec::new();
    let mut groups = Vec::new();
    // From the surest sign to the weakest, so that a name never takes a seat that an id would.
    for sign in [MatchSign::Team, MatchSign::Id, MatchSign::Login, MatchSign::Name] {
        let mut unmatched = Vec::new();
        for student in waiting {
            let members = seats.take(&student, sign)?;
            class.extend(members.iter().map(|member| seated(&student, member, sign)));
            if sign == MatchSign::Id
                && members.iter().any(|member| is_canvas_group(&student, member, roster))
            {
                groups.push(student.name.clone());
            }
            if members.is_empty() {
                unmatched.push(student);
            }
        }
        waiting = unmatched;
    }
    let file = &roster.file;
    ensure!(
        !class.is_empty(),
        "{file} matches none of the submissions by id or by name, so everyone on it would get 0; \
         is it this assignment's, and are the names in the download hidden?"
    );
    let strangers: Vec<&str> = waiting.iter().filter_map(|one| one.path.as_deref()).collect();
    let mut warnings = Vec::new();
    if !strangers.is_empty() {
        let named = some_of(&strangers, MOST_NAMED);
        warnings.push(format!(
            "graded, but not found in {file}: {named}; \
             check that none is from a student who shows as having handed nothing in"
        ));
    }
    let mut absent: Vec<&RosterMember> = seats.empty().collect();
    let doubt = if !groups.is_empty() {
        let groups = some_of(&groups, 3);
        Some(format!(
            "Canvas names one member of each group ({groups}), and gives the rest that grade on import"
        ))
    } else {
        (seats.has_teams && !waiting.is_empty()).then(|| format!("a team's name is not in {file}"))
    };
    if let Some(doubt) = doubt.filter(|_| !absent.is_empty()) {
        let names = Vec::from_iter(absent.drain(..).map(|member| member.name.as_str()));
        warnings.push(format!(
            "{doubt}. These students may have handed in with a group, so they get no mark and \
             their cells stay as they are: {}",
            names.join("; ")
        ));
    }
    if let Some(first) =
        absent.first().filter(|one| roster.is_untitled && one.line == roster.members[0].line)
    {
        warnings.push(format!(
            "{file}, line {}: `{}` is taken for a student who handed nothing in; \
             if that line is a header, remove it or title its columns name, id and email",
            first.line, first.name
        ));
    }
    class.extend(absent.into_iter().map(|member| Student {
        name: member.name.clone(),
        id: member.id.clone(),
        aliases: member.aliases(),
        ..Student::default()
    }));
    // The sheet is filled in by id, and a stranger's number may be some member's too.
    let is_free = |id: &String| roster.sheet.is_none() || !roster.has_id(id);
    class.extend(waiting.into_iter().map(|one| Student { id: one.id.filter(is_free), ..one }));
    Ok((class, warnings))
}

/// Canvas gives a group's work the group's name, and the id of one member.
fn is_canvas_group(student: &Student, member: &RosterMember, roster: &Roster) -> bool {
    roster.sheet.as_ref().is_some_and(|sheet| sheet.platform == Platform::Canvas)
        && student.id.as_ref() != Some(&student.name)
        && !could_be_of(&student.name, &member.name)
}

fn seated(student: &Student, member: &RosterMember, sign: MatchSign) -> Student {
    let mut student = student.clone();
    student.late |= member.late;
    (student.days_late, student.aliases) = (member.days_late, member.aliases());
    if sign == MatchSign::Team {
        (student.name, student.id) = (member.name.clone(), None);
    }
    student.id = student.id.or(member.id.clone());
    student
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MatchSign {
    Team,
    Id,
    Login,
    Name,
}

struct Seats<'a> {
    roster: &'a Roster,
    by_key: HashMap<(MatchSign, String), Vec<usize>>,
    /// The path of the submission in each member's seat.
    taken: Vec<Option<String>>,
    /// Whether the download is known to be of Moodle's teams.
    has_teams: bool,
}

impl<'a> Seats<'a> {
    fn new(roster: &'a Roster) -> Self {
        let mut by_key = HashMap::<_, Vec<usize>>::new();
        for (seat, member) in roster.members.iter().enumerate() {
            let logins = member.logins.iter().chain(&member.id);
            let keys = (member.id.iter().map(|id| (MatchSign::Id, id.clone())))
                .chain(member.teams.iter().map(|team| (MatchSign::Team, team_key(team))))
                .chain(logins.map(|login| (MatchSign::Login, key(before_at(login)))))
                .chain(name_keys(&member.name).into_iter().map(|name| (MatchSign::Name, name)));
            for key in keys.filter(|(_, key)| !key.is_empty()) {
                let seats = by_key.entry(key).or_default();
                if seats.last() != Some(&seat) {
                    seats.push(seat);
                }
            }
        }
        let taken = vec![None; roster.members.len()];
        Self { roster, by_key, taken, has_teams: roster.has_teams }
    }

    fn find(&self, sign: MatchSign, key: String) -> Vec<usize> {
        self.by_key.get(&(sign, key)).cloned().unwrap_or_default()
    }

    fn candidates(&self, student: &Student, sign: MatchSign) -> Vec<usize> {
        let name = &student.name;
        let is_moodles = student.path.as_deref().and_then(platform::moodle).is_some();
        let with_id = self.find(MatchSign::Id, student.id.clone().unwrap_or_default());
        let is_own_id = with_id.iter().any(|&seat| {
            let own = &self.roster.members[seat].name;
            // Older releases of Moodle put the team's name before the member's.
            could_be_of(name, own) || key(name).ends_with(&key(own)) && name.contains('-')
        });
        match sign {
            MatchSign::Team if self.roster.has_teams || (is_moodles && !is_own_id) => {
                self.find(sign, team_key(name))
            }
            MatchSign::Team => Vec::new(),
            // A team's download carries the team's number, which may be some student's too.
            MatchSign::Id
                if is_moodles && !is_own_id && (self.has_teams || self.roster.sheet.is_none()) =>
            {
                Vec::new()
            }
            MatchSign::Id => with_id,
            // A platform's id that is not in its own sheet is a namesake's, or another course's.
            _ if student.id.is_some() && self.roster.sheet.is_some() => Vec::new(),
            MatchSign::Login => {
                let long_words = words(name).filter(|word| is_number(word));
                let mut found = [key(before_at(name))].into_iter().chain(long_words);
                found.find_map(|key| self.by_key.get(&(sign, key))).cloned().unwrap_or_default()
            }
            MatchSign::Name => self.find(sign, key(name)),
        }
    }

    /// The members whose submission this is.
    fn take(&mut self, student: &Student, sign: MatchSign) -> Result<Vec<&'a RosterMember>> {
        let (roster, path) = (self.roster, student.path.clone().unwrap_or_default());
        let candidates = self.candidates(student, sign);
        let mut free: Vec<usize> =
            candidates.iter().copied().filter(|&seat| self.taken[seat].is_none()).collect();
        let line = |seat: usize| roster.members[seat].line;
        // A guess could put a mark in the wrong row of the sheet, or under the wrong id.
        let has_id = |seat: &usize| roster.members[*seat].id.is_some();
        match (free.as_slice(), candidates.as_slice()) {
            _ if sign == MatchSign::Team && free == candidates => {
                self.has_teams |= !free.is_empty()
            }
            (_, [seat, ..]) if sign == MatchSign::Team => bail!(
                "{}, line {}: both {} and {path} could be from this team; give the teams names \
                 that differ in a letter or a digit, and download them again",
                roster.file,
                line(*seat),
                self.taken[*seat].as_deref().unwrap_or_default()
            ),
            ([first, second, ..], _) if student.id.is_none() && free.iter().any(has_id) => bail!(
                "{}, lines {} and {}: {path} could be from either; rename it to the student's id",
                roster.file,
                line(*first),
                line(*second)
            ),
            ([], [seat]) if roster.sheet.is_some() => bail!(
                "{}, line {}: both {} and {path} are from this student; remove one",
                roster.file,
                line(*seat),
                self.taken[*seat].as_deref().unwrap_or_default()
            ),
            _ => free.truncate(1),
        }
        free.iter().for_each(|&seat| self.taken[seat] = Some(path.clone()));
        Ok(free.into_iter().map(|seat| &roster.members[seat]).collect())
    }

    fn empty(&self) -> impl Iterator<Item = &'a RosterMember> {
        let members = self.roster.members.iter().zip(&self.taken);
        members.filter(|(member, taken)| taken.is_none() && !member.is_optional).map(|(one, _)| one)
    }
}
