//! Decides what each rule applies to: a list, the repeated rows, or the values of one row.

use super::Resolver;
use super::syntax::RuleWord;
use crate::description::expression::{Condition, Expression, FieldId, Operator, Relation};
use crate::description::mistake::Flaw;
use crate::description::model::{FieldKind, GraphRules, RowItem};

impl<'a> Resolver<'a> {
    pub(super) fn apply_rules(
        &mut self,
        rules: &[RuleWord<'a>],
        rows: &[Vec<RowItem>],
        repeat: Option<FieldId>,
    ) -> Result<(), Flaw> {
        let id = |item: &RowItem| if let RowItem::Field(id) = item { Some(*id) } else { None };
        let ids: Vec<FieldId> = rows.iter().flatten().filter_map(id).collect();
        for rule in rules {
            match (rule.word, repeat) {
                ("once", _) => self.once(rule, &ids, repeat)?,
                ("distinct" | "sorted" | "increasing", _) => self.order(rule.word, &ids, repeat)?,
                (word, Some(length)) if rows.len() == 1 => self.graph(word, &ids, length)?,
                (word, _) => return self.flaw(word, needs_edges(word)),
            }
        }
        Ok(())
    }

    fn once(
        &mut self,
        rule: &RuleWord<'a>,
        ids: &[FieldId],
        repeat: Option<FieldId>,
    ) -> Result<(), Flaw> {
        let once = self.letters(rule.letters)?;
        let has_all = |letters: &[u8]| once.iter().all(|letter| letters.contains(letter));
        let mut fields = ids.iter().rev().map(|&id| &self.model.fields[id]);
        let word = fields.find(|field| field.letters().is_some_and(has_all));
        let Some(length) = word.and_then(|word| repeat.or(word.list)) else {
            return self.flaw(rule.letters, "no word of this row can have these characters");
        };
        let all = &mut self.model.fields[length].rules.once;
        all.extend(once);
        all.sort_unstable();
        all.dedup();
        Ok(())
    }

    fn order(&mut self, word: &str, ids: &[FieldId], repeat: Option<FieldId>) -> Result<(), Flaw> {
        let (at, fields) = (self.place(word), &mut self.model.fields);
        // In repeated rows a word is one value, as in a list of distinct names.
        let is_list = |&id: &FieldId| {
            fields[id].list.is_some() && (repeat.is_none() || fields[id].letters().is_none())
        };
        let lists: Vec<FieldId> = ids.iter().copied().filter(is_list).collect();
        let mut lengths: Vec<FieldId> = lists.iter().filter_map(|&id| fields[id].list).collect();
        lengths.extend(repeat.filter(|_| lists.is_empty()));
        for &length in &lengths {
            fields[length].rules.distinct |= word != "sorted";
            fields[length].rules.sorted |= word != "distinct";
        }
        for id in lists {
            if let FieldKind::Letter(letters) = &mut fields[id].kind {
                letters.sort_unstable();
            }
        }
        if !lengths.is_empty() {
            return Ok(());
        }
        // In a single row, the values that share the last one's domain are the list.
        let is_alike = |id: &&FieldId| {
            let (field, last) = (&fields[**id], &fields[ids[ids.len() - 1]]);
            field.typed == last.typed && field.alternative == last.alternative
        };
        let alike: Vec<FieldId> = ids.iter().filter(is_alike).copied().collect();
        if !(2..=16).contains(&alike.len()) {
            let cause = "needs a list, repeated rows, or 2 to 16 values with one range";
            return Err(Flaw::new(at, format!("`{word}` {cause}")));
        }
        let (relation, sign) = match word {
            "distinct" => (Relation::Unequal, "!="),
            "sorted" => (Relation::AtMost, "<="),
            _ => (Relation::Less, "<"),
        };
        for (index, &later) in alike.iter().enumerate() {
            for &earlier in &alike[..index] {
                let text = format!("{} {sign} {}", fields[earlier].name, fields[later].name);
                let sides = [earlier, later].map(Expression::Field);
                fields[later].checks.push(Condition { sides, relation, text, at });
            }
        }
        Ok(())
    }

    fn graph(&mut self, word: &str, ids: &[FieldId], length: FieldId) -> Result<(), Flaw> {
        let fields = &self.model.fields;
        let is_vertex = |&id: &FieldId| {
            fields[id].kind == FieldKind::Number
                && fields[id].list.is_none()
                && fields[id].places == 0
        };
        let Some(&ends) = ids.first_chunk::<2>().filter(|ends| ends.iter().all(is_vertex)) else {
            return self.flaw(word, needs_edges(word));
        };
        // The vertices are told by the bounds that are the same in every row.
        let outer = |bounds: [&Expression; 2], operator| {
            let steady = bounds.into_iter().filter(|b| b.fields().iter().all(|&id| id < length));
            steady.cloned().reduce(|a, b| if a == b { a } else { a.with(operator, b) })
        };
        let low = outer(ends.map(|id| &fields[id].low), Operator::Min);
        let high = outer(ends.map(|id| &fields[id].high), Operator::Max);
        let Some((low, high)) = low.zip(high) else { return self.flaw(word, needs_edges(word)) };
        let width = self.model.range(&high).high.saturating_sub(self.model.range(&low).low);
        if width > 4_000_000_000 {
            return self.flaw(word, "a graph may have at most 4e9 vertices");
        }
        let graph = self.model.fields[length].rules.graph.get_or_insert(GraphRules {
            tree: false,
            dag: false,
            simple: false,
            connected: false,
            directed: false,
            ends,
            vertices: [low, high],
        });
        graph.tree |= word == "tree";
        graph.directed |= word == "directed";
        graph.dag |= word == "dag";
        graph.simple |= word == "simple";
        graph.connected |= word == "connected";
        Ok(())
    }
}

fn needs_edges(word: &str) -> String {
    format!(
        "`{word}` needs repeated rows that begin with two vertices, as in M times u,v:1..N {word}"
    )
}
