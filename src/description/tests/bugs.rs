//! Solutions with the mistakes that people make. Each is right unless `wrong` is set.

use std::collections::{BTreeSet, VecDeque};

pub struct Bug {
    pub name: &'static str,
    pub description: &'static str,
    /// What the exhaustive search builds inputs from.
    pub tokens: &'static str,
    solve: fn(&mut Scanner<'_>, bool) -> Vec<i64>,
}

impl Bug {
    pub fn fails(&self, input: &[u8]) -> bool {
        let input = std::str::from_utf8(input).unwrap();
        let answer = |wrong| (self.solve)(&mut Scanner(input.split_whitespace()), wrong);
        answer(true) != answer(false)
    }
}

struct Scanner<'a>(std::str::SplitWhitespace<'a>);

impl<'a> Scanner<'a> {
    fn word(&mut self) -> &'a [u8] {
        self.0.next().unwrap().as_bytes()
    }

    fn int(&mut self) -> i64 {
        self.0.next().unwrap().parse().unwrap()
    }

    fn count(&mut self) -> usize {
        self.int() as usize
    }

    fn ints(&mut self, count: usize) -> Vec<i64> {
        (0..count).map(|_| self.int()).collect()
    }

    fn array(&mut self) -> Vec<i64> {
        let count = self.count();
        self.ints(count)
    }

    /// The neighbours of each vertex, with the weights.
    fn graph(
        &mut self,
        vertices: usize,
        edges: usize,
        is_weighted: bool,
    ) -> Vec<Vec<(usize, i64)>> {
        let mut next = vec![Vec::new(); vertices];
        for _ in 0..edges {
            let (u, v) = (self.count() - 1, self.count() - 1);
            let weight = if is_weighted { self.int() } else { 1 };
            next[u].push((v, weight));
            next[v].push((u, weight));
        }
        next
    }
}

/// With `is_hasty`, a vertex keeps the first distance that it is given.
fn distances(next: &[Vec<(usize, i64)>], from: usize, is_hasty: bool) -> Vec<i64> {
    let (mut best, mut queue) = (vec![-1; next.len()], BTreeSet::from([(0, from)]));
    best[from] = 0;
    while let Some((here, u)) = queue.pop_first() {
        for &(v, weight) in &next[u] {
            if best[v] < 0 || (!is_hasty && here + weight < best[v]) {
                best[v] = here + weight;
                queue.insert((best[v], v));
            }
        }
    }
    best
}

const ARRAY: &str = "N:1..2e5; A[N]:-1e9..1e9";
const TREE: &str = "N:2..2e5; N-1 times u,v:1..N tree";
const SIGNED: &str = "0 1 2 3 4 5 -1 -2";
const SMALL: &str = "0 1 2 3 4 5";

pub const BUGS: &[Bug] = &[
    Bug {
        name: "best stretch may be empty",
        description: ARRAY,
        tokens: SIGNED,
        solve: |input, wrong| {
            let (mut best, mut here) = (if wrong { 0 } else { i64::MIN }, 0);
            for x in input.array() {
                here = x.max(here + x);
                best = best.max(here);
            }
            vec![best]
        },
    },
    Bug {
        name: "increasing subsequence takes equals",
        description: ARRAY,
        tokens: SIGNED,
        solve: |input, wrong| {
            let mut tails: Vec<i64> = Vec::new();
            for x in input.array() {
                let at = tails.partition_point(|&tail| tail < x || (wrong && tail == x));
                tails.splice(at..tails.len().min(at + 1), [x]);
            }
            vec![tails.len() as i64]
        },
    },
    Bug {
        name: "product in 32 bits",
        description: "a,b:1..1e9",
        tokens: "1 9 99 999 9999 99999 999999",
        solve: |input, wrong| {
            let product = input.int() * input.int();
            vec![if wrong { (product as i32).into() } else { product }]
        },
    },
    Bug {
        name: "pair uses a value twice",
        description: "N:1..2e5 K:0..1e9; A[N]:1..1e9",
        tokens: SMALL,
        solve: |input, wrong| {
            let (n, k) = (input.count(), input.int());
            let a = input.ints(n);
            vec![(0..n).any(|i| (0..i + usize::from(wrong)).any(|j| a[i] + a[j] == k)).into()]
        },
    },
    Bug {
        name: "greedy halves",
        description: "N:1..20; A[N]:1..1e9",
        tokens: SMALL,
        solve: |input, wrong| {
            let mut a = input.array();
            a.sort_unstable();
            let gap = |mask: u32| {
                a.iter()
                    .zip(0..)
                    .map(|(x, i)| if mask >> i & 1 == 1 { *x } else { -x })
                    .sum::<i64>()
                    .abs()
            };
            let greedy = a.iter().rev().fold(0, |gap, x| (gap - x).abs());
            vec![if wrong { greedy } else { (0..1 << a.len()).map(gap).min().unwrap() }]
        },
    },
    Bug {
        name: "set kept between tests",
        description: super::DESCRIPTIONS[1],
        tokens: SMALL,
        solve: |input, wrong| {
            let (mut seen, tests) = (BTreeSet::new(), input.count());
            let test = |_| {
                seen.retain(|_| wrong);
                seen.extend(input.array());
                seen.len() as i64
            };
            (0..tests).map(test).collect()
        },
    },
    Bug {
        name: "diameter through the root",
        description: TREE,
        tokens: SMALL,
        solve: |input, wrong| {
            let n = input.count();
            let next = input.graph(n, n - 1, false);
            let farthest = |from| distances(&next, from, false).into_iter().max().unwrap();
            vec![(0..if wrong { 1 } else { n }).map(farthest).max().unwrap()]
        },
    },
    Bug {
        name: "independent set by levels",
        description: TREE,
        tokens: "1 2 3 4 5 6",
        solve: |input, wrong| {
            let n = input.count();
            let next = input.graph(n, n - 1, false);
            let odd = distances(&next, 0, false).iter().filter(|&depth| depth % 2 == 1).count();
            let is_free = |set: &u32| {
                (0..n).all(|u| set >> u & 1 == 0 || next[u].iter().all(|(v, _)| set >> v & 1 == 0))
            };
            let best = || (0..1 << n).filter(is_free).map(u32::count_ones).max().unwrap();
            vec![if wrong { odd.max(n - odd) as i64 } else { best().into() }]
        },
    },
    Bug {
        name: "shortest path settles early",
        description: super::DESCRIPTIONS[3],
        tokens: "1 2 3 4",
        solve: |input, wrong| {
            let (n, m) = (input.count(), input.count());
            distances(&input.graph(n, m, true), 0, wrong)
        },
    },
    Bug {
        name: "two colours from one vertex",
        description: "N:1..1e5 M:0..2e5; M times u,v:1..N simple",
        tokens: SMALL,
        solve: |input, wrong| {
            let (n, m) = (input.count(), input.count());
            let next = input.graph(n, m, false);
            let has_clash = |from| {
                let depths = distances(&next, from, false);
                (0..n)
                    .any(|u| depths[u] >= 0 && next[u].iter().any(|&(v, _)| depths[v] == depths[u]))
            };
            vec![(0..if wrong { 1 } else { n }).any(has_clash).into()]
        },
    },
    Bug {
        name: "maze wraps at the edge",
        description: super::DESCRIPTIONS[4],
        tokens: "1 2 3 S G . # SG GS S. .S G. .G S# #S G# #G",
        solve: |input, wrong| {
            let (h, w) = (input.count(), input.count());
            let cells: Vec<u8> = (0..h).flat_map(|_| input.word().to_vec()).collect();
            let mut steps = vec![-1; h * w];
            let mut queue =
                VecDeque::from([(cells.iter().position(|&cell| cell == b'S').unwrap(), 0)]);
            while let Some((at, taken)) = queue.pop_front() {
                if at < h * w && cells[at] != b'#' && steps[at] < 0 {
                    steps[at] = taken;
                    let sideways = [at + 1, at.wrapping_sub(1)]
                        .into_iter()
                        .filter(|to| wrong || to / w == at / w);
                    queue.extend(
                        sideways.chain([at + w, at.wrapping_sub(w)]).map(|to| (to, taken + 1)),
                    );
                }
            }
            vec![steps[cells.iter().position(|&cell| cell == b'G').unwrap()]]
        },
    },
    Bug {
        name: "search restarts after a mismatch",
        description: "s[1..1e5]:\"a-z\"; t[1..1e5]:\"a-z\"",
        tokens: "a b aa ab ba bb aab aba abb",
        solve: |input, wrong| {
            let (s, t) = (input.word(), input.word());
            let matched = s.iter().fold(0, |at, &c| {
                if at == t.len() {
                    at
                } else if t[at] == c {
                    at + 1
                } else {
                    usize::from(t[0] == c)
                }
            });
            vec![
                if wrong { matched == t.len() } else { s.windows(t.len()).any(|part| part == t) }
                    .into(),
            ]
        },
    },
    Bug {
        name: "brackets only counted",
        description: "s[1..1e5]:\"()\"",
        tokens: "( ) () )( (( ))",
        solve: |input, wrong| {
            let depth = |depth: i64, &c: &u8| {
                Some(depth + if c == b'(' { 1 } else { -1 }).filter(|&depth| wrong || depth >= 0)
            };
            vec![(input.word().iter().try_fold(0, depth) == Some(0)).into()]
        },
    },
    Bug {
        name: "assignment leaves a pending addition",
        description: super::DESCRIPTIONS[5],
        tokens: "0 1 2 3",
        solve: |input, wrong| {
            let (n, q) = (input.count(), input.count());
            let (mut a, mut added, mut sums) = (input.ints(n), vec![0; n], Vec::new());
            for _ in 0..q {
                match (input.int(), input.count() - 1) {
                    (1, l) => {
                        let (r, x) = (input.count(), input.int());
                        added[l..r].iter_mut().for_each(|added| *added += x);
                    }
                    (2, l) => (a[l], added[l]) = (input.int(), if wrong { added[l] } else { 0 }),
                    (_, l) => sums.push((l..input.count()).map(|i| a[i] + added[i]).sum()),
                }
            }
            sums
        },
    },
    Bug {
        name: "nested interval shortens the union",
        description: "N:1..2e5; N times l:0..1e9 r:l+1..1e9",
        tokens: SMALL,
        solve: |input, wrong| {
            let all: BTreeSet<(i64, i64)> =
                (0..input.count()).map(|_| (input.int(), input.int())).collect();
            let extend = |(sum, end): (i64, i64), &(l, r): &(i64, i64)| {
                (sum + (r - l.max(end)).max(0), if wrong { r } else { end.max(r) })
            };
            vec![all.iter().fold((0, 0), extend).0]
        },
    },
    Bug {
        name: "root in floating point",
        description: "N:1..1e18",
        tokens: "1 2 3 8 99 9999999999",
        solve: |input, wrong| {
            let n = input.int();
            vec![if wrong { (n as f64).sqrt() as i64 } else { n.isqrt() }]
        },
    },
];
