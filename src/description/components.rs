//! Which vertices are joined by the edges so far.

/// Each vertex points to a lesser one that it is joined to, or else to itself.
pub struct Components(Vec<u32>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    /// The least vertex that is joined to this one.
    pub fn leader(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let above = self.0[self.0[vertex as usize] as usize];
            self.0[vertex as usize] = above;
            vertex = above;
        }
        vertex
    }

    /// The least vertex that is not joined to vertex 0.
    pub fn first_apart(&self) -> Option<u32> {
        (0..).zip(&self.0).skip(1).find(|&(vertex, &above)| above == vertex).map(|found| found.0)
    }

    /// Gives `false` if the two were joined already. This is Rem's algorithm, which climbs from both
    /// at once and stops at the first leader.
    pub fn join(&mut self, mut a: u32, mut b: u32) -> bool {
        loop {
            let above = [a, b].map(|vertex| self.0[vertex as usize]);
            if above[0] == above[1] {
                return false;
            }
            let (later, other) = if above[0] > above[1] { (a, b) } else { (b, a) };
            self.0[later as usize] = above[0].min(above[1]);
            (a, b) = (above[0].max(above[1]), other);
            if a == later {
                return true;
            }
        }
    }
}
