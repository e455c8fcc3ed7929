use super::cells::{DOOR, FLOOR, SPOT, WALL};
use super::house::text;
use super::*;
use crate::builtin::square::{DOWN, Heading, LEFT, Position, RIGHT, Square, UP};

/// Tells whether light from one door reaches the other, with the mirrors standing as they are.
fn doors_see_each_other(grid: &Square) -> bool {
    let doors: Vec<Position> = grid.find(DOOR).collect();
    let arrives = |mut heading: Heading| {
        let mut at = doors[0];
        while let Some(next) = grid.step(at, heading) {
            at = next;
            match grid[at] {
                WALL => break,
                DOOR => return at == doors[1],
                b'/' => heading = (-heading.1, -heading.0),
                b'\\' => heading = (heading.1, heading.0),
                _ => {}
            }
        }
        false
    };
    [UP, DOWN, LEFT, RIGHT].into_iter().any(arrives)
}

/// Puts up every combination of mirrors.
fn by_trying_all(grid: &mut Square, spots: &[Position]) -> Option<usize> {
    let Some((&spot, rest)) = spots.split_first() else {
        return doors_see_each_other(grid).then_some(0);
    };
    let mut with = |content, cost| {
        grid[spot] = content;
        by_trying_all(grid, rest).map(|mirrors| mirrors + cost)
    };
    [with(b'/', 1), with(b'\\', 1), with(SPOT, 0)].into_iter().flatten().min()
}

/// Lowers the cost of each cell and heading until nothing changes.
fn by_relaxing(grid: &Square) -> Option<usize> {
    let doors: Vec<Position> = grid.find(DOOR).collect();
    let headings = [UP, RIGHT, DOWN, LEFT];
    let mut costs = vec![[usize::MAX; 4]; grid.cells.len()];
    let mut pending: std::collections::VecDeque<_> = (0..4).map(|way| (doors[0], way, 0)).collect();
    while let Some((at, way, cost)) = pending.pop_front() {
        let known = &mut costs[at.0 * grid.size + at.1][way];
        if grid[at] == WALL || *known <= cost {
            continue;
        }
        *known = cost;
        pending.extend(grid.step(at, headings[way]).map(|next| (next, way, cost)));
        if grid[at] == SPOT {
            pending.extend([1, 3].map(|turn| (at, (way + turn) % 4, cost + 1)));
        }
    }
    costs[doors[1].0 * grid.size + doors[1].1].into_iter().min().filter(|&cost| cost < usize::MAX)
}

#[test]
fn the_solver_agrees_with_placing_mirrors_in_every_way() {
    let mut answers = std::collections::BTreeSet::new();
    for seed in 0..3000 {
        let mut rng = SeededRandom::new(seed, 0);
        let size = rng.within(2..=4);
        let mut grid = Square::from_fn(size, |_| rng.pick(&[FLOOR, SPOT, SPOT, WALL]));
        while grid.find(DOOR).count() < 2 {
            let cell = grid.random_cell(&mut rng);
            grid[cell] = DOOR;
        }
        let spots: Vec<Position> = grid.find(SPOT).collect();
        if spots.len() <= 7 {
            let answer = House::parse(&text(&grid)).ok().map(|house| house.mirrors());
            assert_eq!(answer, by_trying_all(&mut grid, &spots), "seed {seed}");
            answers.insert(answer);
        }
    }
    assert!(answers.contains(&None) && answers.contains(&Some(4)), "{answers:?}");
}

#[test]
fn on_every_shape_the_answer_is_least_and_its_picture_works() {
    for shape in ABOUT.shapes {
        for (seed, size) in (0..).zip([2, 3, 4, 5, 6, 7, 9, 12, 20, 50]) {
            let input = MirrorInstall.generate(Some(shape.name), size, seed);
            let house = House::parse(&input).unwrap();
            assert_eq!(Some(house.mirrors()), by_relaxing(&house.grid), "{} {size}", shape.name);
            let cells = MirrorInstall.beams(&input).unwrap()[0].rows.concat().into_bytes();
            let drawn = Square { size: size as usize, cells };
            assert!(doors_see_each_other(&drawn), "{} {size}", shape.name);
            assert_eq!(drawn.find(b'/').chain(drawn.find(b'\\')).count(), house.mirrors());
        }
    }
}

#[test]
fn the_staircase_needs_over_1500_mirrors() {
    let input = MirrorInstall.generate(Some("staircase"), 50, 1);
    assert!(House::parse(&input).unwrap().mirrors() > 1500);
}

#[test]
fn an_error_names_the_line_and_the_rule() {
    for (input, error) in [
        ("", "line 1: the input ends where N should be"),
        ("51\n", "line 1: N must be a number from 2 to 50, not `51`"),
        ("02\n##\n..\n", "line 1: N must be a number from 2 to 50, not `02`"),
        ("\n2\n##\n..\n", "line 1: N must be a number from 2 to 50, not a blank line"),
        ("2\n##\n", "line 3: the input ends after 1 row, but N is 2"),
        ("2\n##\n...\n", "line 3: this row has 3 cells, but N is 2"),
        ("2\n# #\n", "line 2: column 2 holds a space, but a cell is one of `#`, `.`, `!`, `*`"),
        ("2\n#거\n", "line 2: column 2 holds `거`, but a cell is one of `#`, `.`, `!`, `*`"),
        ("2\n##\n..\n\n..\n", "line 5: `..` follows the last of the 2 rows"),
        ("2\n#.\n..\n", "line 3: the house has 1 door (`#`), but needs exactly 2"),
        ("3\n##.\n#..\n...\n", "line 3: the house has 3 doors (`#`), but needs exactly 2"),
        ("2\n#.\n.#\n", "line 3: no mirrors bring light to this door from the other"),
    ] {
        let found = MirrorInstall.solve(input.as_bytes()).unwrap_err().to_string();
        assert!(found.starts_with(error), "{found}");
    }
    assert_eq!(MirrorInstall.solve(b"2 \n#!\t\n.#  \n\n \n").unwrap(), "1\n");
}
