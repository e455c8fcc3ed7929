//! Works out what graph some repeated rows need, and hands its edges to them.

use super::graph::{GraphOrder, Skeleton};
use super::shapes::Slant;
use super::writer::{InputWriter, Written};
use crate::description::expression::FieldId;
use crate::description::model::GraphRules;
use crate::description::validate::graph::Edge;

impl InputWriter<'_> {
    pub(super) fn edges(
        &mut self,
        graph: &GraphRules,
        length: FieldId,
        count: usize,
    ) -> Written<Vec<Edge>> {
        let [low, high] = graph.vertices.each_ref().map(|bound| bound.value(&self.values));
        let vertices = (high - low + 1).max(0) as usize;
        let may_repeat = !graph.simple && !self.model.fields[length].rules.distinct;
        let asked =
            if let Some(Slant::Tree(skeleton)) = self.lean.slant { Some(skeleton) } else { None };
        if (graph.tree || graph.connected) && count + 1 < vertices
            || graph.tree && count >= vertices.max(1)
        {
            return self.stuck(length);
        }
        self.model.turn(length, 0, &mut self.values);
        // Some edges of a directed graph are others turned round.
        let turned = match graph.allows_both_directions()
            && !may_repeat
            && self.fits(graph, [low, high])
            && self.fits(graph, [high, low])
        {
            true => {
                let spare = if graph.connected { count + 1 - vertices } else { count };
                let wanted = self.random.below(spare.min(count / 2) + 1) * self.random.below(2);
                wanted.max(count.saturating_sub(vertices * (vertices - 1) / 2)).min(count / 2)
            }
            false => 0,
        };
        let order = GraphOrder {
            vertices,
            edges: count - turned,
            skeleton: asked.unwrap_or_else(|| Skeleton::any(&mut self.random)),
            is_connected: graph.tree || graph.connected || asked.is_some(),
            is_acyclic: graph.dag,
            may_loop: may_repeat && !graph.dag && self.fits(graph, [low, low]),
            may_repeat,
        };
        let Some(mut edges) = order.make(&mut self.random) else { return self.stuck(length) };
        if turned > 0 {
            edges.extend_from_within(..turned);
            edges[..turned].iter_mut().for_each(|edge| edge.reverse());
            self.random.shuffle(&mut edges);
        }
        Ok(edges)
    }

    fn fits(&mut self, graph: &GraphRules, ends: [i128; 2]) -> bool {
        graph.ends.into_iter().zip(ends).all(|(id, end)| {
            let field = &self.model.fields[id];
            self.values.fields[id] = end;
            field.bounds(&self.values).contains(end)
                && field.checks.iter().all(|check| check.holds(&self.values))
        })
    }

    /// Turns the edge round if only that fits, as for `where u < v`.
    #[inline]
    pub(super) fn preset_edge(&mut self, graph: &GraphRules, edge: Edge) {
        let low = graph.vertices[0].value(&self.values);
        let [a, b] = edge.map(|end| low + i128::from(end));
        let ends = if self.fits(graph, [a, b]) { [a, b] } else { [b, a] };
        (self.preset[graph.ends[0]], self.preset[graph.ends[1]]) = (Some(ends[0]), Some(ends[1]));
    }
}
