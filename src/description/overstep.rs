//! Inputs with a count or a total just past its limit. Editing one number would only make the
//! count disagree with what it counts, so each is generated from a looser description.

use super::generate::FieldRole;
use super::model::FieldKind;
use super::parse::parse;
use super::suite::Extremity;
use super::{Coverage, Description, Spoiled};

pub fn overstep(description: &Description) -> Vec<Spoiled> {
    let (model, text) = (description.model(), &*description.text);
    let counts = model.fields.iter().enumerate().filter(|(id, field)| {
        let is_free = field.kind == FieldKind::Number || !field.is_fixed();
        is_free && description.source().roles[*id] != FieldRole::Value
    });
    let looser_counts =
        counts.flat_map(|(id, _)| [(id, false), (id, true)]).filter_map(|(id, is_high)| {
            let mut model = parse(text).ok()?;
            let field = &mut model.fields[id];
            let (bound, step) = if is_high { (&mut field.high, 1) } else { (&mut field.low, -1) };
            *bound = bound.clone().plus(step);
            field.range =
                field.range.including(field.range.low + step).including(field.range.high + step);
            Some((Description::new(text, model).ok()?, Extremity::Field(id, is_high)))
        });
    let looser_totals = model.checks().into_iter().filter_map(|check| {
        let slack = if check.text.contains('>') { "1+" } else { "-1+" };
        let looser = Description::parse(&[&text[..check.at], slack, &text[check.at..]].concat());
        Some((looser.ok()?, Extremity::Total(check.at)))
    });
    let spoil = |(looser, limit): (Description, Extremity)| {
        let (_, input) = Coverage::new(&looser).reach(limit, 0)?;
        let violation = description.validate(&input).err()?;
        Some(Spoiled { input, violation, is_cosmetic: false })
    };
    looser_counts.chain(looser_totals).filter_map(spoil).collect()
}
