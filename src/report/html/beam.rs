//! A beam through its grid, as SVG. The page's style sheet colours it.

use std::fmt::Write;

use crate::model::Beam;

/// The side of a cell, in the picture's units.
const CELL: i64 = 10;

pub fn svg(beam: &Beam) -> String {
    let height = beam.rows.len() as i64;
    let width = beam.rows.iter().map(String::len).max().unwrap_or_default() as i64;
    let (wide, high) = (width * CELL, height * CELL);
    let pixels = ((width + 1) * 36).min(520);
    let mut svg = format!(
        r#"<svg class="beam" role="img" aria-label="The beam" width="{pixels}" viewBox="-5 -5 {} {}"><rect class="floor" width="{wide}" height="{high}"/>"#,
        wide + CELL,
        high + CELL,
    );
    let across = (0..=height).map(|row| format!("M0 {}h{wide}", row * CELL));
    let down = (0..=width).map(|column| format!("M{} 0v{high}", column * CELL));
    let centre = |index: i32| i64::from(index) * CELL + CELL / 2;
    let corners = beam.path.iter().enumerate().map(|(index, &[row, column])| {
        format!("{}{} {}", if index == 0 { 'M' } else { 'L' }, centre(column), centre(row))
    });
    let layers = [
        ("lines", across.chain(down).collect()),
        ("wall", cells(beam, b'*', "h10v10h-10z")),
        ("door", cells(beam, b'#', "m1.5 1.5h7v7h-7z")),
        ("spot", cells(beam, b'!', "m5 5h.01")),
        ("light", corners.collect()),
        ("mirror", cells(beam, b'/', "m2 8l6-6") + &cells(beam, b'\\', "m2 2l6 6")),
    ];
    for (class, outline) in layers {
        let _ = write!(svg, r#"<path class="{class}" d="{outline}"/>"#);
    }
    svg + "</svg>"
}

/// `shape`, drawn from the top left corner of each cell that holds `kind`.
fn cells(beam: &Beam, kind: u8, shape: &str) -> String {
    let mut outline = String::new();
    for (row, text) in (0..).zip(&beam.rows) {
        for (column, _) in (0..).zip(text.bytes()).filter(|&(_, cell)| cell == kind) {
            let _ = write!(outline, "M{} {}{shape}", column * CELL, row * CELL);
        }
    }
    outline
}
