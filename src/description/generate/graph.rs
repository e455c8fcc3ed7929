//! Makes the edges of a graph: a tree to hang it on, and then edges across that.

use rustc_hash::FxHashSet;

use crate::description::random::Random;
use crate::description::validate::graph::Edge;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Skeleton {
    Path,
    Star,
    Caterpillar,
    Binary,
    Broom,
    /// A few long legs from one vertex.
    Spider,
    Deep,
    Random,
}

impl Skeleton {
    pub fn any(random: &mut Random) -> Self {
        use Skeleton::*;
        random.pick(&[
            Path,
            Path,
            Star,
            Caterpillar,
            Binary,
            Broom,
            Spider,
            Deep,
            Deep,
            Random,
            Random,
            Random,
        ])
    }

    fn parent(self, vertex: usize, vertices: usize, random: &mut Random) -> usize {
        let spine = vertices.div_ceil(2);
        match self {
            Self::Star => 0,
            Self::Caterpillar if vertex >= spine => random.below(spine),
            Self::Broom if vertex >= spine => spine - 1,
            Self::Path | Self::Caterpillar | Self::Broom => vertex - 1,
            Self::Binary => (vertex - 1) / 2,
            Self::Spider => vertex.saturating_sub(3),
            Self::Deep => vertex - 1 - random.below(vertex.min(3)),
            Self::Random => random.below(vertex),
        }
    }
}

pub struct GraphOrder {
    pub vertices: usize,
    pub edges: usize,
    pub skeleton: Skeleton,
    /// Whether the skeleton must be whole, as far as the edges go.
    pub is_connected: bool,
    pub is_acyclic: bool,
    pub may_loop: bool,
    pub may_repeat: bool,
}

impl GraphOrder {
    /// Gives `None` if there is no such graph.
    pub fn make(&self, random: &mut Random) -> Option<Vec<Edge>> {
        // A graph with few edges touches few vertices, which are spread over the range later.
        let mut vertices = self.vertices.min(4 * self.edges + 16);
        if !self.is_connected && random.chance(40) {
            let fewest = (2 * self.edges).isqrt() + 1;
            let fewest = fewest + usize::from(fewest * (fewest - 1) / 2 < self.edges);
            vertices -= random.below(vertices.saturating_sub(fewest.max(2)) + 1);
        }
        let pairs = vertices * vertices.saturating_sub(1) / 2;
        let room = if self.may_repeat && (pairs > 0 || (self.may_loop && vertices > 0)) {
            usize::MAX
        } else {
            pairs
        };
        if self.edges > room {
            return None;
        }
        let kept = if self.is_connected { 100 } else { random.pick(&[0, 60, 90, 100]) };
        let mut edges: Vec<Edge> = Vec::with_capacity(self.edges);
        let mut parents = vec![u32::MAX; vertices];
        for (vertex, parent) in parents.iter_mut().enumerate().skip(1) {
            if edges.len() < self.edges && (kept == 100 || random.chance(kept)) {
                *parent = self.skeleton.parent(vertex, vertices, random) as u32;
                edges.push([*parent, vertex as u32]);
            }
        }
        if self.edges > pairs / 3 && self.edges <= pairs && (!self.may_repeat || random.chance(50))
        {
            self.fill_densely(&mut edges, &parents, pairs, random);
        } else if edges.len() < self.edges {
            self.fill_sparsely(&mut edges, &parents, random);
        }
        self.disguise(&mut edges, parents, random);
        Some(edges)
    }

    /// Walks through every pair, since drawing them would mostly meet those that are taken.
    fn fill_densely(
        &self,
        edges: &mut Vec<Edge>,
        parents: &[u32],
        pairs: usize,
        random: &mut Random,
    ) {
        let mut left = pairs - edges.len();
        for (b, &parent) in parents.iter().enumerate() {
            for a in (0..b as u32).filter(|&a| a != parent) {
                if random.below(left) < self.edges - edges.len() {
                    edges.push([a, b as u32]);
                }
                left -= 1;
            }
        }
    }

    fn fill_sparsely(&self, edges: &mut Vec<Edge>, parents: &[u32], random: &mut Random) {
        let vertices = parents.len();
        let odd = if self.may_repeat { random.pick(&[0, 10, 30]) } else { 0 };
        let (near, mut closes_ring) = (random.pick(&[0, 0, 50, 90]), random.chance(30));
        let mut seen = FxHashSet::default();
        seen.reserve(if self.may_repeat { 0 } else { self.edges - edges.len() });
        while edges.len() < self.edges {
            let a = random.below(vertices);
            let (a, b) = match random.below(100) {
                _ if std::mem::take(&mut closes_ring) => (0, vertices - 1),
                roll if roll < odd / 2 => (a, a),
                roll if roll < odd && !edges.is_empty() => {
                    random.pick(edges).map(|end| end as usize).into()
                }
                roll if roll < near => (a, (a + 1 + random.below(4)).min(vertices - 1)),
                _ => (a, random.below(vertices)),
            };
            let (a, b) = (a.min(b) as u32, a.max(b) as u32);
            let is_allowed = a != b || self.may_loop;
            if is_allowed && (self.may_repeat || (parents[b as usize] != a && seen.insert((a, b))))
            {
                edges.push([a, b]);
            }
        }
    }

    /// Renames the vertices, and turns and mixes the edges. Sometimes each of these is left out.
    /// `names` has a place for each vertex.
    fn disguise(&self, edges: &mut [Edge], mut names: Vec<u32>, random: &mut Random) {
        let (vertices, shift) = (names.len(), random.below(self.vertices));
        let spread = |vertex: usize| match vertices == self.vertices {
            true => vertex as u32,
            false => ((vertex * self.vertices / vertices + shift) % self.vertices) as u32,
        };
        names.iter_mut().enumerate().for_each(|(vertex, name)| *name = spread(vertex));
        match random.below(8) {
            0 | 1 => {}
            2 => names.reverse(),
            3 | 4 if vertices > 0 => random.shuffle(&mut names[1..]),
            _ => random.shuffle(&mut names),
        }
        let turned = if self.is_acyclic {
            random.pick(&[0, 0, 100])
        } else {
            random.pick(&[0, 50, 50, 50, 50, 100])
        };
        for edge in edges.iter_mut() {
            let first = usize::from(random.chance(turned));
            *edge = [names[edge[first] as usize], names[edge[1 - first] as usize]];
        }
        match random.below(6) {
            0 => {}
            1 => edges.reverse(),
            _ => random.shuffle(edges),
        }
    }
}
