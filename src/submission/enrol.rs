//! Matches submissions to the people on a roster, and gives a row to each who sent nothing.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::Student;
use super::roster::{Member, Roster};
use crate::text::some_of;

const MOST_NAMED: usize = 10;

/// The whole class, and what the teacher should know about the match.
pub fn join(students: Vec<Student>, roster: &Roster) -> Result<(Vec<Student>, Vec<String>)> {
    let mut seats = Seats::new(roster);
    let mut class = Vec::new();
    let mut waiting = students;
    // From the surest sign to the weakest, so that a name never takes a seat that an id would.
    for sign in [Sign::Team, Sign::Id, Sign::Login, Sign::Name] {
        let mut unmatched = Vec::new();
        for student in waiting {
            let members = seats.take(&student, sign)?;
            class.extend(members.iter().map(|member| seated(&student, member, sign)));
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
    class.extend(seats.empty().map(|member| Student {
        name: member.name.clone(),
        id: member.id.clone(),
        ..Student::default()
    }));
    class.extend(waiting);
    Ok((class, warnings))
}

fn seated(student: &Student, member: &Member, sign: Sign) -> Student {
    let mut student = student.clone();
    student.late |= member.late;
    if sign == Sign::Team {
        (student.name, student.id) = (member.name.clone(), None);
    }
    student.id = student.id.or(member.id.clone());
    student
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sign {
    Team,
    Id,
    Login,
    Name,
}

struct Seats<'a> {
    roster: &'a Roster,
    by_key: HashMap<(Sign, String), Vec<usize>>,
    /// The path of the submission in each member's seat.
    taken: Vec<Option<String>>,
}

impl<'a> Seats<'a> {
    fn new(roster: &'a Roster) -> Self {
        let mut by_key = HashMap::<_, Vec<usize>>::new();
        for (seat, member) in roster.members.iter().enumerate() {
            let logins = member.logins.iter().chain(&member.id);
            let keys = (member.id.iter().map(|id| (Sign::Id, id.clone())))
                .chain(member.teams.iter().map(|team| (Sign::Team, key(team))))
                .chain(logins.map(|login| (Sign::Login, key(before_at(login)))))
                .chain(name_keys(&member.name).into_iter().map(|name| (Sign::Name, name)));
            for key in keys.filter(|(_, key)| !key.is_empty()) {
                let seats = by_key.entry(key).or_default();
                if seats.last() != Some(&seat) {
                    seats.push(seat);
                }
            }
        }
        Self { roster, by_key, taken: vec![None; roster.members.len()] }
    }

    fn find(&self, sign: Sign, key: String) -> Vec<usize> {
        self.by_key.get(&(sign, key)).cloned().unwrap_or_default()
    }

    fn candidates(&self, student: &Student, sign: Sign) -> Vec<usize> {
        let name = &student.name;
        match sign {
            // A team's download carries the team's number, which may be some student's too.
            Sign::Team if student.id.is_some() && self.find(Sign::Name, key(name)).is_empty() => {
                self.find(sign, key(name))
            }
            Sign::Team => Vec::new(),
            Sign::Id => self.find(sign, student.id.clone().unwrap_or_default()),
            // A platform's id that is not in its own sheet is a namesake's, or another course's.
            _ if student.id.is_some() && self.roster.sheet.is_some() => Vec::new(),
            Sign::Login => {
                let long_words = words(name).filter(|word| is_number(word));
                let mut found = [key(before_at(name))].into_iter().chain(long_words);
                found.find_map(|key| self.by_key.get(&(sign, key))).cloned().unwrap_or_default()
            }
            Sign::Name => self.find(sign, key(name)),
        }
    }

    /// The members whose submission this is.
    fn take(&mut self, student: &Student, sign: Sign) -> Result<Vec<&'a Member>> {
        let (roster, path) = (self.roster, student.path.clone().unwrap_or_default());
        let candidates = self.candidates(student, sign);
        let mut free: Vec<usize> =
            candidates.iter().copied().filter(|&seat| self.taken[seat].is_none()).collect();
        let line = |seat: usize| roster.members[seat].line;
        // A guess could put a mark in the wrong row of the sheet, or under the wrong id.
        let has_id = |seat: &usize| roster.members[*seat].id.is_some();
        match (free.as_slice(), candidates.as_slice()) {
            _ if sign == Sign::Team => {}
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

    fn empty(&self) -> impl Iterator<Item = &'a Member> {
        let members = self.roster.members.iter().zip(&self.taken);
        members.filter(|(member, taken)| taken.is_none() && !member.is_optional).map(|(one, _)| one)
    }
}

fn words(name: &str) -> impl Iterator<Item = String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase)
}

/// Long enough to be a student number, and not the `1` of `hw_1`.
fn is_number(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_digit).count() >= 4
}

fn before_at(login: &str) -> &str {
    login.split('@').next().unwrap_or(login)
}

/// A name without its case, spaces and punctuation, as Canvas writes it.
fn key(name: &str) -> String {
    words(&name.nfc().collect::<String>()).collect()
}

/// The family name may come first or last.
fn name_keys(name: &str) -> Vec<String> {
    let words: Vec<String> = words(&name.nfc().collect::<String>()).take(8).collect();
    (0..words.len()).map(|first| words[first..].concat() + &words[..first].concat()).collect()
}
