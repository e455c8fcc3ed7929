//! The solver: a breadth-first search over straight stretches between walls, which a mirror joins.
//!
//! A shortest chain of stretches holds none twice, so the beam never passes straight through a
//! cell where it also needs a mirror.

use std::collections::VecDeque;

use super::cells::{SPOT, WALL};
use crate::builtin::square::{DOWN, Heading, LEFT, Position, RIGHT, Square, UP};

const AXES: [[Heading; 2]; 2] = [[LEFT, RIGHT], [UP, DOWN]];

/// The cheapest light along one axis of a cell.
#[derive(Clone, Copy)]
struct Ray {
    mirrors: usize,
    /// The mirror or the door that sent the ray.
    source: Position,
}

/// The cells that one door can light, each with its cheapest rays.
pub struct Light {
    size: usize,
    rays: Vec<[Option<Ray>; 2]>,
}

impl Light {
    pub fn spread(grid: &Square, door: Position) -> Self {
        let mut light = Self { size: grid.size, rays: vec![[None; 2]; grid.cells.len()] };
        let from_door = Ray { mirrors: 0, source: door };
        let mut queue = VecDeque::from([(from_door, 0), (from_door, 1)]);
        while let Some((ray, axis)) = queue.pop_front() {
            if light.at(ray.source)[axis].is_some() {
                continue;
            }
            for heading in AXES[axis] {
                let line = std::iter::successors(Some(ray.source), |&at| grid.step(at, heading));
                for cell in line.take_while(|&cell| grid[cell] != WALL) {
                    light.rays[cell.0 * grid.size + cell.1][axis] = Some(ray);
                    if grid[cell] == SPOT && cell != ray.source {
                        queue.push_back((Ray { mirrors: ray.mirrors + 1, source: cell }, 1 - axis));
                    }
                }
            }
        }
        light
    }

    pub fn mirrors_to(&self, cell: Position) -> Option<usize> {
        self.cheapest(cell).map(|(ray, _)| ray.mirrors)
    }

    /// Gives the door, the mirrors of a best beam, and `end`; or nothing if `end` is dark.
    pub fn route_to(&self, end: Position) -> Option<Vec<Position>> {
        let (mut ray, mut axis) = self.cheapest(end)?;
        let mut route = vec![end, ray.source];
        while ray.mirrors > 0 {
            axis = 1 - axis;
            ray = self.at(ray.source)[axis]?;
            route.push(ray.source);
        }
        route.reverse();
        Some(route)
    }

    fn cheapest(&self, cell: Position) -> Option<(Ray, usize)> {
        let lit = (0..2).filter_map(|axis| Some((self.at(cell)[axis]?, axis)));
        lit.min_by_key(|(ray, _)| ray.mirrors)
    }

    fn at(&self, (row, column): Position) -> [Option<Ray>; 2] {
        self.rays[row * self.size + column]
    }
}
