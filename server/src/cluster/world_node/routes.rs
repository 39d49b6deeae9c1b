//! Maps each player entity to its gateway's link, and splits a set of recipients by link.

use throng_share::protocol::EntityId;

use crate::world::{EntityBlock, EntitySet};

/// A link's index within its shard. Keys are small, and are reused.
pub type LinkKey = usize;

#[derive(Default)]
pub struct LinkRoutes {
    link_by_entity: Vec<Option<LinkKey>>,
    /// For each link, a dense bitset of its entities.
    entities_by_link: Vec<Vec<u64>>,
}

impl LinkRoutes {
    pub fn add_route(&mut self, id: EntityId, link: LinkKey) {
        let EntityBlock { index, bits } = EntityBlock::from_id(id);
        *get_or_grow(&mut self.link_by_entity, id.index()) = Some(link);
        *get_or_grow(get_or_grow(&mut self.entities_by_link, link), index as usize) |= bits;
    }

    pub fn remove_route(&mut self, id: EntityId) {
        let EntityBlock { index, bits } = EntityBlock::from_id(id);
        if let Some(link) = self.link_by_entity[id.index()].take() {
            self.entities_by_link[link][index as usize] &= !bits;
        }
    }

    /// Fills `subsets` with each link's subset of `recipients`, and omits entities without a route. One iteration
    /// handles all of a link's entities in a block of 64.
    pub fn split_by_link(&self, recipients: &EntitySet, subsets: &mut Vec<(LinkKey, EntitySet)>) {
        for &(mut block) in recipients.blocks() {
            while let Some(id) = block.iter_ids().next() {
                let Some(link) = self.link_by_entity.get(id.index()).copied().flatten() else {
                    block.bits &= !EntityBlock::from_id(id).bits;
                    continue;
                };
                let link_bits = self.entities_by_link[link][block.index as usize];
                let index = subsets.iter().position(|&(key, _)| key == link).unwrap_or_else(|| {
                    subsets.push((link, EntitySet::default()));
                    subsets.len() - 1
                });
                subsets[index].1.insert_block(EntityBlock { bits: block.bits & link_bits, ..block });
                block.bits &= !link_bits;
            }
        }
    }
}

fn get_or_grow<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    items.resize_with(items.len().max(index + 1), T::default);
    &mut items[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_recipient_is_routed_only_to_its_own_link() {
        let mut routes = LinkRoutes::default();
        for id in 0..200 {
            routes.add_route(EntityId(id), id as usize % 3);
        }
        routes.remove_route(EntityId(64));
        routes.remove_route(EntityId(65));
        routes.add_route(EntityId(65), 0);
        let to_set = |ids: &[u32]| ids.iter().copied().map(EntityId).collect::<EntitySet>();
        let mut subsets = Vec::new();
        routes.split_by_link(&to_set(&[0, 1, 3, 64, 65, 199, 5000]), &mut subsets);
        assert_eq!(subsets, [(0, to_set(&[0, 3, 65])), (1, to_set(&[1, 199]))]);
    }
}
