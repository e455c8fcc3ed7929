//! The picture of a built-in problem's answer.

use serde::{Deserialize, Serialize};

/// A grid and the way that light takes through it: the right answer of a built-in problem, to draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Beam {
    /// What the picture shows, as in "room 2: the beam touches 5 mirrors".
    pub caption: String,
    /// A character a cell: `.` floor, `*` wall, `#` door, `!` a place for a mirror that stays
    /// empty, `/` and `\` mirrors.
    pub rows: Vec<String>,
    /// `[row, column]`, from 0, of where the beam starts, each cell where it turns, and where it
    /// ends. The first and the last may lie one step outside the grid.
    pub path: Vec<[i32; 2]>,
}
